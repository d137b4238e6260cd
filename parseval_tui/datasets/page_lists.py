"""A document that a parser gives as a JSON list of its pages."""

from contextlib import suppress

from parseval_tui.jsonio import Json, loads

_TEXT_KEYS = ("markdown", "md", "text", "content", "page_content")


def joined_pages(value: Json) -> str | None:
    """The pages with form feeds between them. None if it is no list of pages."""
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
        with suppress(ValueError, RecursionError):
            value = loads(value)
    if isinstance(value, dict):
        value = value.get("pages")
    if not isinstance(value, list) or not value:
        return None
    texts = []
    for page in value:
        if isinstance(page, dict):
            page = next((page[key] for key in _TEXT_KEYS if isinstance(page.get(key), str)), page)
        if not isinstance(page, str | None):
            return None
        texts.append((page or "").replace("\f", "\n"))
    return "\f".join(texts)
