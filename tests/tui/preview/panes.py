import tempfile
from pathlib import Path

from textual._context import active_app

from parseval_tui.tui.preview.canvas import Canvas
from parseval_tui.tui.preview.drawer import Drawer
from parseval_tui.tui.preview.widget import Preview


class OwnPreview(Preview):
    """With a drawer and a cache of its own, where the console lends them."""

    def __init__(self):
        self._folder, self._drawer = tempfile.TemporaryDirectory(), Drawer()
        super().__init__(Path(self._folder.name), self._drawer, Canvas(active_app.get()))

    def on_unmount(self):
        self._drawer.close()
        self._folder.cleanup()
