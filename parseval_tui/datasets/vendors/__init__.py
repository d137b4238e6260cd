"""Other tools' replies, read as our own lines. A new one is a file and a line in the table."""
