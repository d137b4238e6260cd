"""Reading the pages from contents.toml."""

import tomllib
from pathlib import Path
from typing import Any

from scripts.demo.pages.blocks import Block, Figure, Formula, Heading, Page, Paragraph, Steps, Table


def pages() -> list[Page]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [_page(page_id, **table) for page_id, table in tables.items()]


def _page(page_id: str, left: list[Any], right: list[Any] | None = None, **keys: Any) -> Page:
    columns = tuple(tuple(map(_block, column)) for column in (left, right) if column)
    return Page(id=page_id, columns=columns, **keys)


def _block(keys: dict[str, Any]) -> Block:
    match keys:
        case {"heading": text}:
            return Heading(text)
        case {"paragraph": text}:
            return Paragraph(text)
        case {"steps": entries}:
            return Steps(tuple(entries))
        case {"formula": latex}:
            return Formula(latex)
        case {"figure": bars, "height": height}:
            return Figure(tuple(bars), height)
        case {"table": rows}:
            return Table(tuple(rows), keys.get("header_rows", 1))
    raise ValueError(f"not a block: {keys}")
