"""Joins the files, the store and the scorer into scores that follow their changes."""
