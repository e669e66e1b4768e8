"""Families, puzzles and rule files."""
