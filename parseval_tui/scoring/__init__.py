"""Gold and output in, tallies out. Pure: no I/O, no clock."""
