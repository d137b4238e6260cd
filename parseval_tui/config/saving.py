"""An edited gates.toml onto the disk, in the encoding and with the line endings that it had."""

import difflib
import re
from collections import Counter
from contextlib import suppress

from parseval_tui.config.edit import Draft
from parseval_tui.errors import ConfigError
from parseval_tui.textio import decode, encoded_like, write_atomically

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def save(draft: Draft) -> None:
    """All or nothing, and only over the text that the draft was made from."""
    draft.config()
    try:
        data = draft.path.read_bytes()
        original = _as_drafted(draft, data)
        if draft.after != draft.before:
            write_atomically(draft.path, encoded_like(data, _with_endings(original, draft.after)))
    except UnicodeEncodeError as error:
        cause = f'its encoding has no "{error.object[error.start : error.end]}"'
        raise ConfigError(cause, "Save it as UTF-8 and try again.", draft.path) from None
    except OSError as error:
        remedy = "Check its permissions and the disk. It is as it was."
        raise ConfigError(f"cannot be saved: {error.strerror}", remedy, draft.path) from None


def _as_drafted(draft: Draft, data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        text = decode(data)
        if re.sub(r"\r\n?", "\n", text) == draft.before:
            return text
    remedy = "Nothing was saved. Look at the changes again, then save."
    raise ConfigError("has changed since these edits were made", remedy, draft.path)


def _with_endings(original: str, edited: str) -> str:
    """An untouched line keeps its own ending; the others get the file's usual one."""
    old, new = _LINE.findall(original), _LINE.findall(edited)
    endings = Counter(re.findall(r"\r\n|\r|\n", original))
    usual = max(endings, key=endings.__getitem__, default="\n")
    plain = [re.sub(r"\r\n?", "\n", line) for line in old]
    lines = [line.replace("\n", usual) for line in new]
    for at, to, size in difflib.SequenceMatcher(None, plain, new, False).get_matching_blocks():
        lines[to : to + size] = old[at : at + size]
    return "".join(lines)
