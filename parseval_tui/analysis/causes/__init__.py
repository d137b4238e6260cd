"""Why cells are wrong, and what to fix first. It calls no model."""
