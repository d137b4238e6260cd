"""`init`: a first gates.toml, inferred from the user's own files."""
