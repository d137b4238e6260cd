"""Which vendor's replies a file or folder holds."""

from dataclasses import dataclass

from parseval_tui.config.pipelines import VendorName
from parseval_tui.datasets.entries import opened
from parseval_tui.datasets.vendors.table import VENDOR_FORMATS, vendor_entries, vendor_line
from parseval_tui.setup import roles
from parseval_tui.setup.glimpse import Glimpse
from parseval_tui.setup.words import words

_LINES_TRIED = 20


@dataclass(frozen=True, slots=True)
class Replies:
    format: VendorName
    record_key: str | None = None
    """Where each stands within a line of the user's own."""

    @property
    def have_ids(self) -> bool:
        return VENDOR_FORMATS[self.format].id_key is not None

    @property
    def have_labels(self) -> bool:
        return VENDOR_FORMATS[self.format].labels is not None

    def ids(self, found: Glimpse) -> list[str]:
        """Of those that name their own items."""
        named = vendor_entries(
            self.format, found.entries, None, None, has_records=True, labels=False
        )
        return [entry.name for entry in named if entry.name]

    def field_names(self, found: Glimpse) -> set[str]:
        """Empty where the replies hold only a document's text."""
        lines = (
            vendor_line(self.format, line, self.record_key, has_records=True)
            for line in found.lines
        )
        records = (line.get("output") for line in lines)
        return {name for record in records if isinstance(record, dict) for name in record}


def replies_in(found: Glimpse) -> Replies | None:
    """One that fits is enough, as a failed call may look like anything."""
    for name, vendor in VENDOR_FORMATS.items():
        if any(map(vendor.fits, found.lines)):
            return Replies(name)
    # A line that has a record of its own may keep the raw reply beside it.
    keys = [key for key in found.keys if roles.says(roles.PERHAPS_PREDICTED, words(key))]
    if any(roles.says(roles.GOLD, words(key)) for key in found.keys) and not keys:
        return None
    keys = ["output"] if "output" in keys else keys or found.keys
    for key in keys:
        inner = [opened(line.get(key)) for line in found.lines[:_LINES_TRIED]]
        for name, vendor in VENDOR_FORMATS.items():
            if not vendor.id_key and any(isinstance(r, dict) and vendor.fits(r) for r in inner):
                return Replies(name, None if key == "output" else key)
    return None
