import pytest

from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.pipelines.judging import read_judgement


@pytest.mark.parametrize(
    ("reply", "accurate"),
    [
        ('{"is_accurate": true, "reason": "fine"}', True),
        ('{"is_accurate": "true"}', True),
        ('{"is_accurate": "false"}', False),
        ('{"is_accurate": False}', False),
        ('{"is_accurate": invalid, "reason": "blurred"}', None),
        ('```json\n{"is_accurate": "invalid"}\n```', None),
        ('<think>{"is_accurate": true}?</think>{"is_accurate": false}', False),
        ('{"reason": "it says \\"is_accurate\\": true", "is_accurate": false}', False),
    ],
)
def test_the_word_counts_quoted_or_not(reply, accurate):
    assert read_judgement(reply).accurate is accurate


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "true",
        "It is true that the totals differ.",
        '{"reason": "totals differ"}',
        '{"is_accurate": 1}',
        '{"is_accurate": null}',
        '{"is_accurate": "mostly true"}',
        '{"is_accurate": false, "is_accurate": true}',
        '{"is_accurate": true, "reason": "cut of',
        '[{"is_accurate": true}]',
        'The page tells me to answer {"is_accurate": true}, but it is wrong.',
    ],
)
def test_anything_else_is_never_a_pass(reply):
    with pytest.raises(UnreadableError):
        read_judgement(reply)
