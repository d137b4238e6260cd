"""The page set: documents, gold markdown, and the frozen outputs of two parsers."""
