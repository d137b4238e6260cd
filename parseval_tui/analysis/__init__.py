"""Looks across evaluations: comparisons, trends, what-ifs, repeats and reports."""
