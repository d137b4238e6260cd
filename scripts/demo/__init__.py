"""The seeded generator of the synthetic sets in data/. Run it as `python -m scripts.demo`."""
