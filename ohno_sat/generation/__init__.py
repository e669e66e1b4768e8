"""Make puzzles, and improve those that exist."""
