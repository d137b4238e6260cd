"""The invoice set: documents, gold, and the frozen outputs of two pipelines."""
