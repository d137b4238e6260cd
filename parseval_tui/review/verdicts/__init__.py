"""People's verdicts: which of them stand, and how new ones are made."""
