"""Cells, errors, limits, deadlines, files and worker processes."""
