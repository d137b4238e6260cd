"""An empty output may be right for a scan, which has no text layer to tell by."""

import numpy
import pymupdf
import pytest


@pytest.mark.parametrize(("lines", "calls"), [(0, 1), (6, 0)])
def test_empty_output_for_a_scan_of_blank_paper_is_put_to_the_judge(bench, provider, lines, calls):

    shades = numpy.random.default_rng(1).normal(225, 8, (1100, 850)).clip(0, 255)
    shades[:, :20] = shades[500:512, 60:72] = 30  # the lid's shadow, and a hole
    for line in range(lines):
        shades[200 + 30 * line : 210 + 30 * line, 100:700:3] = 30
    bench.pages(1, judge=provider.settings())
    (bench.folder / "pdfs" / "d.pdf").unlink()
    scan = pymupdf.Pixmap(pymupdf.csGRAY, 850, 1100, shades.astype("uint8").tobytes(), False)
    scan.save(bench.folder / "pdfs" / "d.png")
    bench.write_lines("p.jsonl", [{"id": "d:1", "output": ""}])
    bench.run()
    assert (len(provider.seen), bench.collect().judgements["d:1"].accurate) == (calls, bool(calls))
