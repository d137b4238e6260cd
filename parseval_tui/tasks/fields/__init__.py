"""Scoring of the `fields` task: values, lists and rows."""
