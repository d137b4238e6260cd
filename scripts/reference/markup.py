"""The markdown that the generated pages share."""

from collections.abc import Iterable, Sequence

GENERATED = "<!-- Written by `python -m scripts.reference`. Edit that, or the code it reads. -->"


def page(introduction: str, sections: Iterable[str]) -> str:
    return "\n\n".join([GENERATED, introduction, *sections]) + "\n"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in (header, *rows))
    head, *body = (f"| {line} |" for line in lines)
    return "\n".join([head, "|---" * len(header) + "|", *body])
