"""Build clauses."""
