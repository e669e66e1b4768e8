"""Black and white nonograms."""
