"""0h n0 and Kuromasu: one family with four switches."""
