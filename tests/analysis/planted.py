"""Random records and pages, and a way to plant each cause in them."""

import copy
import random
from datetime import date

SYLLABLES = "ba ren mi tol su kav der lo pin gra fe nut wix hal zo cem".split()  # noqa: SIM905
LOOKALIKES = str.maketrans("aeiou", "oc1e0")


def word(rng):
    return "".join(rng.choices(SYLLABLES, k=rng.randint(2, 4)))


def words(rng, count):
    return " ".join(word(rng) for _ in range(count))


def amount(rng):
    return rng.randint(1_001, 999_999) / 100


def misread(rng, text):
    at = rng.choice([n for n, letter in enumerate(text) if letter in "aeiou"])
    return text[:at] + text[at].translate(LOOKALIKES) + text[at + 1 :]


def row(rng):
    return {"sku": word(rng) + word(rng), "name": words(rng, 2), "price": amount(rng)}


def record(rng):
    month, day = rng.sample(range(1, 13), 2)
    return {
        "vendor": words(rng, 3).title(),
        "address": f"{rng.randint(1, 99)} {words(rng, 2).title()}, {words(rng, 2).title()}",
        "issued": date(rng.randint(2015, 2025), month, day).isoformat(),
        "total": amount(rng),
        "subtotal": amount(rng),
        "fee": f"EUR {amount(rng):.2f}",
        "note": None,
        "steps": [words(rng, 2) for _ in range(4)],
        "lines": [row(rng) for _ in range(rng.randint(5, 8))],
    }


def _with_prices(lines, prices):
    return [{**line, "price": price} for line, price in zip(lines, prices, strict=True)]


def _shifted(rng, gold):
    return _with_prices(gold["lines"], [None, *(line["price"] for line in gold["lines"][:-1])])


def _from_another_row(rng, gold):
    prices = [line["price"] for line in gold["lines"]]
    here, there = rng.sample(range(len(prices)), 2)
    prices[here] = prices[there]
    return _with_prices(gold["lines"], prices)


def _without_one(rng, values):
    at = rng.randrange(len(values) - 1)
    return values[:at] + values[at + 1 :]


def _reformatted(rng, text):
    return rng.choice([text.upper(), text.replace(",", ""), text.replace(", ", ",")])


def _with_extra(rng, text):
    return rng.choice([f"{words(rng, 2)} {text}", f"{text} {words(rng, 2)}"])


def _day_for_month(text):
    year, month, day = text.split("-")
    return f"{year}-{day}-{month}"


IN_RECORDS = {
    ("total", "missing"): lambda rng, gold: None,
    ("note", "invented"): lambda rng, gold: words(rng, 2),
    ("vendor", "other"): lambda rng, gold: words(rng, 3).title(),
    ("address", "format"): lambda rng, gold: _reformatted(rng, gold["address"]),
    ("address", "extra-text"): lambda rng, gold: _with_extra(rng, gold["address"]),
    ("address", "cut-short"): lambda rng, gold: rng.choice(gold["address"].split(", ")),
    ("vendor", "misread"): lambda rng, gold: misread(rng, gold["vendor"]),
    ("total", "scale"): lambda rng, gold: round(gold["total"] * rng.choice([0.1, 100, 1000]), 3),
    ("total", "sign"): lambda rng, gold: -gold["total"],
    ("fee", "currency"): lambda rng, gold: gold["fee"].replace("EUR", rng.choice(["USD", "GBP"])),
    ("issued", "day-month"): lambda rng, gold: _day_for_month(gold["issued"]),
    ("total", "other-field"): lambda rng, gold: gold["subtotal"],
    ("total", "elsewhere"): lambda rng, gold: amount(rng),
    ("lines.price", "other-row"): _from_another_row,
    ("lines.price", "shifted"): _shifted,
    ("lines", "cut-off"): lambda rng, gold: gold["lines"][: rng.randint(2, 4)],
    ("lines", "missing"): lambda rng, gold: _without_one(rng, gold["lines"]),
    ("lines", "invented"): lambda rng, gold: [*gold["lines"], row(rng)],
    ("lines", "duplicated"): lambda rng, gold: [*gold["lines"], rng.choice(gold["lines"])],
    ("steps", "order"): lambda rng, gold: gold["steps"][::-1],
    ("steps", "cut-off"): lambda rng, gold: gold["steps"][: rng.randint(1, 3)],
    ("steps", "missing"): lambda rng, gold: _without_one(rng, gold["steps"]),
}


def planted_record(field, cause, seed):
    """A gold record, and an output with only that wrong."""
    rng = random.Random(f"{field} {cause} {seed}")
    gold = record(rng)
    output = copy.deepcopy(gold)
    output[field.partition(".")[0]] = IN_RECORDS[field, cause](rng, gold)
    return gold, output


def sentence(rng):
    return f"{words(rng, rng.randint(10, 18)).capitalize()}."


def table(cells):
    lines = [f"| {' | '.join(each)} |" for each in cells]
    return "\n".join([lines[0], "|---" * len(cells[0]) + "|", *lines[1:]])


def _changed(blocks, at, text):
    return [*blocks[:at], text, *blocks[at + 1 :]]


def _footer(rng):
    return rng.choice([f"Page {rng.randint(1, 99)}", f"{words(rng, 2).title()} Annual Report"])


# The blocks are three paragraphs, the table and a last paragraph.
ON_PAGES = {
    ("text_block", "furniture"): lambda rng, blocks, cells: [*blocks, _footer(rng)],
    ("text_block", "missing"): lambda rng, blocks, cells: _changed(blocks, rng.randrange(3), ""),
    ("text_block", "invented"): lambda rng, blocks, cells: [sentence(rng), *blocks],
    ("text_block", "repeated"): lambda rng, blocks, cells: blocks + blocks[-1:] * rng.randint(1, 4),
    ("text_block", "misread"): lambda rng, blocks, cells: _changed(
        blocks, 1, misread(rng, blocks[1])
    ),
    ("reading_order", "order"): lambda rng, blocks, cells: [*blocks[2::-1], *blocks[3:]],
    ("reading_order", "missing"): lambda rng, blocks, cells: _changed(blocks, rng.randrange(3), ""),
    ("table", "flattened"): lambda rng, blocks, cells: _changed(
        blocks, 3, "\n".join(map(" ".join, cells))
    ),
    ("table", "structure"): lambda rng, blocks, cells: _changed(
        blocks, 3, table([[f"{a} {b}", c] for a, b, c in cells])
    ),
    ("table", "missing"): lambda rng, blocks, cells: _changed(blocks, 3, ""),
}


def planted_page(field, cause, seed):
    rng = random.Random(f"{field} {cause} {seed}")
    cells = [[word(rng), word(rng), word(rng)]]
    cells += [[word(rng), str(amount(rng)), str(amount(rng))] for _ in range(3)]
    blocks = [sentence(rng), sentence(rng), sentence(rng), table(cells), sentence(rng)]
    return "\n\n".join(blocks), "\n\n".join(ON_PAGES[field, cause](rng, blocks, cells))
