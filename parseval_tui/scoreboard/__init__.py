"""Cells and verdicts in, scores by field and stratum out."""
