"""The words and digits for scores, clauses and decisions, the same in every report and screen."""

# All that is imported here is for other packages to use.
# mypy: implicit-reexport
# ruff: noqa: F401

from parseval_tui.gate.phrases import plural, some_of
from parseval_tui.wording.clauses import (
    HOLDS_SYMBOLS,
    check_remark,
    check_symbol,
    clause_subject,
    clause_text,
    failing_first,
    found_text,
    listed_strata,
    needs_text,
    subject_text,
    value_text,
)
from parseval_tui.wording.decisions import (
    ANSWER_SYMBOLS,
    ANSWERS,
    WOULD,
    Cause,
    answer_text,
    board_notes,
    commonest_causes,
    counts_line,
    decision_line,
    decision_summary,
    doubt_text,
    headline_name,
    is_audited,
    sample_text,
    score_title,
    unresolved_count,
    unscored_text,
    veto_remark,
    veto_text,
    waiting_text,
    warnings,
    worst_fields,
)
from parseval_tui.wording.figures import (
    THIN,
    THIN_LEGEND,
    corrected_text,
    cost_rows,
    cost_text,
    count_text,
    delta_interval_text,
    delta_text,
    duration_text,
    interval_text,
    money_text,
    part_text,
    saved_text,
    score_text,
    seconds_text,
    share_text,
    size_text,
    time_text,
    version_rows,
    versions_text,
    whole_percent,
)
from parseval_tui.wording.layout import (
    NOTHING,
    aligned,
    around_difference,
    brief,
    paragraphs,
)
