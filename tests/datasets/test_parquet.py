"""Parquet as Hugging Face and LanceDB export it."""

import sys
from datetime import date
from decimal import Decimal

import pytest

from parseval_tui.errors import InputError
from tests.datasets.files import dataset_at, golds
from tests.setup.test_find_outputs import Initialised

pyarrow = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")

PNG = b"\x89PNG\r\n\x1a\n"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / ".cache")


def saved(path, **columns):
    parquet.write_table(pyarrow.table(columns), path)
    return path


def test_values_arrive_as_they_were_written(tmp_path):
    path = saved(
        tmp_path / "gold.parquet",
        id=[7, 8],
        total=pyarrow.array([12.3, float("nan")], pyarrow.float32()),
        rate=[0.1, 16777217.25],
        day=[date(2024, 3, 4), None],
        rows=[[{"n": 1}], []],
    )
    first = {"total": Decimal("12.3"), "rate": Decimal("0.1"), "day": "2024-03-04"}
    assert golds(dataset_at(path)) == {
        "7": {**first, "rows": [{"n": 1}]},
        "8": {"total": None, "rate": Decimal("16777217.25"), "day": None, "rows": []},
    }


@pytest.mark.parametrize("image", [PNG, {"bytes": PNG, "path": "a.png"}])
def test_an_embedded_image_is_the_items_document(tmp_path, image):
    path = saved(tmp_path / "gold.parquet", id=["a"], image=[image], gold=['{"n": 1}'])
    (item,) = dataset_at(path).items
    assert (item.gold, item.file.suffix, item.file.read_bytes()) == ({"n": 1}, ".png", PNG)


def test_init_names_items_for_their_images_where_there_is_no_id(tmp_path):
    images = [{"bytes": PNG + name.encode(), "path": name} for name in ("a.png", "b.png")]
    saved(tmp_path / "test.parquet", image=images, ground_truth=['{"gt_parse": {"n": 1}}'] * 2)
    made = Initialised(tmp_path, {"out/a.json": {"n": 1}, "out/b.json": {"n": 2}})
    assert (made.scores(), "2 with a document" in made.said) == ({"n": 0.5}, True)


def test_a_damaged_file_and_a_missing_extra_are_named(tmp_path, monkeypatch):
    (path := tmp_path / "gold.parquet").write_bytes(b"PAR1 cut off")
    with pytest.raises(InputError, match="cannot be read as Parquet"):
        dataset_at(path)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"parseval-tui\[parquet\]"):
        dataset_at(path)
