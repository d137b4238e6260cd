"""The SQLite store of outputs, judge replies, runs and verdicts. SQL lives only here."""
