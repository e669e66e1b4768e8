"""The vocabulary of rules, one file for each kind."""
