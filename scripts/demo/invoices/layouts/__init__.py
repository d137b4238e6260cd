"""Each vendor's layout."""

from collections.abc import Callable, Mapping

from scripts.demo.canvas import Canvas
from scripts.demo.invoices.invoice import Invoice
from scripts.demo.invoices.layouts import banner, business_letter, letterhead, printout, sidebar

LAYOUTS: Mapping[str, Callable[[Invoice], Canvas]] = {
    "harborline": banner.draw,
    "thistlewick": letterhead.draw,
    "falkenried": business_letter.draw,
    "brumelle": sidebar.draw,
    "nilavara": printout.draw,
}
