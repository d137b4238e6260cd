"""Gold and outputs, in the forms that people have them, read into items and outputs."""

from parseval_tui.datasets.folders import input_files
from parseval_tui.datasets.gold import load_dataset
from parseval_tui.datasets.outputs import load_outputs
from parseval_tui.datasets.rename import rename_keys
from parseval_tui.datasets.replies import read_output

__all__ = ["input_files", "load_dataset", "load_outputs", "read_output", "rename_keys"]
