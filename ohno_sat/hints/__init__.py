"""Explain and grade."""
