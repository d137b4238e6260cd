"""The judge against people's blind labels on a sample, and its corrected accuracy."""
