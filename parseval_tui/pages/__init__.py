"""Reading and drawing the pages of users' documents. Pages count from 1."""

from parseval_tui.errors import ParsevalError


class PageError(ParsevalError):
    """A document or one of its pages cannot be read."""
