import shlex
import tempfile
from pathlib import Path

from parseval_tui.tui.preview.opening import fetch_command, save_page


def test_saved_page_has_a_plain_name_in_a_private_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    path = save_page(b"png", Path("-$(date) 'x'.pdf"), 3)
    assert (path.name, path.read_bytes()) == ("date-x-page-3.png", b"png")
    assert path.parent.stat().st_mode & 0o077 == 0


def test_command_is_quoted_for_both_shells():
    command = fetch_command(Path("/tmp/a b;/x.png"), {"SSH_CONNECTION": "::1 50000 ::1 22"})
    program, remote, _ = shlex.split(command)
    assert program == "scp"
    assert shlex.split(remote.partition("@[::1]:")[2]) == ["/tmp/a b;/x.png"]


def test_no_command_without_ssh():
    assert fetch_command(Path("/tmp/x.png"), {}) is None
