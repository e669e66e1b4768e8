"""Questions to a SAT solver."""
