import json

import pytest

from tests.projects import cli


@pytest.mark.parametrize("pipeline", ["ocr", "transcript"])
def test_the_counts_are_the_reference_ones_with_the_address_first(real_data, tmp_path, pipeline):
    folder = real_data / "receipts"
    (tmp_path / "gates.toml").write_text(
        f"""
        [dataset]
        path = '{folder / "gold.jsonl"}'
        [pipelines.{pipeline}]
        outputs = '{folder / "outputs" / f"{pipeline}.jsonl"}'
        [fields.total]
        type = "money"
        """
    )
    fields = cli("report", "--format", "json", "--config", tmp_path).json["fields"]
    counts = {field["name"]: {key: field[key] for key in ("tp", "fp", "fn")} for field in fields}
    assert counts == json.loads((folder / "expected.json").read_text())[pipeline]
    assert fields[0]["name"] == "address"
