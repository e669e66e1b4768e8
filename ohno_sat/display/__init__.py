"""Draw, print, play and edit."""
