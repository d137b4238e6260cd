"""Runs: the only code that calls a model or starts a user's command."""
