"""The manual's recipes, run as `python` pipelines against stand-ins for the vendors' packages."""

import pytest

from tests.docs.manual import blocks
from tests.runner.projects import Bench

RECIPES = {b.text.split()[1]: b.text for b in blocks() if b.text.startswith("# with_")}
EXTRACTOR = "with_llamaextract.py"

# Each takes only the arguments that the real one does, and tells a PDF from an image by its bytes.
COMMON = """\
import base64, contextlib, pathlib
from types import SimpleNamespace as Of

def texts(content):
    return ["One", "Two"] if content.startswith(b"%PDF") else ["Scan"]

def read(file):
    return texts(pathlib.Path(file).read_bytes())
"""
STAND_INS = {
    "markitdown.py": """
class MarkItDown:
    def convert(self, source):
        return Of(markdown="\\f".join(read(source)))
""",
    "pdfplumber.py": """
def open(path):
    assert read(path) != ["Scan"], "No /Root object! - Is this really a PDF?"
    return contextlib.nullcontext(Of(pages=[Of(extract_text=text.strip) for text in read(path)]))
""",
    "docling/document_converter.py": """
class DocumentConverter:
    def convert(self, source):
        pages = dict(enumerate(read(source), 1))
        return Of(document=Of(pages=pages, export_to_markdown=lambda page_no: pages[page_no]))
""",
    "llama_cloud.py": """
def parse(*, tier, version, expand, upload_file):
    pages = [Of(success=True, markdown=text) for text in texts(upload_file.read_bytes())]
    return Of(markdown=Of(pages=pages) if "markdown" in expand else None)

def create(*, file, purpose):
    return Of(id=texts(file.read_bytes())[0])

def run(*, file_input, configuration):
    return Of(extract_result=dict.fromkeys(configuration["data_schema"]["properties"], file_input))

def LlamaCloud():
    return Of(parsing=Of(parse=parse), files=Of(create=create), extract=Of(run=run))
""",
    "mistralai/client.py": """
def process(*, model, document):
    media, _, data = document[document["type"]].partition(";base64,")
    found = texts(base64.b64decode(data))
    image, pdf = ("image_url", "data:image/png"), ("document_url", "data:application/pdf")
    assert (document["type"], media) == (image if found == ["Scan"] else pdf)
    return Of(pages=[Of(markdown=text) for text in found])

def Mistral(*, api_key):
    return Of(ocr=Of(process=process))
""",
}


def outputs(folder, recipe, gold, items):
    bench = Bench(folder)
    for name, code in STAND_INS.items():
        bench.write(name, COMMON + code)
    bench.write(recipe, RECIPES[recipe])
    bench.write("schema.json", '{"properties": {"total": {}}}')
    bench.pdf("d", "One", "Two")
    import pymupdf

    pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 8, 8), False).save(folder / "scan.png")
    bench.write_lines("gold.jsonl", [{"id": id, "gold": gold, **at} for id, at in items.items()])
    pipeline = {"python": f"{recipe}:parse", "concurrency": 1}
    bench.configure(dataset={"path": "gold.jsonl"}, pipelines={"p": pipeline})
    assert bench.run().state == "finished"
    return {id: output.error or output.value for id, output in bench.collect().by_id.items()}


ITEMS = {
    "page": {"file": "pdfs/d.pdf", "page": 2},
    "whole": {"file": "pdfs/d.pdf"},
    "image": {"file": "scan.png"},
}


@pytest.mark.parametrize("recipe", sorted(RECIPES.keys() - {EXTRACTOR}))
def test_parser_takes_a_page_a_whole_document_and_an_image(tmp_path, monkeypatch, recipe):
    monkeypatch.setenv("MISTRAL_API_KEY", "not-a-real-key")
    found = outputs(tmp_path, recipe, "text", ITEMS)
    assert {id: text.split() for id, text in found.items()} == {
        "page": ["Two"],
        "whole": ["One", "Two"],
        "image": [] if "pdfplumber" in recipe else ["Scan"],
    }


def test_extractor_takes_a_document_and_an_image(tmp_path):
    found = outputs(tmp_path, EXTRACTOR, {"total": 1}, ITEMS)
    assert (found["whole"], found["image"]) == ({"total": "One"}, {"total": "Scan"})
