"""Checks a set-up and gives a remedy for what is amiss. It calls no model and no pipeline."""
