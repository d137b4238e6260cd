"""Other processes: commands that end with their parent, and workers that call functions."""
