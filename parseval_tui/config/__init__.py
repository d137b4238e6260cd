"""gates.toml in, frozen dataclasses out."""
