"""When two single values are the same, type by type."""

import pytest

from tests.tasks.fields.scored import Raw, Scored, one, verdict

SAME = {
    "text": [
        ("Acme  Ltd\n", " Acme\u00a0Ltd"),
        ("oﬃce", "office"),
        ("Ａ１", "A1"),
        ("Cafe\u0301", "Café"),
        ("m²", "m2"),
        ("Nan", "Nan"),
        ("7", 7),
    ],
    "id": [(" AB-012 ", "AB-012"), (7, "7")],
    "number": [
        *((12.5, same) for same in ("12.5", "12.50", "1.25e1", "12,5", "+12.5", "１２.５", "١٢٫٥")),
        *((1234.5, same) for same in ("1,234.50", "1.234,50", "1 234,50", "1\u202f234,5")),
        (1234.5, "1'234.50"),
        ("12,34,567.50", 1234567.5),
        ("1,234,567", "1.234.567"),
        *(("-5", same) for same in ("(5)", "−5", -5, "5-")),
        ("0,123", 0.123),
        ("1,234E3", 1234),
        ("١٬٢٣٤٫٥", 1234.5),
        ("\u061c-\u202a5\u202c", -5),
        ("1.234", 1.234),
        (1.234, "1.234"),
        ("1,234", "1,234"),
        ("1,234", " 1,234"),
        (0, "-0.0"),
        ("n/a  yet", "n/a yet"),
    ],
    "money": [
        *(("€5", same) for same in ("5 EUR", "EUR 5.00", "5,00 €", "5eur", 5, "5", "€5,-")),
        ("$5", "5 USD"),
        ("$5", "US$5"),
        *(("-$5", same) for same in ("($5)", "$-5", "(5) USD", "$(5.00)", "−5")),
        ("$1,234.50", "1.234,50 USD"),
        ("$.50", "0.5"),
        ("USD.50", "0.5"),
        ("Rs.50", "50 INR"),
        ("RM 8.20", "8.2"),
        ("5 KES", "KES 5"),
    ],
    "date": [
        *(
            ("2024-04-03", same)
            for same in (
                *("3 April 2024", "April 3rd, 2024", "03-APR-24", "Wed, 3 Apr 2024", "2024/4/3"),
                *("20240403", "2024-04-03T10:00:00Z", "2024年4月3日", "3 avril 2024"),
                "3 de abril de 2024",
                "Mittwoch, den 3. April 2024",
                "mercredi 3 avril 2024",
                *("3 квітня 2024 р.", "2024年4月3日（水）", "2024年4月3日星期三"),
            )
        ),
        ("25/12/18", "2018-12-25"),
        *(("2018-12-25", same) for same in ("25.12.2018 г.", "25.12.2018r.")),
        ("12/25/2018", "25.12.2018"),
        ("3/4/24", "03/04/2024"),
        ("04/04/2024", "4 April 2024"),
        ("on receipt", "on receipt"),
    ],
    "bool": [
        *((True, same) for same in ("true", "YES", "1", 1, " True ")),
        *((False, same) for same in ("False", "no", "0", 0)),
    ],
}

DIFFERENT = {
    "text": [
        ("Acme", "ACME"),
        ("Acme Ltd", "Acme Ltd."),
        ("Acme Ltd", "AcmeLtd"),
        ("10²", "102"),
        ("10⁻³", "10−3"),
        ("1½", "11⁄2"),
        ("12.5", "12.50"),
    ],
    "id": [("001", "1"), ("001", 1), ("AB-012", "AB012"), ("A B", "A  B"), ("ab", "AB")],
    "number": [
        ("1.234,50", 1.2345),
        ("12,50", 1250),
        *((5, other) for other in ("5M", "5%", "5 kg", "−5", "(5)", "5-6", "€5", "(-5)", "--5")),
        (1, True),
        ("1e3", 13),
        ("1,234E3", 1234000),
        ("١٫٢٥٠", 1250),
        ("10²", 102),
        ("1 2", 12),
        ("1,23,4", 1234),
        ("1,234", "1.234"),
        ("1.234", 5),
        ("0.1", "0.10000000000000000000000000000000001"),
        (10**40, 10**40 + 1),
        *((each, each) for each in ("NaN", "inf", "-Infinity", float("nan"), float("inf"))),
    ],
    "money": [
        *(("€5", other) for other in ("$5", "5 USD", "£5", "€5M", "-€5", "5 EUR USD", "€5.01")),
        ("C$5", "5 USD"),
        ("$.50", "$50"),
        ("KWD ١٫٢٥٠", 1250),
        ("$٫٥", 5),
        ("€.5", 5),
        *((5, other) for other in ("5k", "5 kgs", "5 cup", "5 CR", "about 5", "$5-$10")),
        ("NaN", "NaN"),
    ],
    "date": [
        ("April 2024", "2024-04-01"),
        ("2024-04", "2024-04-01"),
        ("3 April", "2024-04-03"),
        ("13-14 April", "2014-04-13"),
        ("24-04-03", "2024-04-03"),
        ("03/04/2024", "04/03/2024"),
        ("2024-04-03", "2024-03-04"),
        ("31/02/2024", "2024-03-02"),
        ("2024-04-03", "2024-04-03 to 2024-04-05"),
        ("2024-04-03", "before 3 April 2024"),
        ("2024-04-03", "before, 3 April 2024"),
    ],
    "bool": [(True, False), (True, "no"), (True, 2), (False, "maybe")],
}


def cases(table):
    return [(kind, *pair) for kind, pairs in table.items() for pair in pairs]


@pytest.mark.parametrize(("kind", "gold", "output"), cases(SAME))
def test_spellings_of_one_value_are_equal(kind, gold, output):
    assert one(gold, output, f'type = "{kind}"').counts("x") == (1, 0, 0)
    assert one([gold], [output], f'entries = "{kind}"\norder = "set"').counts("x") == (1, 0, 0)


@pytest.mark.parametrize(("kind", "gold", "output"), cases(DIFFERENT))
def test_different_values_are_wrong_either_way_round(kind, gold, output):
    for pair in ((gold, output), (output, gold)):
        assert verdict(*pair, f'type = "{kind}"') == "wrong"
        rule = f'[fields."x.v"]\ntype = "{kind}"'
        in_rows = Scored(tuple({"x": [{"v": value}]} for value in pair), toml=rule)
        assert in_rows.counts("x") == (0, 1, 1)


@pytest.mark.parametrize(
    ("gold", "output", "counts"),
    [
        ("a", "a", (1, 0, 0)),
        ("a", "b", (0, 1, 1)),
        *(("a", absent, (0, 0, 1)) for absent in (None, "", " \n", [], {}, "n/a")),
        *((absent, "a", (0, 1, 0)) for absent in (None, "", [], {}, " N/A ")),
        (False, None, (0, 0, 1)),
        (None, 0, (0, 1, 0)),
    ],
)
def test_the_counts_of_a_cell(gold, output, counts):
    assert one(gold, output, dataset='null_values = ["N/A"]').counts("x") == counts


@pytest.mark.parametrize("absent", [None, "", " ", [], {}, "N/A", float("nan"), -1])
def test_absent_on_both_sides_is_no_evidence(absent):
    scored = one(absent, absent, dataset='null_values = ["N/A", "NaN", "-1"]')
    assert (scored.n("x"), scored.cell("x").score) == (0, None)
    assert {scored.metrics("x")[name] for name in ("precision", "recall", "f1", "exact")} == {None}


def test_a_fields_spellings_of_absence_replace_the_datasets():
    assert one("NA", "NA", "null_values = []", 'null_values = ["NA"]').counts("x") == (1, 0, 0)


def test_an_undeclared_value_follows_the_json_type_of_its_own_gold():
    pairs = [(12.5, "12.50"), ("12.5", "12.50"), (True, "yes"), ("true", "yes")]
    scored = Scored(*(({"x": gold}, {"x": output}) for gold, output in pairs))
    assert [scored.cell("x", n).verdict for n in range(4)] == ["right", "wrong", "right", "wrong"]


@pytest.mark.parametrize(
    ("rule", "gold", "output", "expected"),
    [
        ("ignore_case = true", "Straße", "STRASSE", "right"),
        ('type = "id"\nignore_case = true', "ab-1", "AB-1", "right"),
        ("ignore_punctuation = true", "Acme, Inc.", "Acme Inc", "right"),
        ("ignore_punctuation = true", "Acme Inc", "ACME Inc", "wrong"),
        ("ignore_punctuation = true", "1.5 kg", "15 kg", "wrong"),
        ("ignore_punctuation = true", "at -5", "at 5", "wrong"),
        ("ignore_punctuation = true", "low,-5", "low,5", "wrong"),
        ("ignore_punctuation = true", "5%", "5", "wrong"),
        ("ignore_punctuation = true", "?", "!", "wrong"),
        ("ignore_spacing = true", "No. 2 , Jalan Sagu", "No.2,JalanSagu", "right"),
        ("ignore_spacing = true", "5 kg", "5kg", "right"),
        ("ignore_spacing = true", "Lot 1 2", "Lot 12", "wrong"),
        ("ignore_spacing = true", "1, 5", "1,5", "wrong"),
        ("ignore_spacing = true", "1 , 5", "1, 5", "right"),
        ("ignore_spacing = true", "1 .5", "1.5", "wrong"),
        ("ignore_spacing = true\nignore_punctuation = true", "1 . 5", "15", "wrong"),
        ('type = "id"\nignore_spacing = true', "AB 12", "AB12", "right"),
        ('type = "id"\nignore_spacing = true', "AB 1 2", "AB12", "wrong"),
        ('type = "id"\nignore_punctuation = true', "AB-012", "AB 0.12", "right"),
        ('type = "number"\nignore_punctuation = true', "inf.", "inf", "wrong"),
        ('type = "id"\nignore_punctuation = true', "A+", "A", "wrong"),
        ('aliases = [["US", "USA"], ["UK", "GB"]]', "USA", "US", "right"),
        ('aliases = [["US", "USA"], ["UK", "GB"]]', "USA", "GB", "wrong"),
        ('aliases = { US = ["USA", "America"] }', "America", "USA", "right"),
        ('aliases = [["US", "USA"]]\nignore_case = true', "us", "Usa", "right"),
        ('type = "money"\naliases = [["0", "free"]]', "€0.00", "free", "right"),
        ('type = "bool"\naliases = [["true", "ja"]]', True, "ja", "right"),
        ('aliases = [["1,234", "5"]]', 5, 1234, "ambiguous"),
        ("tolerance = 0.01", 0.3, 0.31, "right"),
        ("tolerance = 0.01", 0.3, "0.29", "right"),
        ("tolerance = 0.01", 0.3, 0.3101, "wrong"),
        ("tolerance = 1", 1, float("nan"), "wrong"),
        ("tolerance = 1", 1, float("inf"), "wrong"),
        ('type = "money"\ntolerance = 1', "€5", "$5", "wrong"),
        ('type = "money"\ncurrency = "required"', "€5", "5", "wrong"),
        ('type = "money"\ncurrency = "required"', 5, "€5", "wrong"),
        ('type = "money"\ncurrency = "required"', "€5", "5 EUR", "right"),
    ],
)
def test_a_rule_loosens_or_tightens_only_what_it_names(rule, gold, output, expected):
    assert verdict(gold, output, rule) == expected


@pytest.mark.parametrize(
    ("kind", "gold", "output", "american", "german"),
    [
        ("number", 1234, "1,234", "right", "wrong"),
        ("number", 1234, "1.234", "wrong", "right"),
        ("number", 1.234, "1,234", "wrong", "right"),
        ("money", "1234 EUR", "€1.234", "wrong", "right"),
        ("date", "2024-04-03", "03/04/2024", "wrong", "right"),
        ("date", "2024-03-04", "03/04/2024", "right", "wrong"),
    ],
)
def test_what_reads_two_ways_is_open_until_a_locale_is_set(kind, gold, output, american, german):
    rule = f'type = "{kind}"'
    unsettled = one(gold, output, rule)
    assert unsettled.cell("x").verdict == "ambiguous"
    assert (unsettled.counts("x"), unsettled.counts("x", "best")) == ((0, 1, 1), (1, 0, 0))
    assert verdict(gold, output, rule, 'locale = "en_US"') == american
    assert verdict(gold, output, rule, 'locale = "de-DE"') == german
    assert verdict(gold, output, f'{rule}\nlocale = "de"', 'locale = "en_US"') == german


@pytest.mark.parametrize("locale", ["en_US", "de_DE"])
@pytest.mark.parametrize(
    ("kind", "gold", "output"),
    [
        ("number", 1.234, "1.2340"),
        ("number", "12,50", "12.5"),
        ("number", "1.234,50", "1,234.50"),
        ("date", "2024-04-03", "3 April 2024"),
        ("date", "25/12/2018", "12/25/2018"),
    ],
)
def test_a_locale_leaves_alone_what_reads_one_way(locale, kind, gold, output):
    assert verdict(gold, output, f'type = "{kind}"', f'locale = "{locale}"') == "right"


@pytest.mark.parametrize(
    ("locale", "october", "november"),
    [
        (None, "ambiguous", "ambiguous"),
        ("hr", "right", "wrong"),
        ("pl", "wrong", "right"),
        ("en_US", "wrong", "wrong"),
    ],
)
def test_only_its_language_settles_a_name_that_two_months_have(locale, october, november):
    rule = 'type = "date"' + (f'\nlocale = "{locale}"' if locale else "")
    found = [verdict(f"2024-{month}-03", "3 listopada 2024", rule) for month in (10, 11)]
    assert found == [october, november]


@pytest.mark.parametrize("tolerance", ["", "tolerance = 0.1"])
def test_a_number_with_a_stray_mark_finds_its_partner_in_a_set(tolerance):
    rule = f'entries = "number"\norder = "set"\nignore_punctuation = true\n{tolerance}'
    assert one(["5", "7*"], ["7", "5*"], rule).counts("x") == (2, 0, 0)


def test_each_item_may_have_its_own_locale():
    scored = Scored(
        *[({"x": 1234}, {"x": "1.234"})] * 3,
        dataset='locale_key = "lang"\nlocale = "en_US"',
        meta=[{"lang": "de"}, {"lang": "en_GB"}, {}],
    )
    assert [scored.cell("x", n).verdict for n in range(3)] == ["right", "wrong", "wrong"]


def test_raw_and_normalised_values_are_both_kept():
    cell = one("1.234,50 €", "EUR 1234.5", 'type = "money"').cell("x")
    assert (cell.gold, cell.output) == ("1.234,50 €", "EUR 1234.5")
    assert cell.gold_normalised == cell.output_normalised == "1234.5 EUR"


@pytest.mark.parametrize(
    ("gold", "output", "similarity"),
    [
        ("red oak desk", "red oak", 0.8),
        ("red oak", "red elm", 0.5),
        ("red oak desk", "red elm lamp", 0),
        ("red oak", "OAK RED", 0.9),
        ("very very red", "very red", 0.8),
        ("北京市", "北京", 0.8),
        ("INV-1001", "INV-1002", 0),
        ("keep at 5 degrees", "keep at -5 degrees", 0),
        ("keep at 5 degrees", "keep at −5 degrees", 0),
        ("add 1.5 cups now", "add 5.1 cups now", 0),
        ("add 2 cups now", "add cups now", 0),
        ("Do not cut the cable", "Do cut the cable", 0),
        ("Don’t cut the cable", "Cut the cable", 0),
        ("Never cut the cable", "Cut the cable", 0),
        ("Do not cut the cable", "Do not cut cable", 8 / 9),
        ("No. 5 Main Street", "5 Main Street", 6 / 7),
    ],
)
def test_similarity_is_the_f1_of_words_unless_the_meaning_differs(gold, output, similarity):
    strict, partial = one(gold, output), one(gold, output, 'match = "partial"')
    assert strict.metrics("x")["partial"] == pytest.approx(similarity)
    assert strict.counts("x") == (0, 1, 1)
    assert partial.counts("x") == pytest.approx((similarity, 1 - similarity, 1 - similarity))
    assert partial.metrics("x")["exact"] == 0


def test_the_threshold_is_inclusive():
    at, above = (one("red oak desk", "red oak", f"threshold = {line}") for line in (0.8, 0.81))
    assert (at.metrics("x")["partial"], above.metrics("x")["partial"]) == (0.8, 0)


@pytest.mark.parametrize("kind", ["id", "number", "money", "date", "bool"])
def test_only_text_earns_part_credit(kind):
    scored = one("red oak desk", "red oak", f'type = "{kind}"\nmatch = "partial"')
    assert scored.counts("x") == (0, 1, 1)


@pytest.mark.parametrize("number", ["1e999999999", "1e-999999999", "9" * 4000, '"1e9999999999"'])
@pytest.mark.parametrize("rule", ["", "tolerance = 0.5", 'type = "money"', 'type = "text"'])
def test_huge_numbers_are_compared_like_any_other(number, rule):
    def record(value):
        return Raw(f'{{"x": {value}, "rows": [{{"x": {value}}}]}}')

    toml = f'[fields.x]\n{rule}\n[fields."rows.x"]\n{rule}'
    scored = Scored((record(number), record(number)), (record(7), record(number)), toml=toml)
    assert scored.counts("x") == scored.counts("rows") == (1, 1, 1)
    assert all(cell.reason for cell in scored.cells(1))


@pytest.mark.parametrize("unit", ["1", "1,", " .", "(", "_", "a'", "²", "क", "-", "$"])
def test_very_long_values_are_merely_wrong(unit):
    for kind in ("text", "money", "date"):
        rule = f'type = "{kind}"\nignore_punctuation = true'
        assert one("x 5", f"{unit * 10_000}!", rule).counts("x") == (0, 1, 1)


@pytest.mark.parametrize("kind", ["number", "money"])
@pytest.mark.parametrize(
    ("text", "number", "expected"),
    [
        ("60.000", "60.0", "ambiguous"),
        ("60.000", "60", "ambiguous"),
        ("60.000", "60000", "ambiguous"),
        ("-1.250", "-1.25", "ambiguous"),
        ("1.234", "1.2340", "ambiguous"),
        ("60.000", "60.000", "right"),
        ("−1.234", "-1.234", "right"),
        ("60.00", "60", "right"),
        ("0.250", "0.25", "right"),
    ],
)
def test_a_text_with_two_readings_equals_only_a_number_with_its_digits(
    kind, text, number, expected
):
    quoted, bare = {"x": text}, Raw(f'{{"x": {number}}}')
    scored = Scored((quoted, bare), (bare, quoted), toml=f'[fields.x]\ntype = "{kind}"')
    assert [scored.cell("x", item).verdict for item in (0, 1)] == [expected, expected]


def test_a_tolerance_does_not_settle_a_text_with_two_readings():
    assert verdict("1.234", 1.235, 'type = "number"\ntolerance = 0.01') == "ambiguous"
