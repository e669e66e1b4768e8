"""Example boards, made by this project's own generator."""
