"""Figures. Every function draws on the caller's axes, or on new ones, and returns them."""
