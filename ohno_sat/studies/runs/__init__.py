"""Experiments: stated in a file, run anywhere, and stored so that they can resume."""
