"""What the console's terms mean. `?` explains those that are on the screen."""

import re

from parseval_tui.scoreboard.results import THIN_BELOW

# Each is the term, a pattern that finds it on a screen, and its meaning.
_TERMS = (
    ("SHIP", "SHIP|CANNOT DECIDE", "Every clause holds. NO-SHIP: one fails. Else CANNOT DECIDE."),
    ("clause", "[Cc]lauses?|needs", "A condition for release: a [[gate.require]] in gates.toml."),
    ("overall", "overall", "All fields' weighted mean, 0 to 1: `composed`, or `reward` for pages."),
    ("accuracy", "accuracy|judged", "The share of pages that the judge, a model, passed."),
    ("audited", "audited", "Accuracy as `corrected` by people's blind labels."),
    ("fidelity", "fidelity", "How well the output keeps the PDF's own words and figures, 0 to 1."),
    ("before review", "before review|machine", "The score with people's verdicts left out."),
    ("item", "[Ii]tems?", "One document, or one page."),
    ("cell", "[Cc]ells?", "One field of one item."),
    ("gold", "[Gg]old", "The right answer, from your labels."),
    ("failed", "failed", "Items for which the pipeline gave an error or no output."),
    ("abstained", "abstained", "The pipeline said that it does not know."),
    ("unresolved", "[Uu]nresolved", "The document does not say clearly, so it is in no score."),
    ("unjudged", "unjudged", "The judge has not answered for these pages."),
    ("unlabelled", "unlabelled", "Cells that have no gold yet. They are in no score."),
    (
        "score",
        r"score(?= {2})",
        "From 0 to 1, the best. For values it is F1, or the field's `lens`.",
    ),
    ("F1", "F1|f1", "Precision and recall in one figure. Row F1 counts only wholly right rows."),
    ("wrong", r"wrong(?= {2}|$)", "Items in which the field is not wholly right."),
    ("precision", "precision", "The share of given values that are right, or of rows that match."),
    ("recall", "recall", "The share of the gold's values that it got right, or of rows found."),
    ("exact", "exact", "Only what is wholly right counts."),
    ("partial", "partial", "A near miss earns part of the credit."),
    ("tp fp fn", "tp", "Values that are right; given but not in the gold; in the gold but missed."),
    ("grounded", "grounded", "The share of the output's values that stand in the document."),
    ("cited", "cited|source_valid", "The share of the places that it cites which hold the value."),
    ("gate", r"(?<!the )(?<!The )gate(?= |$)", "This field can stop a release by itself."),
    ("✗ fails", "✗ fails", "A clause fails on this field."),
    ("rare", "rare fields", "So few items have them that each one's score says little."),
    ("credit", "credit", "This field counts in the overall score."),
    ("noise", "noise", "This field is shown, but does not count."),
    (
        "95%",
        r"95%(?=:| interval| {2}|$)",
        "Where the score on more such documents is likely to be.",
    ),
    ("stratum", "[Ss]trat(um|a)", "The items that share a value of meta, such as one vendor's."),
    ("~", "~", f"Thin: fewer than {THIN_BELOW} items, so the score says little."),
    ("▸", "[▸▾](?= )", "A group of fields, with a table's own score or else its fields' mean."),
    ("provisional", "provisional", "Not all items have been run, or the outputs are outdated."),
    ("doubt", "[Dd]oubts?", "A reason why a SHIP might not mean what it says."),
    ("veto test", "Veto test", "Would the overall score notice a gate field that is always wrong?"),
    ("gain", "gain", "How much the field's score would rise with this cause mended."),
    ("A, B", "B against A|take as A", "The two that are compared: A is the old one, B the new."),
    ("broken", "broken", "Cells that are right in A and wrong in B. Fixed: the reverse."),
    ("weight", "weight", "How much a field counts in the overall score."),
    ("lens", "lens", "The metric that is shown as a field's score."),
    ("then", "by today’s rules", "The answer at that time, under the rules of that time."),
    ("agreement", "agreement", "The share of pages on which the judge and people say the same."),
    ("kappa", "kappa", "Agreement beyond chance: 1 is perfect, and 0 no better than guessing."),
    (
        "false pass",
        "false pass",
        "Of the pages that people reject, the share that the judge passes.",
    ),
    (
        "false fail",
        "false fail",
        "Of the pages that people accept, the share that the judge fails.",
    ),
    ("to review", "sent to review", "Items that a person must check, as their confidence is low."),
    ("to correct", "to correct", "The share of items that have an error."),
    ("pinned", "[Pp]inned", "Cells that someone marked as having to stay right."),
    ("check:", "check:", "A rule of yours, from [checks], that an output must keep by itself."),
    ("judge:", "judge:(?=[a-z])", "One of the questions that the judge answers about each page."),
    ("is_accurate", "is_accurate", "The verdict on a whole page: the judge's, or a person's."),
    ("text_block", "text_block", "How close the page's text is to the gold, letter by letter."),
    ("display_formula", "display_formula", "How close its formulas are to the gold."),
    ("reading_order", "reading_order", "How far its blocks come in the gold's order."),
    ("table_teds", "table_teds", "How close its tables are to the gold, in layout and content."),
    ("table_values", "table_values", "How many values stand in the right row and column."),
    ("numbers", "numbers(?= {2}| ✗|:)", "How many of the page's numbers are kept, and none added."),
    ("figure_rows", "figure_rows", "The share of the PDF's table lines that are kept as one row."),
    ("repetition", "repetition", "0 where the output repeats text far more than the page does."),
    ("G, O", "^(GO?|O)(?= )", "In the page's margin: the gold, or the output, is on this line."),
    ("≈", "≈", "The value was not found on the page, but the marked words resemble it."),
    ("differ", r"differ(?= {2})", "The share of items on which the pipelines are not all alike."),
    ("gives", r"gives(?= +parses)", "The share of items for which a pipeline gives a value."),
    ("parses", "parses", "The share of its values that read as the field's type."),
    ("on page", r"(?<=parses) +on page", "The share of its values that stand in the document."),
)


def terms_in(text: str) -> list[tuple[str, str]]:
    """Each with its meaning, in the order of reading."""
    places = {}
    for term, pattern, meaning in _TERMS:
        whole_word = rf"(?:(?<!\w)|(?=\W))(?:{pattern})(?:(?!\w)|(?<=\W))"
        if found := re.search(whole_word, text, re.MULTILINE):
            places[term, meaning] = found.start()
    return sorted(places, key=places.__getitem__)
