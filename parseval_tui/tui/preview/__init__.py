"""The pane that shows a page: `widget.Preview`, which is given a `Target`.

Pages are read and drawn in another process, which imports this package and must not load Textual.
"""

from parseval_tui.pages.target import Target

__all__ = ["Target"]
