"""A module for each screen. `base.ConsoleScreen` says what a new one needs."""
