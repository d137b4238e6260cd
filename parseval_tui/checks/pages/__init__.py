"""Checks on a page's markdown that appear by themselves."""
