"""The user's own rules on a record, from `[checks.NAME]`."""
