"""The panes that screens are made of. They bind no keys and ask the backend nothing."""
