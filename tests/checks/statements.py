"""A made-up financial statement as a PDF, with markdown that has it right."""

import pymupdf

from tests.projects import Sample, write_lines

HEADER = "Harbour Mills quarterly report 2024"
SENTENCE = "Demand for flour rose in every region that we serve."
PROSE = f"All amounts are in millions of dollars.\n{SENTENCE}\nCosts fell as the new mill opened."
ROWS = [
    ("", "2024", "2023"),
    ("Revenue", "1,250", "1,100"),
    ("Total revenue", "1,310", "1,140"),
    ("Cost of sales", "(640)", "(610)"),
    ("Net income", "270", "190"),
]
FOOTNOTE = "1 Restated for the sale of the bakery."


def write_statement(path, rows=ROWS, *, pages=1, turn=0):
    with pymupdf.open() as document:
        for number in range(1, pages + 1):
            page = document.new_page()
            page.insert_text((72, 36), HEADER, fontsize=8)
            page.insert_text((72, 150), PROSE)
            for line, row in enumerate(rows):
                for left, cell in zip((72, 260, 330, 400), row, strict=False):
                    page.insert_text((left, 250 + 16 * line), cell)
            page.insert_text((72, 785), FOOTNOTE, fontsize=8)
            page.insert_text((290, 815), str(number + 6), fontsize=8)
            page.set_rotation(turn)
        document.save(path)


def pipe_table(rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def html_table(rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def markdown(rows=ROWS, table=pipe_table):
    return f"{HEADER}\n\n{PROSE}\n\n{table(rows)}\n\n{FOOTNOTE}\n\n7"


class Statements(Sample):
    """With no gold: `outputs` maps the stem of each PDF in the folder to its markdown."""

    def __init__(self, folder, outputs, toml=""):
        self.folder, self.config = folder, folder / "gates.toml"
        self._dataset = 'task = "judge"'
        lines = [{"id": id, "file": f"{id}.pdf", "page": 1} for id in outputs]
        write_lines(folder / "gold.jsonl", lines)
        self.set_outputs({id: text for id, text in outputs.items() if text is not None})
        self.set_toml(toml)
