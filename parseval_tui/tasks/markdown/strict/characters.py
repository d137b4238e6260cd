"""One spelling for characters that read the same, and which spaces carry meaning."""

import re
import unicodedata

_RAISED = re.compile("[⁰¹²³⁴-⁾ⁿⁱ]+")
_LOWERED = re.compile("[₀-₎ₐ-ₜᵢⱼ]+")
_FRACTION = re.compile("[¼-¾⅐-⅞]")
_CIRCLED = re.compile("[①-⑳]")
# The bidirectional overrides stay: they reverse the digits that a reader sees.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u061c\u200b-\u200f\u202a-\u202c\u2060\u2066-\u2069"
    "\ufe0e\ufe0f\ufeff]"
)
_VARIANTS = {"-": "‐‑‒–—―−", "'": "‘’‚′ʼ", '"': "“”„", "/": "⁄∕", "·": "⋅∙", "*": "∗", "~": "∼〜"}
_SPELLING = {variant: plain for plain, variants in _VARIANTS.items() for variant in variants}
_SPELLING |= {"٫": ".", "٬": ",", "٪": "%", "∣": "|"}
_VARIANT = re.compile(f"[{''.join(_SPELLING)}]")
_ONE_SCRIPT = re.compile(r"([\^_])\{(\w)\}(?!\d)")
_LEADER = re.compile(r"\.(?: ?\.){3,}|_{4,}|-{4,}")

# Thai, Lao, Khmer, Chinese and Japanese put no spaces between words. `\w` lacks the vowel signs.
_LETTER = (
    r"(?:[^\W\d_\u0e00-\u0eff\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
    r"|[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0980-\u0dff])"
)
_IDLE_SPACE = re.compile(rf" (?!(?<={_LETTER} ){_LETTER}|(?<=\d )[.,]?\d|(?<=\d[.,] )\d)")


def fold(text: str) -> str:
    """NFKC, save that 10², 1½ and ①5 do not turn into other numbers. Lines are kept."""
    text = _INVISIBLE.sub("", text)
    if not text.isascii():
        if not unicodedata.is_normalized("NFKC", text):
            text = _RAISED.sub(r"^{\g<0>}", _LOWERED.sub(r"_{\g<0>}", text))
            text = _CIRCLED.sub(r"(\g<0>)", _FRACTION.sub(r" \g<0> ", text))
            text = unicodedata.normalize("NFKC", text)
        text = _VARIANT.sub(lambda variant: _SPELLING[variant[0]], text)
    text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
    if "{" in text:
        text = _ONE_SCRIPT.sub(r"\1\2", text)
    if ".." in text or ". ." in text or "____" in text or "----" in text:
        text = _LEADER.sub(lambda leader: leader[0][0] * 4, text)
    return text


def squeeze(text: str) -> str:
    """Folded text with only the spaces that part two words or two numbers."""
    return _IDLE_SPACE.sub("", text.replace("\n", " "))
