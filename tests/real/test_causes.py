from collections import Counter

import pytest

from tests.projects import cli

SETS = {
    **{
        name: (
            "receipts/gold.jsonl",
            f"receipts/outputs/{name}.jsonl",
            '[fields.total]\ntype = "money"',
        )
        for name in ("ocr", "transcript")
    },
    **{
        name: ("docubench/labels", f"docubench/results/{name}", 'record_key = "data"')
        for name in ("claude", "gemini", "gpt")
    },
}


def causes(folder, gold, outputs, more="", *arguments):
    toml = f"[dataset]\npath = '{gold}'\n[pipelines.p]\noutputs = '{outputs}'\n{more}"
    (folder / "gates.toml").write_text(toml)
    counts = Counter()
    for each in cli("explain", "--json", *arguments, "--config", folder).json["causes"]:
        counts[each["cause"]] += each["cells"]
    return counts


@pytest.mark.parametrize("name", SETS)
def test_most_wrong_cells_get_a_cause(real_data, tmp_path, name):
    gold, outputs, more = SETS[name]
    counts = causes(tmp_path, real_data / gold, real_data / outputs, more)
    assert counts["other"] <= 0.15 * counts.total() > 0


def test_dropped_blocks_are_told_from_blocks_out_of_order(real_data, tmp_path):
    gold, outputs = real_data / "dp-bench/gold", real_data / "dp-bench/predictions/docling"
    counts = causes(tmp_path, gold, outputs, "", "--field", "reading_order")
    assert counts == {"missing": 188 - 33, "order": 33}
