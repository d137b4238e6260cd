"""A provider on loopback that speaks several wire formats and injects faults."""

import asyncio
import json
import threading
import time
from dataclasses import dataclass, field

from aiohttp import web

ACCURATE = '{"reason": "it matches", "is_accurate": true}'
MODELS = {
    "openai": "openai/gpt-4o-mini",
    "anthropic": "anthropic/claude-sonnet-4-5",
    "gemini": "gemini/gemini-2.5-flash",
}
_PATHS = {"openai": "/v1", "anthropic": "", "gemini": "/v1beta"}
_WIRES = {
    "completions": "openai",
    "messages": "anthropic",
    "generateContent": "gemini",
    "api/chat": "ollama",
    "api/generate": "ollama",
    "converse": "bedrock",
}


@dataclass
class Seen:
    wire: str
    key: str
    body: str
    time: float

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Text:
    """A reply with status 200. `text` None leaves the content out."""

    text: str | None
    cut_off: bool = False
    usage: bool = True
    delay_s: float = 0
    finish: str | None = None
    """The provider's own word for why it ended."""
    as_tool: bool = False
    """Anthropic's form of a reply to a schema that came as a tool."""


@dataclass
class Error:
    status: int
    message: str = "something broke"
    headers: dict = field(default_factory=dict)
    more: dict = field(default_factory=dict)
    """Other keys of the error's body."""


HANG, DROP, HTML = "hang", "drop", "html"


class Provider:
    """`script` is played first, a step a request; after it, `answer(seen)` decides."""

    def __init__(self, answer=lambda seen: ACCURATE, keep=True):
        self.answer = answer
        self.script = []
        self.seen = []
        self._keep = keep
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def settings(self, wire="openai", **more):
        address = f"http://127.0.0.1:{self.port}{_PATHS[wire]}"
        return {"model": MODELS[wire], "api_base": address, "api_key_env": ["KEY_A"], **more}

    async def _start(self):
        app = web.Application(client_max_size=1 << 26)
        app.router.add_post("/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.port = self._runner.addresses[0][1]

    async def _handle(self, request):
        wire = next((wire for end, wire in _WIRES.items() if request.path.endswith(end)), None)
        if wire is None:
            raise web.HTTPNotFound
        names = ("authorization", "x-api-key", "x-goog-api-key")
        key = next((request.headers[n] for n in names if n in request.headers), "")
        key = key.removeprefix("Bearer ") or request.query.get("key", "")
        seen = Seen(wire, key, await request.text(), time.monotonic())
        if self._keep:
            self.seen.append(seen)
        step = self.script.pop(0) if self.script else self.answer(seen)
        if step == HANG:
            await asyncio.sleep(3600)
        if step == DROP:
            request.transport.abort()
            return web.Response()
        if step == HTML:
            return web.Response(text="<html>Just a moment</html>", content_type="text/html")
        if isinstance(step, Error):
            error = {"message": step.message, "type": "error", "code": step.status, **step.more}
            return web.json_response({"error": error}, status=step.status, headers=step.headers)
        step = step if isinstance(step, Text) else Text(step)
        await asyncio.sleep(step.delay_s)
        return web.json_response(_BODIES[wire](step))


def _openai(step):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": step.text},
        "finish_reason": step.finish or ("length" if step.cut_off else "stop"),
    }
    usage = {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "served-model",
        "choices": [] if step.text is None else [choice],
        **({"usage": usage} if step.usage else {}),
    }


def _anthropic(step):
    block = {"type": "text", "text": step.text}
    if step.as_tool:
        block = {"type": "tool_use", "id": "1", "name": "json_tool_call"}
        block["input"] = json.loads(step.text)
    return {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": "served-model",
        "content": [] if step.text is None else [block],
        "stop_reason": "max_tokens" if step.cut_off else "end_turn",
        "usage": {"input_tokens": 1000, "output_tokens": 50} if step.usage else {},
    }


def _gemini(step):
    candidate = {
        "content": {"role": "model", "parts": [{"text": step.text}]},
        "finishReason": step.finish or ("MAX_TOKENS" if step.cut_off else "STOP"),
    }
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 50, "totalTokenCount": 1050}
    return {
        "candidates": [] if step.text is None else [candidate],
        "modelVersion": "served-model",
        "usageMetadata": usage if step.usage else {},
    }


def _ollama(step):
    ending = {"done": True, "done_reason": "length" if step.cut_off else "stop"}
    return {
        "model": "served-model",
        "response": step.text,
        "message": {"role": "assistant", "content": step.text},
        "prompt_eval_count": 1000,
        "eval_count": 50,
        **({"done": False} if step.finish == "not done" else ending),
    }


_BODIES = {"openai": _openai, "anthropic": _anthropic, "gemini": _gemini, "ollama": _ollama}
