"""The commands: a thin skin on `Project`."""
