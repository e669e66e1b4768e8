"""Binary puzzles (Binairo, Takuzu, Unruly, 0h h1)."""
