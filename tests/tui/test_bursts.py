"""Keys that arrive in one read, as on a slow link, act as if they were typed slowly."""

import pytest

from tests.tui.driving import given, invoices, stored
from tests.tui.terminal import Terminal

ESC = "\x1b"
HOME = "─ Fields"


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    sample = invoices(tmp_path_factory.mktemp("bursts"), '[keys]\ntrend = "alt+t"')
    with Terminal("-m", "parseval_tui", "--config", sample.config) as terminal:
        terminal.shows("NO-SHIP")
        yield terminal, sample
        assert terminal.quit() == 0 and b"Traceback" not in terminal.received


def go_home(terminal):
    terminal.send(ESC * 5 + "g?")
    terminal.shows("Keys of the scoreboard screen")
    terminal.send("?")
    terminal.shows(HOME, "▌")


@pytest.mark.parametrize(
    ("burst", "shown"),
    [
        (":\r\r", "▌✗ a"),  # The first command finds nothing to apply, and Enter opens the cells.
        (":every clause\r?", "Keys of the decision screen"),
        (f":{ESC}d", "─ Clauses"),
        (":theme\rnord\rd", "─ Clauses"),
        (f"?{ESC}?", "Keys of the scoreboard screen"),
        (f"d{ESC}Q{ESC}f?", "Keys of the findings screen"),
        (f"/zz{ESC}\r", "▌✗ a"),
        ("/name\r\rj", "▌✓ b"),
        ("/\x1b[200~nam\x1b[201~\r", "Fields with “nam”"),
        (f"\rj{ESC}[B", "▌✗ c"),
        ("\r/b\rR", "p: b"),
        (f"\rR{ESC}?", "Keys of the review screen"),
        ("m\r?", "Keys of the review screen"),
        (f"{ESC}t?", "Keys of the trend screen"),  # Alt and a key, where that is bound.
    ],
)
def test_a_burst_ends_where_slow_typing_would(opened, burst, shown):
    terminal, _ = opened
    go_home(terminal)
    terminal.send(burst)
    terminal.shows(shown)


def test_a_key_after_a_note_waits_for_it_and_a_word_key_gives_no_verdict(opened):
    terminal, sample = opened
    go_home(terminal)
    terminal.send("\r")
    terminal.shows("output  11")
    while "note on a" not in terminal.text:  # It counts only once the cell has been painted.
        terminal.read(0.3) or terminal.send(ESC * ("no cell" in terminal.text) + "n")
    terminal.send(f"torn{ESC}f\ru?")
    terminal.shows("Keys of the review screen")
    assert [verdict.note for verdict in stored(sample)] == ["torn", ""]
    assert given(sample)[0] == ("a", "total", "note")
