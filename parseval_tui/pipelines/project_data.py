"""What every reader of outputs needs."""

from dataclasses import dataclass

from parseval_tui.config.schema import Config
from parseval_tui.documents import Documents
from parseval_tui.model import Dataset
from parseval_tui.store.store import Store


@dataclass(frozen=True, slots=True)
class ProjectData:
    config: Config
    dataset: Dataset
    store: Store
    """Opened for reading."""
    documents: Documents
