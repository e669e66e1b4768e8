"""Count solutions."""
