"""The table of vendors' formats, and their replies as lines of gold or outputs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from parseval_tui.config.pipelines import VendorName
from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.datasets.entries import MISSING, Entry, id_key_in, id_of, lookup
from parseval_tui.datasets.unwrap import unwrap_record
from parseval_tui.datasets.vendors.anthropic_batch import ANTHROPIC_BATCH
from parseval_tui.datasets.vendors.azure import AZURE
from parseval_tui.datasets.vendors.documentai import DOCUMENTAI
from parseval_tui.datasets.vendors.extracted import (
    FailedReplyError,
    Tree,
    VendorFormat,
    notes_of,
    plain,
)
from parseval_tui.datasets.vendors.label_studio import LABEL_STUDIO
from parseval_tui.datasets.vendors.openai_batch import OPENAI_BATCH
from parseval_tui.datasets.vendors.reducto import REDUCTO
from parseval_tui.datasets.vendors.textract import TEXTRACT
from parseval_tui.jsonio import Json

VENDOR_FORMATS: Mapping[VendorName, VendorFormat] = {
    "azure": AZURE,
    "textract": TEXTRACT,
    "documentai": DOCUMENTAI,
    "reducto": REDUCTO,
    "openai-batch": OPENAI_BATCH,
    "anthropic-batch": ANTHROPIC_BATCH,
    "label-studio": LABEL_STUDIO,
}

_MISSHAPEN = (LookupError, TypeError, AttributeError, ValueError, ArithmeticError)
MISFIT = "unreadable output: not in the format"
_KEPT = ("latency_s", "cost_usd", "cached", "file", "page", "meta")


def vendor_line(
    form: VendorName, raw: Json, record_key: str | None, *, has_records: bool, labels: bool = False
) -> dict[str, Json]:
    """A line with an `output` or an `error`.

    `record_key` leads to the reply within a line of the user's own. A format that has its own
    lines needs no such key, so there it leads to the record within what the model wrote.
    """
    vendor = VENDOR_FORMATS[form]
    kept: dict[str, Json] = {}
    try:
        line = reply = unwrap_record(raw)
        if not vendor.id_key:
            kept = {key: line[key] for key in _KEPT if key in line}
            if line.get("error"):
                raise FailedReplyError(line["error"])
            if record_key or "output" in line:
                reply = unwrap_record(_under(line, record_key or "output"))
        read = vendor.labels if labels and vendor.labels else vendor.record
        tree = read(reply) if has_records else _text(vendor, read, reply)
        if vendor.id_key and record_key:
            tree = _under(tree, record_key)
        return {**kept, "output": plain(tree), **notes_of(tree)}
    except FailedReplyError as error:
        failure = str(error)
    except UnreadableError as error:
        failure = f"unreadable output: {error}"
    except ArithmeticError:
        failure = f"{MISFIT} {form}: a confidence, an amount or a box is not a number"
    except _MISSHAPEN as error:
        detail = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        failure = f"{MISFIT} {form}: {detail}"
    return {**kept, "error": failure}


def _under(record: Json, key: str) -> Json:
    found = lookup(record, key)
    if found is MISSING:
        raise UnreadableError(f'"{key}" is missing')
    return found


def _text(vendor: VendorFormat, read: Callable[[Json], Tree], reply: Json) -> Json:
    if vendor.text:
        return vendor.text(reply)
    values = list(plain(read(reply)).values())
    if len(values) != 1:
        raise UnreadableError(f"expected one text, not {len(values)} values")
    return values[0]


def has_only_labels(form: VendorName, entries: Sequence[Entry]) -> bool:
    """Of a whole file: an item that lacks its output must not be given people's labels."""
    vendor = VENDOR_FORMATS[form]
    lines = (entry.data for entry in entries if isinstance(entry.data, dict))
    return vendor.labels is not None and not any(map(vendor.has_output, lines))


def own_id_key(form: VendorName | None, id_key: str | None) -> str:
    return id_key or (form and VENDOR_FORMATS[form].id_key) or "id"


def vendor_entries(
    form: VendorName,
    entries: Sequence[Entry],
    id_key: str | None,
    record_key: str | None,
    *,
    has_records: bool,
    labels: bool,
) -> list[Entry]:
    """Each as a line of ours, and named for its item."""
    vendor = VENDOR_FORMATS[form]
    key = id_key_in([entry for entry in entries if entry.name is None], own_id_key(form, id_key))
    converted = []
    for entry in entries:
        named = entry
        if vendor.id_of and not id_key and entry.name is None:
            try:
                named = replace(entry, data={key: vendor.id_of(entry.data)})
            except _MISSHAPEN:
                raise entry.error(f"this is not in the format {form}", "Check `format`.") from None
        if entry.flaw and not isinstance(entry.data, str):
            line = {"error": f"unreadable output: {entry.flaw}"}
        else:
            line = vendor_line(form, entry.data, record_key, has_records=has_records, labels=labels)
        converted.append(Entry(line, entry.source, entry.line, name=id_of(named, key)))
    return converted


def as_gold(entry: Entry) -> Entry:
    """Turns a line from `vendor_entries` into a line of gold. A failed reply is an error."""
    line = entry.data
    if "error" in line:
        cause = f'the gold of "{entry.name}" cannot be read: {line["error"]}'
        raise entry.error(cause, "Complete this item, or leave it out.")
    about = {key: line[key] for key in ("file", "page", "meta", "evidence") if key in line}
    return replace(entry, data={**about, "gold": line["output"]})
