"""Trials, runs and curves."""
