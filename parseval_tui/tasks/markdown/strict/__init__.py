"""The rules that are safe to gate on: content counts, and the way it is written does not."""
