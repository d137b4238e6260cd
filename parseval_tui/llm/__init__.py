"""Calling models: requests, faults, limits and prices. Only client.py imports litellm."""
