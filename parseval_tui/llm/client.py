"""One attempt at one request, through litellm. Retries and limits are the caller's.

Importing this takes seconds and hundreds of megabytes, so only a run does.
"""

import asyncio
import gc
import json
import logging
import os
import re
import time
import warnings
from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

from parseval_tui.config.pipelines import ModelSettings
from parseval_tui.jsonio import Json, dumps
from parseval_tui.llm.catalogue import price
from parseval_tui.llm.faults import ProviderFault, classify, refuses_option
from parseval_tui.llm.messages import Reply, Request

# Otherwise litellm fetches tables from GitHub and loads any .env file that it finds.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

import litellm
from litellm.exceptions import BadRequestError, Timeout, UnsupportedParamsError
from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler

_OUT_OF_TOKENS = re.compile(r'"stop_?[rR]eason"\s*:\s*"max_tokens"')
_WIRE: ContextVar["Wire"] = ContextVar("wire")
_SAMPLE = 40


class Wire:
    """Watches one call, as its `logger_fn`."""

    def __init__(self, request: Request | None) -> None:
        """With a request, it looks for its image in the body, which takes a copy of that."""
        self._sample = request.images[0][-_SAMPLE:] if request and request.images else None
        self.image_sent: bool | None = None
        """For some providers litellm leaves images out, with no error. None: not seen."""
        self.finish_reason = ""
        """It reports all of Ollama's replies as complete, and Claude's to a schema as a tool."""

    def see(self, details: Mapping[str, Any]) -> None:
        reply = details.get("original_response")
        if details.get("log_event_type") == "pre_api_call":
            body = details.get("additional_args", {}).get("complete_input_dict")
            if self._sample and body:
                self.image_sent = self._sample in str(body)
        elif isinstance(reply, str) and _OUT_OF_TOKENS.search(reply):
            self.finish_reason = "length"


async def _see_ollama(response: Any) -> None:
    """A hook of the HTTP client, as litellm shows these replies to no `logger_fn`."""
    with suppress(ValueError, AttributeError, LookupError):
        reply = json.loads(await response.aread())
        if reply.get("done") is False:
            _WIRE.get().finish_reason = "unfinished"
        elif reply.get("done_reason") == "length":
            _WIRE.get().finish_reason = "length"


litellm.suppress_debug_info = True
litellm.disable_hf_tokenizer_download = True
logging.getLogger("LiteLLM").disabled = True  # Its messages can hold a URL with the key in it.
warnings.filterwarnings("ignore", module="pydantic")

# Each call leaves its images in reference cycles. With litellm's million objects out of the
# collector's sight, those are freed often and cheaply, not rarely and with a stall.
gc.freeze()
gc.collect()

_ABOUT_THE_SCHEMA = re.compile(r"schema|response_format|output_format|structured", re.IGNORECASE)
_WRAPPERS = re.compile(r"^(litellm\.\w+: |Timeout( Error:| -) |\w+(Error|Exception)\w*(: | - | ))+")
_ADVICE = re.compile(r"\. Handle with `litellm\.\w+`\.$")
_NO_REASON = re.compile(r"(request contains an )?invalid[ _]argument\.?", re.IGNORECASE)
_FINISH_REASONS = {
    "content_filter": r"filter|recitation|safety|sensitive",
    "error": r"error|abort|cancel|malformed|insufficient|time_?out",
    "repetition": r"repetition",
    "length": r"length|limit|max_\w*tokens|incomplete",
}


class Client:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        try:
            self._provider = litellm.get_llm_provider(settings.model, api_base=settings.api_base)[1]
        except BadRequestError:
            message = "litellm knows no such provider. Write the name as provider/model"
            raise ProviderFault("settings", message) from None
        self._options = _plain(settings.options)
        self._price = price(settings)
        listed = bool(litellm.supports_response_schema(settings.model))
        # litellm cannot know the models of llama.cpp or vLLM, which take a schema for any.
        self._guessing = not listed and self._provider == "openai" and bool(settings.api_base)
        self._takes_schema = (listed or self._guessing) and "response_format" not in self._options
        self._schema_has_worked = False
        self._http: AsyncHTTPHandler | None = None
        self._sends_images = self._provider == "gigachat"  # as uploads, outside the body

    async def ask(self, request: Request, key: str | None) -> Reply:
        """Raises `ProviderFault`."""
        if request.schema is None or not self._takes_schema:
            return await self._send(request, key)
        try:
            reply = await self._send(request, key)
        except ProviderFault as fault:
            if not self._blames_schema(fault):
                raise
            # Providers take only a part of JSON Schema. The instructions state the shape too.
            reply = await self._send(replace(request, schema=None), key)
            self._takes_schema = False  # Only now is it clear that the page was not at fault.
        else:
            self._schema_has_worked = True
        return reply

    async def close(self) -> None:
        if self._http:
            await self._http.client.aclose()

    async def _send(self, request: Request, key: str | None) -> Reply:
        wire = Wire(None if self._sends_images else request)
        arguments = {**self._arguments(request, key), "logger_fn": wire.see}
        if self._provider in ("ollama", "ollama_chat"):
            self._http = self._http or AsyncHTTPHandler(event_hooks={"response": [_see_ollama]})
            arguments["client"] = self._http
            _WIRE.set(wire)
        try:
            async with asyncio.timeout(self._settings.timeout_s):
                response = await litellm.acompletion(**arguments)
            reply = self._reply(response, wire)
        except Exception as error:  # Some of litellm's errors are of no class of its own.
            raise self._fault(error) from None
        if wire.image_sent is False:
            raise ProviderFault(
                "settings", "litellm sends it no images, so it would not see the page"
            )
        self._sends_images |= bool(wire.image_sent)
        return reply

    def _blames_schema(self, fault: ProviderFault) -> bool:
        named = bool(_ABOUT_THE_SCHEMA.search(fault.message))
        if self._schema_has_worked:
            return named and fault.kind == "rejected"
        if fault.kind == "rejected":
            return named or self._guessing or bool(_NO_REASON.fullmatch(fault.message))
        return named and self._guessing and fault.kind in ("server error", "settings")

    def _fault(self, error: Exception) -> ProviderFault:
        settings, status = self._settings, getattr(error, "status_code", None)
        # A gateway's 504 is a `Timeout` too, but may come at once and with a Retry-After.
        if isinstance(error, TimeoutError | Timeout) and status != 504:
            return ProviderFault("timeout", f"no reply within {settings.timeout_s:g} s")
        message = _WRAPPERS.sub("", str(getattr(error, "message", None) or error))
        message = _ADVICE.sub("", " ".join(message.partition("\nTraceback")[0].split()))
        if isinstance(error, UnsupportedParamsError):
            return ProviderFault("settings", message)
        if "Error converting to valid response" in message:  # a 200 that litellm reports as a 422
            return ProviderFault("server error", "the reply is not in the provider's format")
        if status == 500 and settings.api_base and "://" not in settings.api_base:
            return ProviderFault("settings", "api_base must begin with https:// or http://")
        response_headers = getattr(getattr(error, "response", None), "headers", None)
        headers = getattr(error, "litellm_response_headers", None) or response_headers or {}
        message = message or type(error).__name__
        fault = classify(status, message, headers, time.time(), _body(error))
        if refuses_option(fault, self._options):
            return ProviderFault("settings", fault.message)
        return fault

    def _arguments(self, request: Request, key: str | None) -> dict[str, Any]:
        settings = self._settings
        parts: list[Json] = [
            {"type": "image_url", "image_url": {"url": image}} for image in request.images
        ]
        parts.append({"type": "text", "text": request.data or request.instructions})
        system = [{"role": "system", "content": request.instructions}] if request.data else []
        arguments = {
            **self._options,
            "model": settings.model,
            "messages": [*system, {"role": "user", "content": parts}],
            "timeout": settings.timeout_s,
            "stream": False,
            "max_retries": 0,
            "num_retries": 0,
        }
        if settings.api_base:
            arguments["api_base"] = settings.api_base
        if key:
            arguments["api_key"] = key
        elif settings.api_base and self._provider == "openai" and not os.getenv("OPENAI_API_KEY"):
            arguments.setdefault("api_key", "none")  # A local server needs none; the SDK does.
        if request.schema is not None and self._takes_schema:
            schema = {"name": "reply", "schema": _plain(request.schema)}
            schema["strict"] = _is_strict(request.schema)
            arguments["response_format"] = {"type": "json_schema", "json_schema": schema}
        return arguments

    def _reply(self, response: Any, wire: Wire) -> Reply:
        choice = response.choices[0] if response.choices else None
        usage = getattr(response, "usage", None)
        # litellm reads a missing count as 0, and no request has 0 tokens.
        counted = usage is not None and bool(usage.prompt_tokens)
        tokens = (usage.prompt_tokens, usage.completion_tokens) if usage and counted else None
        hidden = response._hidden_params
        return Reply(
            text=(choice.message.content or "") if choice else "",
            finish_reason=wire.finish_reason or _finish_reason(choice),
            model=response.model or "",
            input_tokens=tokens and tokens[0],
            output_tokens=tokens and tokens[1],
            cost_usd=self._cost(tokens, hidden.get("response_cost")) if tokens else None,
            cached=bool(hidden.get("cache_hit")),
            raw=json.dumps(response.model_dump(exclude_none=True, warnings=False), default=str),
        )

    def _cost(self, tokens: tuple[int, int], reckoned: float | None) -> float | None:
        settings = self._settings
        own = (settings.input_cost_per_token, settings.output_cost_per_token) != (None, None)
        if reckoned and not own:
            return reckoned  # It knows of discounts, such as for cached input.
        return self._price.of(*tokens) if self._price else None


async def close_connections() -> None:
    untyped: Any = litellm
    await untyped.close_litellm_async_clients()
    untyped.in_memory_llm_clients_cache.flush_cache()


def _body(error: BaseException | None) -> str:
    """litellm wraps the error of OpenAI's SDK, which has it."""
    while error is not None and not getattr(error, "body", None):
        error = error.__context__
    return str(getattr(error, "body", ""))


def _finish_reason(choice: Any) -> str:
    """litellm turns a provider's "error", and any reason that it does not know, into "stop"."""
    fields = getattr(choice, "provider_specific_fields", None) or {}
    for reason, pattern in _FINISH_REASONS.items():
        if re.search(pattern, str(fields.get("native_finish_reason")), re.IGNORECASE):
            return reason
    return str(choice.finish_reason) if choice else ""


def _plain(value: Json) -> Any:
    """With floats for decimals, as litellm expects."""
    return json.loads(dumps(value))


def _is_strict(schema: Json) -> bool:
    """OpenAI enforces a schema only if each of its objects is closed and wholly required."""
    if isinstance(schema, list):
        return all(map(_is_strict, schema))
    if not isinstance(schema, dict):
        return True
    if isinstance(properties := schema.get("properties"), dict):
        closed = schema.get("additionalProperties") is False
        whole = schema.get("required") is not None and set(schema["required"]) >= set(properties)
        rest = [*properties.values(), schema.get("$defs")]
        return closed and whole and _is_strict(rest)
    return all(map(_is_strict, schema.values()))
