"""Cells that need no gold. They join any task as further fields, outside its headline."""
