"""The judge set: pages with no gold, a lenient judge's recorded replies, and an audit of it."""
