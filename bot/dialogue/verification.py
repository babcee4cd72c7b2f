"""Checking a caller against the record that the service has returned. Nothing here speaks, stores or logs any of it."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NoReturn

from bot.dialogue.capture import keys_for, said_in
from bot.dialogue.context import DialogueContext
from bot.dialogue.interruptions import AgentRequested, CallerAnswer
from bot.dialogue.meaning import repair_in
from bot.dialogue.questions import Question, ask
from bot.inference.jobs import request_of
from nlu.prediction.acts import DialogueAct
from nlu.values.matching import matches

_ATTEMPTS = 3
# In a day, across calls.
_MOST_VERIFICATIONS = 3


async def verify(context: DialogueContext, fields: Sequence[str], record: Mapping[str, object] | None) -> None:
    """Every attempt asks for every field, even with no record, so that the caller learns nothing from a refusal."""
    expected = {name: str(value or "") for name in fields for value in [(record or {}).get(name)]}
    # Passing on some fields says nothing of others, and clears none of their failures.
    whose = (record or {}).get("id") or sorted(expected.items())
    key = hashlib.sha256(repr((whose, sorted(fields))).encode()).hexdigest()
    if key in context.verified:
        return
    office, matched = context.session.back_office, set()
    is_open = bool(record) and await office.begin_verification(key) <= _MOST_VERIFICATIONS
    for attempt in range(_ATTEMPTS):
        if attempt:
            await context.state("verify_again")
        for name in fields:
            if await _gives(context, name, expected[name], attempt) and is_open:
                matched.add(name)
        if matched == set(fields):
            context.verified.add(key)
            await office.clear_verifications(key)
            return
    await _refuse(context)


async def _gives(context: DialogueContext, name: str, expected: str, attempt: int) -> bool:
    reader = context.catalog.reader(context.catalog.config.values[name], context.line.language)

    def is_value(answer: CallerAnswer) -> bool:
        """Even a correction is, or its words would be read back as some other value."""
        if repair := answer.speech and repair_in(context.words, answer.speech, context.under_way):
            return repair is DialogueAct.CORRECT
        return reader.is_bare_name(said_in(answer)) or not context.changes_subject(answer)

    advice = [reader.advice(is_last_try=True)] if attempt == _ATTEMPTS - 1 else []
    prompts = [f"ask.{name}", *(each for each in advice if each != "value_again")]
    answer = await ask(
        context,
        Question(
            prompts,
            reader.expect,
            secret=True,
            hints=reader.hints,
            is_answered_by=is_value,
            may_be_name=reader.is_bare_name,
        ),
    )
    if answer.key:
        keyed = reader.keyed(await keys_for(context, reader, answer.key, secret=True))
        return any(matches(reader.rule.type, expected, [(each.value, 1)], reader.context) for each in keyed)
    return matches(reader.rule.type, expected, request_of(said_in(answer)), reader.context)


async def _refuse(context: DialogueContext) -> NoReturn:
    context.session.values["verified"] = "no"
    await context.state("verify_refused")
    raise AgentRequested
