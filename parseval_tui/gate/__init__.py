"""Scores and clauses in, a decision out. Pure: no I/O, no clock."""
