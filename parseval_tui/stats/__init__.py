"""Statistics over items. Pure: no I/O, no clock, and every random draw is seeded."""
