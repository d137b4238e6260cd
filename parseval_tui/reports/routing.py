"""What `compare --by KEY` prints, as text and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict

from parseval_tui import wording
from parseval_tui.analysis.routing import Contest, ProposedRoute, Routing, Showing
from parseval_tui.jsonio import Json
from parseval_tui.reports.json_report import FORMAT
from parseval_tui.scoreboard.results import THIN_BELOW
from parseval_tui.wording import money_text, plural, score_text

_MOST_STRATA = 40


def routing_json(routing: Routing) -> dict[str, Json]:
    return {
        "format": FORMAT,
        "by": ",".join(routing.by),
        "metric": routing.metric,
        "all": _contest_json(routing.whole),
        "strata": [{"value": ",".join(c.values), **_contest_json(c)} for c in routing.strata],
        "route": routing.route and _route_json(routing.route),
        "notes": routing.notes,
    }


def routing_lines(routing: Routing) -> list[str]:
    contests = [*routing.strata[:_MOST_STRATA], routing.whole]
    names = [showing.pipeline for showing in routing.whole.showings]
    rows = [[",".join(routing.by), "items", *names, "winner", "per 1,000"], *map(_row, contests)]
    sides = "<>" + ">" * len(names) + "<>"
    if all(each.cost_per_1000_usd is None for c in contests for each in c.showings):
        rows, sides = [row[:-1] for row in rows], sides[:-1]
    table = wording.aligned(rows, sides)
    if (more := len(routing.strata) - _MOST_STRATA) > 0:
        table.insert(-1, f"… and {more:,} more (see --json)")
    if any(contest.items < THIN_BELOW for contest in contests):
        table.append(wording.THIN_LEGEND)
    title = f"{wording.score_title(routing.metric)} by {','.join(routing.by)}"
    notes = [f"Note: {note}" for note in routing.notes]
    return wording.paragraphs([[title], table, list(_route_lines(routing.route)), notes])


def _row(contest: Contest) -> list[str]:
    winner = contest.winner
    level = [s for s in contest.showings if winner and _is_level(s, winner)]
    return [
        ",".join(contest.values) or "(all)",
        f"{wording.THIN if contest.items < THIN_BELOW else ''}{contest.items:,}",
        *(score_text(showing.score) for showing in contest.showings),
        "" if winner is None else f"{winner.pipeline}{' (tie)' if len(level) > 1 else ''}",
        money_text(winner.cost_per_1000_usd) if winner else "",
    ]


def _is_level(one: Showing, other: Showing) -> bool:
    return one.score is not None and not round(one.score - (other.score or 0), 12)


def _route_lines(route: ProposedRoute | None) -> Iterator[str]:
    if route is None:
        yield "No route: on the items set aside for choosing, no stratum has a winner of its own."
        return
    single, interval = route.single, route.interval
    sure = f" (95%: {wording.delta_interval_text(interval)})" if interval else ""
    chosen_on = plural(route.chosen_on, "item")
    yield f"A route chosen on {chosen_on}, measured on {route.measured_on:,} others:"
    rows = [
        [name, score_text(each.score), _price(each)]
        for name, each in (("routed", route.routed), (f"{single.pipeline} alone", single))
    ]
    rows.append(["gain", wording.delta_text(route.gain), sure.strip()])
    yield from (f"  {line}" for line in wording.aligned(rows, "<><"))
    if not route.pays:
        yield f"It does not pay. Use {single.pipeline} alone."
        return
    is_chance = route.gain > 0 and (interval is None or interval.low <= 0)
    yield f"{'The gain may be chance. ' if is_chance else ''}To use it, add to gates.toml:"
    yield from ("", *route_toml(route))


def route_toml(route: ProposedRoute) -> Iterator[str]:
    import tomlkit

    yield from ("[pipelines.routed]", "route = [")
    for branch in route.branches:
        line, where = tomlkit.inline_table(), tomlkit.inline_table()
        where.update(branch.where)
        line.update({"use": branch.use, **({"where": where} if where else {})})
        yield f"  {line.as_string()},"
    yield "]"


def _price(showing: Showing) -> str:
    cost = showing.cost_per_1000_usd
    return "" if cost is None else f"{money_text(cost)} per 1,000"


def _contest_json(contest: Contest) -> dict[str, Json]:
    winner = contest.winner
    return {
        "items": contest.items,
        "winner": winner and winner.pipeline,
        "cost_per_1000_usd": winner and winner.cost_per_1000_usd,
        "pipelines": list(map(asdict, contest.showings)),
    }


def _route_json(route: ProposedRoute) -> dict[str, Json]:
    low, high = route.interval or (None, None)
    return {
        "branches": [{"use": branch.use, "where": branch.where} for branch in route.branches],
        "toml": "".join(f"{line}\n" for line in route_toml(route)),
        "chosen_on": route.chosen_on,
        "measured_on": route.measured_on,
        "score": route.routed.score,
        "cost_per_1000_usd": route.routed.cost_per_1000_usd,
        "single": asdict(route.single),
        "gain": route.gain,
        "low": low,
        "high": high,
        "pays": route.pays,
    }
