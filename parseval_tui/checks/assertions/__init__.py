"""Assertions: single facts about a page, in olmOCR-bench's format."""
