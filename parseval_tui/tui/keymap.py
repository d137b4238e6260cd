"""Every key of the console. Help, the key bar, the palette and `[keys]` all read this table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from parseval_tui.config.schema import Config
from parseval_tui.errors import suggest


@dataclass(frozen=True, slots=True)
class Action:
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


_ACCEPT = Action("accept", "a", "Accept: the output is right", "verdict('accept')")
_REJECT = Action("reject", "x", "Reject: the output is wrong", "verdict('reject')")
_UNDO = Action("undo", "u", "Undo your last verdict")
_NEXT_CELL = Action("next_cell", "s ]", "Skip to the next cell", "step(1)")
_PREVIOUS_CELL = Action("previous_cell", "[", "Previous cell", "step(-1)")
_ENLARGE = Action("enlarge", "z", "Enlarge the cell or the page")
_OPEN = Action("compare_open", "enter", "Compare the two, or open their changed cells", "open")
_SWAP = Action("compare_swap", "x", "Swap the two sides", "swap")

GROUPS: Mapping[str, Sequence[Action]] = {
    "Scoreboard": (
        Action("review", "enter", "Review the cells of this field or stratum"),
        Action("review_failed", "F", "Review the failed items"),
        Action("decision", "d", "Show every clause and the veto test", "app.visit('decision')"),
        Action("strata", "S", "Show distributions and cross-tabs", "app.visit('strata')"),
        Action("next_pipeline", "p ]", "Next pipeline", "pipeline(1)"),
        Action("previous_pipeline", "P [", "Previous pipeline", "pipeline(-1)"),
        Action("stratum_key", "s", "Next stratum key"),
        Action("lens", "l", "Next lens: the metric that ranks fields"),
        Action("filter", "/", "Filter fields by name"),
        Action("tree", "t", "Switch between tree and flat list"),
        Action("fold", "space", "Fold or unfold a group of fields"),
        Action("unfold", "right", "Unfold a group of fields"),
        Action("fold_up", "left", "Fold the group that this field is in"),
        Action("run", "r", "Run the pipeline, or show its run", "app.visit('run')"),
        Action("compare", "C", "Compare the pipelines", "app.visit('compare')"),
        Action("what_if", "w", "Try other rules and lines", "app.visit('what_if')"),
        Action("trend", "T", "Show the trend across runs", "app.visit('trend')"),
        Action("heat_map", "m", "Show the heat map of fields by stratum", "app.visit('heat_map')"),
        Action("workload", "W", "Show the review workload", "app.visit('workload')"),
    ),
    "Review": (
        Action("queues", "Q", "Show the queues of cells to review", "app.visit('queues')"),
        Action("findings", "f", "Show what review has found", "app.visit('findings')"),
        Action("audit", "A", "Audit the judge blind", "app.visit('audit')"),
        Action("judge", "J", "Show the judge against people", "app.visit('judge')"),
    ),
    "Verdicts": (
        _ACCEPT,
        _REJECT,
        Action("flip", "f", "Flip the verdict shown", "verdict('flip')"),
        Action("clear", "backspace", "Clear your verdict", "verdict('clear')"),
        _UNDO,
    ),
    "Remarks": (
        Action("note", "n", "Write a note"),
        Action("category", "e", "Give the error's category"),
        Action("correct", "C", "Correct: say what the gold should be"),
        Action("gold_wrong", "w", "The gold is wrong", "remark('gold-wrong')"),
        Action("unresolved", "U", "Unresolved: the document is ambiguous", "remark('unresolved')"),
        Action("withdraw", "W", "Withdraw your word on the gold", "remark('withdraw')"),
        Action("pin", "p", "Pin or unpin as a regression example"),
    ),
    "Audit": (
        *(_ACCEPT, _REJECT, _UNDO, _NEXT_CELL, _PREVIOUS_CELL, _ENLARGE),
        Action("reveal", "R", "Show the judge's verdict on a labelled page"),
        Action("audit_result", "enter", "Show the result, once all are labelled"),
        Action("draw_sample", "S", "Draw the sample, or make it larger"),
        Action("forfeit", "F", "Count the pages you have seen as wrong"),
    ),
    "Judge": (Action("disagreements", "enter", "Review this line's disagreements", "review"),),
    "Queues": (Action("review_queue", "enter", "Review this queue", "review"),),
    "Findings": (Action("review_finding", "enter", "Open this line's reviewed cells", "review"),),
    "Sharing": (Action("export", "E", "Write the verdicts to a file"),),
    "Cells": (
        _NEXT_CELL,
        _PREVIOUS_CELL,
        Action("parts", "enter", "Go into the rows, entries or blocks"),
        Action("show", "v", "Next filter: wrong, unreviewed, reviewed…"),
        Action("search", "/", "Search ids, fields and values"),
        Action("raw_reply", "R", "Show the raw reply"),
        Action("copy", "y", "Copy the id, gold and output"),
        _ENLARGE,
    ),
    "Page": (
        Action("page_view", "t", "Switch between text and image", "page('toggle_view')"),
        Action("zoom_in", "+ =", "Zoom in", "page('zoom_in')"),
        Action("zoom_out", "-", "Zoom out", "page('zoom_out')"),
        Action("pan_left", "h H left", "Pan left", "pan(-1, 0)"),
        Action("pan_down", "J", "Pan down", "pan(0, 1)"),
        Action("pan_up", "K", "Pan up", "pan(0, -1)"),
        Action("pan_right", "l L right", "Pan right", "pan(1, 0)"),
        Action("next_page", "> .", "Next page", "page('turn_page(1)')"),
        Action("previous_page", "< ,", "Previous page", "page('turn_page(-1)')"),
        Action("recentre", "c", "Recentre on gold or output", "page('recentre')"),
        Action("sharp", "i", "Show a sharp image (kitty, iTerm2, sixel)", "page('sharp')"),
        Action("open_page", "o", "Open the page in your viewer", "page('open')"),
    ),
    "Strata": (
        Action("review_stratum", "enter", "Review the cells of this stratum", "review"),
        Action("rows_key", "s", "Next key for the rows"),
        Action("cross_key", "x", "Next key to cross it with"),
        Action("next_column", "l right", "Next column", "column(1)"),
        Action("previous_column", "h left", "Previous column", "column(-1)"),
    ),
    "Decision": (Action("review_clause", "enter", "Review this clause's cells", "review"),),
    "Run": (
        Action("start_run", "y enter", "Start the run"),
        Action("stop_run", "x", "Stop the run; what is done is kept"),
    ),
    "Compare": (
        _OPEN,
        _SWAP,
        Action("compare_mark", "space", "Take this one as side A", "mark"),
        Action("compare_right", "l right", "Next column", "column(1)"),
        Action("compare_left", "h left", "Previous column", "column(-1)"),
    ),
    "Pair": (
        _OPEN,
        _SWAP,
        Action("compare_key", "s", "Next stratum key", "stratum_key"),
        Action("compare_show", "v", "Switch between broken and fixed cells", "show"),
    ),
    "Changed cells": (
        Action("next_change", "s ]", "Next changed cell", "step(1)"),
        Action("previous_change", "[", "Previous changed cell", "step(-1)"),
        Action("changes_show", "v", "Switch between broken and fixed cells", "show"),
        Action("changes_review", "enter", "Review this cell", "review"),
        Action("changes_enlarge", "z", "Enlarge the page", "enlarge"),
    ),
    "What if": (
        Action("edit_tier", "t", "Next tier", "cycle('tier')"),
        Action("edit_match", "m", "Exact or partial match", "cycle('match')"),
        Action("edit_order", "o", "Sequence or set", "cycle('order')"),
        Action("edit_lens", "l", "Next lens", "cycle('lens')"),
        Action("edit_more", "+ =", "Raise the weight or the line", "nudge(1)"),
        Action("edit_less", "-", "Lower the weight or the line", "nudge(-1)"),
        Action("edit_type", "enter", "Type the weight or the line", "type"),
        Action("edit_filter", "/", "Filter fields by name", "filter"),
        Action("edit_undo", "u", "Undo the last change", "undo"),
        Action("edit_save", "S", "Show the diff, to save it to gates.toml", "save"),
    ),
    "Diff": (Action("confirm_save", "y", "Save to gates.toml", "confirm"),),
    "Trend": (
        Action("trend_mark", "space", "Take this point as side A", "mark"),
        Action("trend_compare", "enter", "Compare with side A, or the point before", "compare"),
        Action("trend_series", "s", "Next series: the headline or a gate field", "series"),
    ),
    "Heat map": (
        Action("heat_review", "enter", "Review these cells", "review"),
        Action("heat_key", "s", "Next stratum key", "stratum_key"),
        Action("heat_right", "l right", "Next column", "column(1)"),
        Action("heat_left", "h left", "Previous column", "column(-1)"),
    ),
    "Workload": (Action("workload_plot", "v", "Switch between the two plots", "plot"),),
    "Text": (Action("copy_text", "y", "Copy the text"),),
    "Moving": (
        Action("down", "j down", "Down", "move(1)"),
        Action("up", "k up", "Up", "move(-1)"),
        Action("page_down", "pagedown", "A screen down", "leaf(1)"),
        Action("page_up", "pageup", "A screen up", "leaf(-1)"),
        Action("top", "g home", "To the top", "jump(-1)"),
        Action("bottom", "G end", "To the bottom", "jump(1)"),
        Action("next_pane", "tab", "Next pane", "pane(1)"),
        Action("previous_pane", "shift+tab", "Previous pane", "pane(-1)"),
    ),
    "Everywhere": (
        Action("back", "escape", "Back"),
        Action("help", "?", "Show the keys", "app.help"),
        Action("palette", ": ctrl+p", "Open the command palette", "app.palette"),
        Action("quit", "q", "Quit; a run goes on", "app.quit"),
    ),
}

CONTEXTS: Mapping[str, Sequence[str]] = {
    "scoreboard": ("Scoreboard", "Review", "Sharing", "Moving", "Everywhere"),
    "review": ("Verdicts", "Remarks", "Cells", "Page", "Sharing", "Moving", "Everywhere"),
    "audit": ("Audit", "Remarks", "Page", "Moving", "Everywhere"),
    "judge": ("Judge", "Sharing", "Moving", "Everywhere"),
    "queues": ("Queues", "Sharing", "Moving", "Everywhere"),
    "findings": ("Findings", "Sharing", "Moving", "Everywhere"),
    "strata": ("Strata", "Moving", "Everywhere"),
    "decision": ("Decision", "Moving", "Everywhere"),
    "run": ("Run", "Everywhere"),
    "compare": ("Compare", "Moving", "Everywhere"),
    "pair": ("Pair", "Moving", "Everywhere"),
    "changes": ("Changed cells", "Page", "Moving", "Everywhere"),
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

    def action(self, context: str, key: str) -> Action | None:
        return self._tables[context].get(key)

    def actions(self, context: str) -> Iterator[Action]:
        for group in CONTEXTS[context]:
            yield from GROUPS[group]

    def shown(self, context: str, id: str) -> list[str]:
        """An action's keys, as they are written on the screen."""
        keys = [key for key in self._keys[id] if self.action(context, key) is _ACTIONS[id]]
        return [_SHOWN.get(key, key) for key in keys]

    def _table(self, config: Config, context: str) -> dict[str, Action]:
        """A chosen key is taken from the action that has it by default."""
        table: dict[str, Action] = {}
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
