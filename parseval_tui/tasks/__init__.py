"""Gold and output in, tallies out. Pure: no I/O, no clock."""

REVISION = 6
"""In the key of cached tallies, and not in a score's signature. Raise it with any change that can
move a tally, such as a corrected fault, so that projects which never met it keep their trend."""
