import codecs
import os
import tomllib

import pytest

from parseval_tui.config.edit import ClauseEdit, FieldEdit, NewClause, draft_of, save
from parseval_tui.config.load import load_config
from parseval_tui.errors import ConfigError

TEXT = """\
# Déjà vu
[dataset]
path = "gold.jsonl"

[fields.total]
tier = "gate"  # it matters

# ---- The gate

[[gate.require]]
min = 0.90   # the headline

# Scans
[[gate.require]]
min = 0.8
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "gates.toml"
    path.write_bytes(TEXT.encode())
    return path


def drafted(path, *edits):
    return draft_of(load_config(path), edits)


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (FieldEdit("total", "tier", "noise"), '"gate"  #', '"noise"  #'),
        (FieldEdit("total", "weight", 3), "matters\n", "matters\nweight = 3\n"),
        (FieldEdit("total", "tier", None), 'tier = "gate"  # it matters\n', ""),
        (FieldEdit("a.b", "weight", 2), "matters\n", 'matters\n\n[fields."a.b"]\nweight = 2\n'),
        (ClauseEdit(0, "min", 0.95), "0.90 ", "0.95 "),
        (ClauseEdit(0, "max", 0.99), "headline\n", "headline\nmax = 0.99\n"),
        (
            NewClause("total", "exact", 0.98),
            "0.8\n",
            '0.8\n\n[[gate.require]]\nfield = "total"\nmetric = "exact"\nmin = 0.98\n',
        ),
    ],
)
def test_an_edit_changes_its_own_lines_and_leaves_comments_with_their_tables(path, edit, old, new):
    save(drafted(path, edit))
    assert path.read_bytes().decode() == TEXT.replace(old, new)


def test_nothing_is_written_before_saving_and_the_diff_shows_what_will_be(path):
    diff = drafted(path, ClauseEdit(1, "min", 0.5), ClauseEdit(1, "min", 0.7)).diff
    assert [line for line in diff[2:] if line[0] in "+-"] == ["-min = 0.8", "+min = 0.7"]
    assert path.read_bytes() == TEXT.encode()


def test_setting_a_key_to_what_it_is_changes_nothing(path):
    assert drafted(path, ClauseEdit(0, "min", 0.9), FieldEdit("other", "tier", None)).diff == ()


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (b"", "cp1252"),
    ],
)
def test_encoding_and_line_endings_are_kept(path, mark, encoding, ending):
    path.write_bytes(mark + TEXT.replace("\n", ending).encode(encoding))
    save(drafted(path, FieldEdit("total", "weight", 3)))
    wanted = TEXT.replace("matters\n", "matters\nweight = 3\n").replace("\n", ending)
    assert path.read_bytes() == mark + wanted.encode(encoding)


def test_mixed_line_endings_stay_mixed(path):
    mixed = TEXT.replace("\n", "\r\n", 2).encode()
    path.write_bytes(mixed)
    save(drafted(path, ClauseEdit(1, "min", 0.7)))
    assert path.read_bytes() == mixed.replace(b"0.8", b"0.7")


@pytest.mark.parametrize(
    "layout",
    [
        '[fields.a.b]\ntype = "id"',
        '[fields."a.b"]\ntype = "id"',
        '[fields]\n"a.b" = { type = "id" }',
        '[fields]\na.b.type = "id"\na.b.weight = 2',
        'fields = { a = { b = { type = "id" } } }',
        '[fields.a]\nweight = 2\n[gate]\n[fields.a.b]\ntype = "id"',
    ],
)
def test_a_field_is_edited_however_its_table_is_written(path, layout):
    path.write_text(f'dataset = {{ path = "gold.jsonl" }}\n{layout}')
    edits = FieldEdit("a.b", "tier", "gate"), FieldEdit("new", "tier", "noise")
    fields = drafted(path, *edits, FieldEdit("a", "match", "partial")).config().fields
    assert (fields["a.b"].tier, fields["a.b"].type) == ("gate", "id")
    assert (fields["new"].tier, fields["a"].match) == ("noise", "partial")


def test_clauses_in_an_inline_array_can_be_edited_and_added(path):
    path.write_text('[dataset]\npath = "g"\n[gate]\nrequire = [{ min = 0.5 }]\n')
    draft = drafted(path, ClauseEdit(0, "min", 0.6), NewClause("a", "exact", 1.0))
    added = {"field": "a", "metric": "exact", "min": 1.0}
    assert tomllib.loads(draft.after)["gate"]["require"] == [{"min": 0.6}, added]


def test_saving_refuses_when_the_file_changed_meanwhile(path):
    draft = drafted(path, ClauseEdit(0, "min", 0.5))
    path.write_bytes(theirs := TEXT.encode() + b"# a colleague\n")
    with pytest.raises(ConfigError, match="has changed"):
        save(draft)
    assert path.read_bytes() == theirs


@pytest.mark.parametrize("edit", [FieldEdit("total", "weight", -1), ClauseEdit(2, "min", 0.5)])
def test_an_edit_that_would_not_load_is_not_saved(path, edit):
    with pytest.raises(ConfigError):
        save(drafted(path, edit))
    assert path.read_bytes() == TEXT.encode()


@pytest.mark.parametrize("value", [2, None])
def test_an_edit_spares_a_column_that_is_named_like_its_key(path, value):
    path.write_bytes(f'{TEXT}[fields.items.weight]\ntier = "gate"\n'.encode())
    with pytest.raises(ConfigError, match=r'would replace the field "items\.weight"'):
        drafted(path, FieldEdit("items", "weight", value))
    path.write_bytes(f'{TEXT}[fields."items.weight"]\ntier = "gate"\n'.encode())
    assert drafted(path, FieldEdit("items", "weight", value)).config().fields["items.weight"].given


def test_a_failed_write_leaves_the_file_whole_and_nothing_beside_it(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ConfigError, match="No space"):
        save(drafted(path, ClauseEdit(0, "min", 0.5)))
    assert path.read_bytes() == TEXT.encode()
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_link_stays_a_link_and_the_mode_is_kept(path):
    path.chmod(0o664)
    (link := path.with_name("link.toml")).symlink_to(path)
    save(drafted(link, ClauseEdit(1, "min", 0.7)))
    assert link.is_symlink()
    assert b"0.7" in path.read_bytes()
    assert path.stat().st_mode & 0o777 == 0o664
