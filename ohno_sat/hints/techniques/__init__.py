"""The named deductions that players of some presets know."""
