"""Quick ways to draw the solved grids of some presets."""
