"""The `judge` task: pages with no gold."""
