"""Every key of the console. Help, the key bar, the palette and `[keys]` all read this table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from parseval_tui.config.schema import Config
from parseval_tui.errors import suggest


@dataclass(frozen=True, slots=True)
class KeyAction:
    id: str
    """Its name under `[keys]`."""
    keys: str
    """Separated by spaces."""
    title: str
    call: str = ""
    """The Textual action, on the screen unless it starts with `app.`. By default, the id."""

    @property
    def is_everywhere(self) -> bool:
        """It needs nothing of what a screen shows."""
        return self in GROUPS["Everywhere"]


_ACCEPT = KeyAction("accept", "a", "Accept: the output is right", "verdict('accept')")
_REJECT = KeyAction("reject", "x", "Reject: the output is wrong", "verdict('reject')")
_UNDO = KeyAction("undo", "u", "Undo your last verdict")
_NEXT_CELL = KeyAction("next_cell", "s ]", "Skip to the next cell", "step(1)")
_PREVIOUS_CELL = KeyAction("previous_cell", "[", "Previous cell", "step(-1)")
_ENLARGE = KeyAction("enlarge", "z", "Enlarge the cell or the page")
_PARTS = KeyAction("parts", "enter", "Go into the rows, entries or blocks")
_RAW_REPLY = KeyAction("raw_reply", "R", "Show the raw reply")
_COPY = KeyAction("copy", "y", "Copy the id, gold and output")
_ASSERT = KeyAction("assert", "A", "Assert something about this page")
_NEXT_ITEM = KeyAction("next_item", "] s", "Next item", "turn(1)")
_PREVIOUS_ITEM = KeyAction("previous_item", "[", "Previous item", "turn(-1)")
_OPEN = KeyAction("compare_open", "enter", "Compare the two, or open their changed cells", "open")
_SWAP = KeyAction("compare_swap", "x", "Swap the two sides", "swap")
_PAGE = (
    KeyAction("page_view", "t", "Switch between text and image", "page('toggle_view')"),
    KeyAction("zoom_in", "+ =", "Zoom in", "page('zoom_in')"),
    KeyAction("zoom_out", "-", "Zoom out", "page('zoom_out')"),
    KeyAction("pan_left", "h H left", "Pan left", "pan(-1, 0)"),
    KeyAction("pan_down", "J", "Pan down", "pan(0, 1)"),
    KeyAction("pan_up", "K", "Pan up", "pan(0, -1)"),
    KeyAction("pan_right", "l L right", "Pan right", "pan(1, 0)"),
    KeyAction("next_page", "> .", "Next page", "page('turn_page(1)')"),
    KeyAction("previous_page", "< ,", "Previous page", "page('turn_page(-1)')"),
    KeyAction("recentre", "c", "Recentre on gold or output", "page('recentre')"),
    KeyAction("sharp", "i", "Switch the sharp image on or off", "page('sharp')"),
    KeyAction("open_page", "o", "Open the page in your viewer", "page('open')"),
)

GROUPS: Mapping[str, Sequence[KeyAction]] = {
    "Scoreboard": (
        KeyAction("review", "enter", "Review the cells behind this line", "open"),
        KeyAction("label", "L", "Label the cells that the decision needs"),
        KeyAction("coverage", "v", "Switch between scores and output checks"),
        KeyAction("items", "i", "List the items, worst first"),
        KeyAction("causes", "e", "Explain: rank the causes of wrong cells", "app.visit('causes')"),
        KeyAction("review_failed", "F", "Review the failed items"),
        KeyAction("decision", "d", "Show every clause and the veto test", "app.visit('decision')"),
        KeyAction("strata", "S", "Show distributions and cross-tabs", "app.visit('strata')"),
        KeyAction("next_pipeline", "p ]", "Next pipeline", "pipeline(1)"),
        KeyAction("previous_pipeline", "P [", "Previous pipeline", "pipeline(-1)"),
        KeyAction("stratum_key", "s", "Next stratum key"),
        KeyAction("lens", "l", "Rank by the next metric, with more columns"),
        KeyAction("filter", "/", "Filter fields by name"),
        KeyAction("tree", "t", "Switch between tree and flat list"),
        KeyAction("fold", "space", "Fold or unfold a group of fields"),
        KeyAction("unfold", "right", "Unfold a group of fields"),
        KeyAction("fold_up", "left", "Fold the group that this field is in"),
        KeyAction("run", "r", "Run the pipeline, or show its run", "app.visit('run')"),
        KeyAction("compare", "C", "Compare the pipelines", "app.visit('compare')"),
        KeyAction("what_if", "w", "Try other rules and thresholds", "app.visit('what_if')"),
        KeyAction("trend", "T", "Show the trend across runs", "app.visit('trend')"),
        KeyAction(
            "heat_map", "m", "Show the heat map of fields by stratum", "app.visit('heat_map')"
        ),
        KeyAction("workload", "W", "Show the review workload", "app.visit('workload')"),
    ),
    "Review": (
        KeyAction("queues", "Q", "Show the queues of cells to review", "app.visit('queues')"),
        KeyAction("findings", "f", "Show what review has found", "app.visit('findings')"),
        KeyAction("apply", "a", "Apply corrections and labels to your gold"),
        KeyAction("audit", "A", "Audit the judge blind", "app.visit('audit')"),
        KeyAction("judge", "J", "Show the judge against people", "app.visit('judge')"),
    ),
    "Verdicts": (
        _ACCEPT,
        _REJECT,
        KeyAction("flip", "f", "Flip the verdict shown", "verdict('flip')"),
        KeyAction("clear", "backspace", "Clear your verdict", "verdict('clear')"),
        _UNDO,
    ),
    "Remarks": (
        KeyAction("note", "n", "Write a note", "remark('note')"),
        KeyAction("category", "e", "Give the error's category", "remark('category')"),
        KeyAction("correct", "C", "Correct: say what the gold should be", "remark('correct')"),
        KeyAction("gold_wrong", "w", "The gold is wrong", "remark('gold-wrong')"),
        KeyAction(
            "unresolved", "U", "Unresolved: the document is ambiguous", "remark('unresolved')"
        ),
        KeyAction("withdraw", "W", "Withdraw your word on the gold", "remark('withdraw')"),
        KeyAction("pin", "p", "Pin or unpin as a regression example", "remark('pin')"),
    ),
    "Audit": (
        *(_ACCEPT, _REJECT, _UNDO, _NEXT_CELL, _PREVIOUS_CELL, _ENLARGE),
        KeyAction("reveal", "R", "Show the judge's verdict on a labelled page"),
        KeyAction("audit_result", "enter", "Show the result, once all are labelled"),
        KeyAction("draw_sample", "S", "Draw the sample, or make it larger"),
        KeyAction("forfeit", "F", "Count the pages you have seen as wrong"),
    ),
    "Causes": (
        KeyAction("review_cause", "enter", "Review the cells with this cause", "open"),
        KeyAction("accept_cause", "a", "Try a rule that accepts these cells", "accept(False)"),
        KeyAction("accept_alike", "A", "Try it for every field that needs it", "accept(True)"),
        KeyAction("filter_causes", "/", "Filter causes by any word", "filter"),
    ),
    "Judge": (KeyAction("disagreements", "enter", "Review this line's disagreements", "open"),),
    "Queues": (KeyAction("review_queue", "enter", "Review this queue", "open"),),
    "Findings": (KeyAction("review_finding", "enter", "Open this line's reviewed cells", "open"),),
    "Sharing": (KeyAction("export", "E", "Write the verdicts to a file"),),
    "Cells": (
        _NEXT_CELL,
        _PREVIOUS_CELL,
        _PARTS,
        KeyAction("show", "v", "Next filter: wrong, unreviewed, reviewed…"),
        KeyAction("search", "/", "Search ids, fields, values and causes"),
        _ASSERT,
        _RAW_REPLY,
        _COPY,
        _ENLARGE,
    ),
    "Items": (
        KeyAction("open_item", "enter", "Open this item beside its page", "open"),
        KeyAction("to_fields", "i", "List the fields again"),
        KeyAction("find_item", "/", "Filter items by id"),
    ),
    "Document": (_NEXT_ITEM, _PREVIOUS_ITEM, _PARTS, _ASSERT, _RAW_REPLY, _COPY, _ENLARGE),
    "Labelling": (
        *(
            KeyAction(f"candidate_{n}", str(n), f"Candidate {n} is right", f"candidate({n})")
            for n in range(1, 10)
        ),
        KeyAction("absent", "0", "It is not on the document"),
        KeyAction("none_of_these", "x", "It is there, and none of these"),
        KeyAction("ambiguous", "U", "The document is ambiguous", "say('unresolved')"),
        KeyAction("type_value", "e", "Type the value, or mend a table"),
        KeyAction("mend_candidate", "m", "Start from a candidate, and mend it"),
        KeyAction("pick_words", "w", "Pick the value from the page's words"),
        KeyAction("accept_rest", "a", "Accept the fields on which the pipelines agree"),
        KeyAction("clear_label", "backspace", "Clear your label", "say('clear')"),
        KeyAction("undo_label", "u", "Undo your last label"),
        KeyAction("label_all", "A", "Label every cell, or only those needed"),
        *(_NEXT_ITEM, _PREVIOUS_ITEM, _ENLARGE),
    ),
    "Mending": (
        KeyAction("type_cell", "e enter", "Type this cell"),
        KeyAction("pick_cell", "w", "Pick this cell from the page's words"),
        KeyAction("cell_right", "l right", "Next column", "column(1)"),
        KeyAction("cell_left", "h left", "Previous column", "column(-1)"),
        KeyAction("add_row", "a", "Add a row below", "add_row(True)"),
        KeyAction("add_row_above", "A", "Add a row above", "add_row(False)"),
        KeyAction("delete_row", "d", "Delete this row"),
        KeyAction("undo_mend", "u", "Undo the last change"),
        KeyAction("save_table", "s", "Save it as the label"),
        *(action for action in _PAGE if action.id not in ("pan_left", "pan_right")),
    ),
    "Words": (
        KeyAction("take_words", "enter", "Take the picked words, or this one"),
        KeyAction("add_word", "space", "Pick this word, or drop it"),
        KeyAction("add_phrase", "a", "Pick the words up to the next gap"),
        KeyAction("next_word", "l right", "Next word", "word(1)"),
        KeyAction("previous_word", "h left", "Previous word", "word(-1)"),
        KeyAction("words_next_page", "> .", "Next page", "words_page(1)"),
        KeyAction("words_previous_page", "< ,", "Previous page", "words_page(-1)"),
    ),
    "Assertions": (
        KeyAction("assert_present", "a", "This must be there", "assert('present')"),
        KeyAction("assert_absent", "x", "This must not be there", "assert('absent')"),
        KeyAction("assert_order", "b", "This comes before the one that you pick next"),
        KeyAction("assert_heading", "d", "This cell stands under a heading"),
        KeyAction("retype", "e", "Edit the text first"),
        KeyAction("next_text", "v", "Next text: other outputs, the gold, the PDF's own"),
        KeyAction("find_text", "/", "Go to the line that has a text"),
        KeyAction("undo_assertion", "u", "Take the last one out again"),
    ),
    "Page": _PAGE,
    "Strata": (
        KeyAction("review_stratum", "enter", "Review the cells of this stratum", "open"),
        KeyAction("rows_key", "s", "Next key for the rows"),
        KeyAction("cross_key", "x", "Next key to cross it with"),
        KeyAction("next_column", "l right", "Next column", "column(1)"),
        KeyAction("previous_column", "h left", "Previous column", "column(-1)"),
    ),
    "Decision": (KeyAction("review_clause", "enter", "Review this clause's cells", "open"),),
    "Run": (
        KeyAction("start_run", "y enter", "Start the run"),
        KeyAction("run_until_decided", "d", "Run only until the gate is decided"),
        KeyAction("stop_run", "x", "Stop the run; what is done is kept"),
    ),
    "Compare": (
        _OPEN,
        _SWAP,
        KeyAction("compare_mark", "space", "Take this one as side A", "mark"),
        KeyAction("compare_winners", "s", "Show each stratum's winner, and a route", "winners"),
        KeyAction("compare_right", "l right", "Next column", "column(1)"),
        KeyAction("compare_left", "h left", "Previous column", "column(-1)"),
    ),
    "Pair": (
        _OPEN,
        _SWAP,
        KeyAction("compare_key", "s", "Next stratum key", "stratum_key"),
        KeyAction("compare_show", "v", "Switch between broken and fixed cells", "show"),
        KeyAction("compare_outputs", "o", "Read the outputs that differ side by side", "outputs"),
    ),
    "Outputs": (_NEXT_ITEM, _PREVIOUS_ITEM),
    "Changed cells": (
        KeyAction("next_change", "s ]", "Next changed cell", "step(1)"),
        KeyAction("previous_change", "[", "Previous changed cell", "step(-1)"),
        KeyAction("changes_show", "v", "Switch between broken and fixed cells", "show"),
        KeyAction("changes_review", "enter", "Review this cell", "open"),
        KeyAction("changes_enlarge", "z", "Enlarge the page", "enlarge"),
    ),
    "What if": (
        KeyAction("edit_tier", "t", "Next tier", "cycle('tier')"),
        KeyAction("edit_match", "m", "Exact or partial match", "cycle('match')"),
        KeyAction("edit_order", "o", "Sequence or set", "cycle('order')"),
        KeyAction("edit_lens", "l", "Next lens", "cycle('lens')"),
        KeyAction("edit_case", "c", "Ignore case, or not", "switch('ignore_case')"),
        KeyAction("edit_spacing", "s", "Ignore spacing, or not", "switch('ignore_spacing')"),
        KeyAction(
            "edit_punctuation", "p", "Ignore punctuation, or not", "switch('ignore_punctuation')"
        ),
        KeyAction("edit_more", "+ =", "Raise the weight or threshold", "nudge(1)"),
        KeyAction("edit_less", "-", "Lower the weight or threshold", "nudge(-1)"),
        KeyAction("edit_type", "enter", "Type the weight or threshold", "type"),
        KeyAction("edit_filter", "/", "Filter fields by name", "filter"),
        KeyAction("edit_undo", "u", "Undo the last change", "undo"),
        KeyAction("edit_save", "S", "Show the diff, to save it to gates.toml", "save"),
    ),
    "Diff": (KeyAction("confirm_save", "y", "Save these changes", "confirm"),),
    "Trend": (
        KeyAction("trend_mark", "space", "Take this point as side A", "mark"),
        KeyAction("trend_compare", "enter", "Compare with side A, or the point before", "open"),
        KeyAction("trend_series", "s", "Next series: overall or a gate field", "series"),
    ),
    "Heat map": (
        KeyAction("heat_review", "enter", "Review these cells", "open"),
        KeyAction("heat_key", "s", "Next stratum key", "stratum_key"),
        KeyAction("heat_right", "l right", "Next column", "column(1)"),
        KeyAction("heat_left", "h left", "Previous column", "column(-1)"),
    ),
    "Workload": (KeyAction("workload_plot", "v", "Switch between the two plots", "plot"),),
    "Text": (KeyAction("copy_text", "y", "Copy the text"),),
    "Moving": (
        KeyAction("down", "j down", "Down", "move(1)"),
        KeyAction("up", "k up", "Up", "move(-1)"),
        KeyAction("page_down", "pagedown", "A screen down", "leaf(1)"),
        KeyAction("page_up", "pageup", "A screen up", "leaf(-1)"),
        KeyAction("top", "g home", "To the top", "jump(-1)"),
        KeyAction("bottom", "G end", "To the bottom", "jump(1)"),
        KeyAction("next_pane", "tab", "Next pane", "pane(1)"),
        KeyAction("previous_pane", "shift+tab", "Previous pane", "pane(-1)"),
    ),
    "Everywhere": (
        KeyAction("back", "escape", "Back"),
        KeyAction("help", "?", "Show the keys, and what the words mean", "app.help"),
        KeyAction("palette", ": ctrl+p", "Open the command palette", "app.palette"),
        KeyAction("quit", "q", "Quit; a run goes on", "app.quit"),
    ),
}

CONTEXTS: Mapping[str, Sequence[str]] = {
    "scoreboard": ("Scoreboard", "Review", "Sharing", "Moving", "Everywhere"),
    "review": ("Verdicts", "Remarks", "Cells", "Page", "Sharing", "Moving", "Everywhere"),
    "items": ("Items", "Sharing", "Moving", "Everywhere"),
    "document": ("Verdicts", "Remarks", "Document", "Page", "Sharing", "Moving", "Everywhere"),
    "labelling": ("Labelling", "Page", "Sharing", "Moving", "Everywhere"),
    "mending": ("Mending", "Moving", "Everywhere"),
    "words": ("Words", "Moving", "Everywhere"),
    "assertions": ("Assertions", "Page", "Moving", "Everywhere"),
    "audit": ("Audit", "Remarks", "Page", "Moving", "Everywhere"),
    "causes": ("Causes", "Moving", "Everywhere"),
    "judge": ("Judge", "Sharing", "Moving", "Everywhere"),
    "queues": ("Queues", "Sharing", "Moving", "Everywhere"),
    "findings": ("Findings", "Sharing", "Moving", "Everywhere"),
    "strata": ("Strata", "Moving", "Everywhere"),
    "decision": ("Decision", "Moving", "Everywhere"),
    "run": ("Run", "Everywhere"),
    "compare": ("Compare", "Moving", "Everywhere"),
    "pair": ("Pair", "Moving", "Everywhere"),
    "changes": ("Changed cells", "Page", "Moving", "Everywhere"),
    "outputs": ("Outputs", "Page", "Moving", "Everywhere"),
    "what_if": ("What if", "Moving", "Everywhere"),
    "diff": ("Diff", "Moving", "Everywhere"),
    "trend": ("Trend", "Moving", "Everywhere"),
    "heat_map": ("Heat map", "Moving", "Everywhere"),
    "workload": ("Workload", "Moving", "Everywhere"),
    "text": ("Text", "Moving", "Everywhere"),
    "palette": (),
}
"""The groups that are in force on each kind of screen."""

_ACTIONS = {action.id: action for group in GROUPS.values() for action in group}
_NAMES = (
    *("enter", "escape", "tab", "space", "backspace", "delete", "insert", "home", "end"),
    *("up", "down", "left", "right", "pageup", "pagedown", *(f"f{n}" for n in range(1, 25))),
)
_KEY = re.compile(rf"((ctrl|alt|shift)\+)*(\S|{'|'.join(_NAMES)})")
_SHOWN = {"escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→"}


class Keymap:
    """The defaults, with the `[keys]` of a gates.toml laid over them."""

    def __init__(self, config: Config) -> None:
        self.chosen = config.keys
        self._keys = {id: action.keys.split() for id, action in _ACTIONS.items()}
        for id, keys in config.keys.items():
            self._keys[id] = _checked(config, id, keys)
        self._tables = {context: self._table(config, context) for context in CONTEXTS}

    def action(self, context: str, key: str) -> KeyAction | None:
        return self._tables[context].get(key)

    def actions(self, context: str) -> Iterator[KeyAction]:
        for group in CONTEXTS[context]:
            yield from GROUPS[group]

    def shown(self, context: str, id: str) -> list[str]:
        """An action's keys, as they are written on the screen."""
        keys = [key for key in self._keys[id] if self.action(context, key) is _ACTIONS[id]]
        return [_SHOWN.get(key, key) for key in keys]

    def _table(self, config: Config, context: str) -> dict[str, KeyAction]:
        """A chosen key is taken from the action that has it by default."""
        table: dict[str, KeyAction] = {}
        for action in sorted(self.actions(context), key=lambda action: action.id in self.chosen):
            for key in self._keys[action.id]:
                if (other := table.get(key)) and other is not action and other.id in self.chosen:
                    cause = f'"{key}" is the key of both "{other.id}" and "{action.id}"'
                    raise config.error(cause, "Give one of them another.", "keys", action.id)
                table[key] = action
        return table


def first_key(config: Config, id: str) -> str:
    """For text that is drawn with no screen at hand."""
    return next(iter(config.keys.get(id, _ACTIONS[id].keys).split()), "")


def _checked(config: Config, id: str, text: str) -> list[str]:
    if id not in _ACTIONS:
        raise config.error(f'there is no action "{id}"', suggest(id, _ACTIONS), "keys", id)
    keys = text.split()
    for key in keys:
        if not _KEY.fullmatch(key):
            remedy = 'Give a character or a name such as "enter", "f2" or "ctrl+n"; '
            remedy += "put spaces between several."
            raise config.error(f'there is no key "{key}"', remedy, "keys", id)
    return keys
