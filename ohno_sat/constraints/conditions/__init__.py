"""What rules and clues come down to on one board. Every back end works on these."""
