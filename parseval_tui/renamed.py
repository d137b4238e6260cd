"""Keeps the import paths of earlier releases working, for public names that have moved since."""

from collections.abc import Mapping
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_PACKAGE = "parseval_tui."

MOVED: Mapping[str, tuple[str, ...]] = {
    "curation": (),
    "curation.agreement": ("audit.agreement",),
    "curation.blind": ("audit.blind",),
    "curation.desk": ("review.desk.facade", "audit.report"),
    "curation.findings": ("review.desk.findings",),
    "curation.gold": ("review.desk.gold",),
    "curation.queues": ("review.desk.queues",),
    "curation.sharing": ("review.desk.sharing",),
    "evaluation.audit": ("stats.corrected",),
    "evaluation.verdicts": ("review.verdicts.recording",),
    "reports.comparison": ("analysis.comparison", "analysis.overview"),
    "reports.dossier": ("analysis.dossier", "analysis.examples"),
    "reports.heat_map": ("analysis.heat_map",),
    "reports.spread": ("analysis.repeats",),
    "reports.trend": ("analysis.trend",),
    "review.actions": ("review.verdicts.actions",),
    "review.records": ("review.verdicts.records",),
    "review.sample": ("review.verdicts.sample",),
    "scoreboard.cells": ("tasks.cells",),
    "scoring": (),
    "scoring.markdown": ("tasks.page_detail",),
    "scoring.markdown.detail": ("tasks.page_detail",),
    "scoring.tally": ("tasks.tally",),
}
"""Each old module, with those that hold its names today."""
_RENAMED: Mapping[str, Mapping[str, str]] = {"reports.trend": {"Recorded": "RecordedScore"}}


class OldPaths:
    """Python asks this for a module that has no file."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name.startswith(_PACKAGE) and name.removeprefix(_PACKAGE) in MOVED:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        old, here = module.__name__.removeprefix(_PACKAGE), vars(module)
        for home in MOVED[old]:
            names = vars(import_module(_PACKAGE + home))
            here.update({name: names[name] for name in names if not name.startswith("_")})
        here.update({name: here[now] for name, now in _RENAMED.get(old, {}).items()})
