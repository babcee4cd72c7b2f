"""A client for OpenAI-compatible chat completions, whose answers are one string in a JSON object."""

import asyncio
import atexit
import json
import math
import random
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from typing import Any

import aiohttp
from pydantic import BaseModel, ValidationError

from nlu.endpoint import Endpoint
from nlu.errors import EndpointError

_LARGEST_ANSWER_BYTES = 4_000_000
_FIRST_WAIT_S = 0.2
# The most that some hosts allow is 5, and such a refusal drops the option.
_ALTERNATIVES = 10
# Some models refuse these by name, and are then asked without them.
_OPTIONAL = (("logprobs", "top_logprobs"), ("temperature",), ("max_tokens",))
_CURES = {
    401: "Check the key in INTENTLINE_ENDPOINT_KEY.",
    403: "Check the key in INTENTLINE_ENDPOINT_KEY.",
    404: "Check `endpoint.url`, which usually ends in /v1, and the model's name.",
    429: "Lower `endpoint.at_once`, or raise your quota.",
}


class Alternative(BaseModel):
    token: str
    logprob: float | None = None

    @property
    def probability(self) -> float:
        return 0.0 if self.logprob is None or math.isnan(self.logprob) else math.exp(min(self.logprob, 0))


class Token(Alternative):
    top_logprobs: list[Alternative] | None = None


class _Logprobs(BaseModel):
    content: list[Token] | None = None


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    logprobs: _Logprobs | None = None


class _Completion(BaseModel):
    choices: list[_Choice]


@dataclass(frozen=True)
class Question:
    instructions: str
    message: str
    # The answer's one key, and the values that it may have. With none, it is any text.
    key: str
    choices: Sequence[str] = ()
    most_tokens: int = 100


@dataclass(frozen=True)
class Answer:
    # None if the model refused, was cut short, or left the form that it was given.
    value: str | None
    # Of the whole JSON object, if the question had choices and the endpoint gives probabilities.
    tokens: Sequence[Token] = ()


class _Passing(Exception):
    """A failure that may not happen again."""

    def __init__(self, problem: str, wait_s: float = 0) -> None:
        super().__init__(problem)
        self.wait_s = wait_s


class Chat:
    """Safe to call from any thread, even one that runs an event loop."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._refused: set[str] = set()

    def ask(self, questions: Sequence[Question]) -> list[Answer]:
        """Raises `EndpointError` as soon as any one gets no answer, and withdraws the rest."""
        loop, http = _connections()
        answers = asyncio.run_coroutine_threadsafe(self._ask_all(http, questions), loop)
        try:
            return answers.result()
        finally:
            answers.cancel()

    async def _ask_all(self, http: aiohttp.ClientSession, questions: Sequence[Question]) -> list[Answer]:
        turns = asyncio.Semaphore(self.endpoint.at_once)

        async def ask(question: Question) -> Answer:
            async with turns:
                return _answer(question, await self._with_retries(http, question))

        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(ask(question)) for question in questions]
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        return [task.result() for task in tasks]

    async def _with_retries(self, http: aiohttp.ClientSession, question: Question) -> bytes:
        endpoint, clock = self.endpoint, asyncio.get_running_loop().time
        due, tries = clock() + endpoint.deadline_s, 0
        try:
            async with asyncio.timeout_at(due):
                while True:
                    try:
                        return await self._post(http, question)
                    except _Passing as failure:
                        wait_s = max(failure.wait_s, _FIRST_WAIT_S * 2**tries * random.uniform(0.5, 1))
                        if (tries := tries + 1) > endpoint.retries or clock() + wait_s >= due:
                            raise EndpointError(f"{endpoint.url} {failure}") from None
                    await asyncio.sleep(wait_s)
        except TimeoutError:
            raise EndpointError(f"{endpoint.url} gave no answer within {endpoint.deadline_s:g} s.") from None

    async def _post(self, http: aiohttp.ClientSession, question: Question) -> bytes:
        endpoint = self.endpoint
        body = {key: value for key, value in _body(endpoint.model, question).items() if key not in self._refused}
        url = endpoint.url.rstrip("/") + "/chat/completions"
        headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
        try:
            async with http.post(url, json=body, headers=headers, allow_redirects=False) as response:
                content = bytearray()
                async for chunk in response.content.iter_any():
                    content += chunk
                    if len(content) > _LARGEST_ANSWER_BYTES:
                        raise EndpointError(f"{endpoint.url} sent more than {_LARGEST_ANSWER_BYTES:,} bytes.")
        except aiohttp.ClientError as error:
            problem = f"could not be reached ({type(error).__name__}). Start it, or correct `endpoint.url`."
            raise _Passing(problem) from None
        if response.status == HTTPStatus.OK:
            return bytes(content)
        if response.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
            if named := [key for keys in _OPTIONAL if keys[0] in body and keys[0].encode() in content for key in keys]:
                self._refused.update(named)
                return await self._post(http, question)
            cure = "Check the model's name, that it takes a JSON schema, and that the prompt fits its context."
        else:
            cure = _CURES.get(response.status, "See its log.")
        problem = f"answered with status {response.status}. {cure}"
        if response.status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS) or response.status >= 500:
            raise _Passing(problem, _retry_after_s(response.headers))
        raise EndpointError(f"{endpoint.url} {problem}")


@cache
def _connections() -> tuple[asyncio.AbstractEventLoop, aiohttp.ClientSession]:
    """One pool for the process, on a thread of its own, so that a caller does not wait for a TLS handshake."""

    async def opened() -> aiohttp.ClientSession:
        return aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(), cookie_jar=aiohttp.DummyCookieJar())

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True, name="endpoint").start()
    http = asyncio.run_coroutine_threadsafe(opened(), loop).result()
    atexit.register(lambda: asyncio.run_coroutine_threadsafe(http.close(), loop).result(5))
    return loop, http


def _body(model: str, question: Question) -> dict[str, Any]:
    value = {"type": "string"} | ({"enum": list(question.choices)} if question.choices else {})
    schema = {
        "type": "object",
        "properties": {question.key: value},
        "required": [question.key],
        "additionalProperties": False,
    }
    return {
        "model": model,
        "messages": [
            {"role": "system", "content": question.instructions},
            {"role": "user", "content": question.message},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": question.key, "strict": True, "schema": schema},
        },
        "temperature": 0,
        "max_tokens": question.most_tokens,
        **({"logprobs": True, "top_logprobs": _ALTERNATIVES} if question.choices else {}),
    }


def _answer(question: Question, content: bytes) -> Answer:
    """The schema is checked again here, since an endpoint may ignore it."""
    try:
        choice = _Completion.model_validate_json(content).choices[0]
    except (ValidationError, IndexError):
        raise EndpointError("The endpoint's answer is not a chat completion. Check `endpoint.url`.") from None
    text = choice.message.content or ""
    try:
        value = json.loads(text[text.index("{") : text.rindex("}") + 1])[question.key]
        value.encode()
    except (ValueError, KeyError, AttributeError, RecursionError):
        return Answer(None)
    if question.choices and value not in question.choices:
        return Answer(None)
    return Answer(value, (choice.logprobs and choice.logprobs.content) or ())


def _retry_after_s(headers: Mapping[str, str]) -> float:
    try:
        return max(0.0, float(headers.get("Retry-After", 0)))
    except ValueError:
        return 0
