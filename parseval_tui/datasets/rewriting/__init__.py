"""Puts new values into the user's own gold files, and changes no other byte."""
