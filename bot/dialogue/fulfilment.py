"""Putting a request to the business's service while the caller holds, and turning its answer into words."""

import asyncio
import re
import time
from collections.abc import Mapping
from dataclasses import replace

import structlog

from bot import metrics
from bot.config.schema import Destination
from bot.dialogue.catalog import PLACEHOLDER
from bot.dialogue.context import DialogueContext
from bot.dialogue.interruptions import AgentRequested, RequestContinued
from bot.dialogue.questions import Question, ask
from bot.dialogue.service import ServiceAnswer, ServiceError
from bot.terminal import printable
from telephony.line import Expect, Prompt

_HOLD_AFTER_S, _HOLD_AGAIN_S = 0.5, 6
_LONGEST_REPLY = 600
# What programs write where a value or a sum has gone missing.
_NO_VALUE = re.compile(r"[\s\[\]<>]*(nan|NaN|NAN|NaT|None|-?inf|-?Infinity|null|NULL|undefined|object Object)?[\s\]>]*")

log = structlog.get_logger()


async def fulfil(
    context: DialogueContext, intent: str, destination: Destination, reply: str, values: Mapping[str, str]
) -> Prompt:
    """Returns the reply to speak, unless the call goes to a person."""
    # What the service does cannot be taken back, so a caller who had only paused gets the chance to go on.
    if not destination.capture and (held := await ask(context, Question(["hold"], Expect.NOTHING))).continues:
        raise RequestContinued(held)
    session = context.session
    key = f"{session.call_id}-{len(session.service_results) + 1}"
    entry: dict[str, object] = {"intent": intent, "idempotency_key": key, "result": "unknown"}
    session.service_results.append(entry)
    session.changed()
    fields = {"call_id": session.call_id, "carrier_call_id": session.carrier_call_id, "intent": intent}
    began = time.monotonic()
    try:
        answer = await _while_holding(context, key, {**fields, "language": context.line.language, "values": values})
        entry["result"] = "transfer" if answer.transfer else "answered"
        prompt = _filled_in(context, reply, answer) if answer.reply or not answer.transfer else None
    except ServiceError as error:
        entry.update(result="failed", error=str(error))
        log.error("service failed", intent=intent, error=str(error))
        answer, prompt = ServiceAnswer(transfer=True), context.prompt("service_trouble")
    entry["ms"] = round(1000 * (time.monotonic() - began))
    metrics.SERVICE_REQUESTS.labels(entry["result"]).inc()
    session.changed()
    if prompt and not answer.transfer:
        return prompt
    if prompt:
        await context.line.say(prompt)
    if not isinstance(answer.transfer, str):
        raise AgentRequested
    return await context.put_through(answer.transfer, destination)


async def _while_holding(context: DialogueContext, key: str, fields: Mapping[str, object]) -> ServiceAnswer:
    async def ask_service() -> ServiceAnswer:
        assert context.catalog.config.service
        with metrics.STAGE_SECONDS.labels("service").time():
            return await context.call_service(context.catalog.config.service, key, fields)

    asking = asyncio.create_task(ask_service())
    try:
        wait_s = _HOLD_AFTER_S if fields["values"] else _HOLD_AGAIN_S
        while not (await asyncio.wait([asking], timeout=wait_s))[0]:
            await context.line.say(context.prompt("hold"))
            wait_s = _HOLD_AGAIN_S
        return asking.result()
    finally:
        asking.cancel()
        await asyncio.gather(asking, return_exceptions=True)


def _filled_in(context: DialogueContext, reply: str, answer: ServiceAnswer) -> Prompt:
    name = f"{reply}.{answer.reply}" if answer.reply else reply
    if not (template := context.catalog.prompts[context.line.language].get(name)):
        raise ServiceError("the answer chose a reply that bot.yaml does not have")
    values = {key: " ".join(digits) for key, digits in context.session.values.items()} | (answer.values or {})

    def spoken(found: re.Match[str]) -> str:
        value = values.get(found[1])
        is_plain = isinstance(value, str | int | float) and not isinstance(value, bool)
        if not is_plain or _NO_VALUE.fullmatch(printable(str(value))[:_LONGEST_REPLY]):
            raise ServiceError(f"the answer has no text or number for {found[0]}")
        return str(value)

    text = PLACEHOLDER.sub(spoken, template.text)
    if len(text) > max(_LONGEST_REPLY, len(template.text)):
        raise ServiceError(f"the reply would be longer than {_LONGEST_REPLY} characters")
    return replace(template, text=text)
