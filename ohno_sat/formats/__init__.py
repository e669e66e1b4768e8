"""Read and write puzzle files: one codec a module."""
