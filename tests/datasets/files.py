"""Small input files for the readers' tests."""

import json

from parseval_tui.config.schema import DatasetSettings
from parseval_tui.datasets import load_dataset


def write(path, content, encoding="utf-8"):
    """Text as it is, a list as one JSON value a line, and anything else as JSON."""
    if isinstance(content, list):
        content = "".join(json.dumps(line) + "\n" for line in content)
    elif not isinstance(content, str):
        content = json.dumps(content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding))
    return path


def dataset_at(path, declared=(), count_pages=lambda _: 1, **settings):
    return load_dataset(DatasetSettings(path=path, **settings), count_pages, declared)


def golds(dataset):
    return {item.id: item.gold for item in dataset.items}
