"""Plain results in; text, JSON and files for other programs out."""
