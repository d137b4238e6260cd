"""What a pipeline and the judge sent back for an item, as they sent it."""

from collections.abc import Iterator

from parseval_tui.jsonio import dumps
from parseval_tui.reports.wording import money_text, plural
from parseval_tui.tui.backend.cells import Reply
from parseval_tui.tui.drawing.block import Block, paragraphs
from parseval_tui.tui.drawing.text import plain, rule, wrapped


def reply_sections(reply: Reply) -> Iterator[tuple[str, str, str]]:
    """Each a title, a line of facts and a text."""
    if "parse" not in reply.calls:
        output = reply.output
        yield "Output", "", output if isinstance(output, str) else dumps(output, indent=2)
    for stage, call in reply.calls.items():
        facts = [call.returned_model or call.requested_model, plural(call.attempts, "attempt")]
        if call.latency_s is not None:
            facts.append(f"{call.latency_s:.2f} s")
        if call.requested_model:
            tokens = (
                "?" if n is None else f"{n:,}" for n in (call.input_tokens, call.output_tokens)
            )
            facts += ["{} tokens in, {} out".format(*tokens), f"cost {money_text(call.cost_usd)}"]
        facts += ["cached" * call.cached, call.error or ""]
        title = "The judge's reply" if stage == "judge" else "Reply"
        yield title, " · ".join(filter(None, facts)), call.text
        if call.raw:
            yield "As received" if call.requested_model else "Standard error", "", call.raw


def reply_blocks(reply: Reply, width: int) -> Iterator[Block]:
    for title, facts, text in reply_sections(reply):
        yield Block([rule(title, width), *(wrapped(plain(facts, "muted"), width) if facts else ())])
        yield from paragraphs(text or "(nothing)", width)
