"""Taking a message, or a request to be called back, when nobody can answer."""

from contextlib import suppress

from bot.config.values import ValueRule
from bot.dialogue.back_office import Message
from bot.dialogue.capture import Capture
from bot.dialogue.context import DialogueContext
from bot.dialogue.fulfilment import tell_service
from bot.dialogue.interruptions import AgentRequested, CallerAnswer, Cancelled, SaidGoodbye, WentBack
from bot.dialogue.questions import Question, ask
from telephony.line import Expect


async def take_message(context: DialogueContext, is_offered: bool) -> bool:
    """Whether one was taken. It is kept even if the caller hangs up as soon as they have said it."""
    session, said = context.session, CallerAnswer()
    if is_offered and not await _agrees(context, "message_offer"):
        return False
    for _ in range(2):
        question = Question(
            ["message_ask"], Expect.TEXT, is_answered_by=lambda answer: not context.is_repair(answer), hears_agent=False
        )
        if (said := await ask(context, question)).speech or said.key:
            break
    number = session.caller
    try:
        with suppress(AgentRequested, Cancelled, SaidGoodbye, WentBack):
            if not (number and await _agrees(context, "message_same_number")):
                number = None
                reader = context.catalog.reader(ValueRule(type="phone"), context.line.language)
                number = (await Capture(context, reader, context.prompt("message_number"), True, False).run()).value
    finally:
        text = said.speech.text if said.speech else ""
        message = Message(session.call_id, context.line.language, session.intent, text, said.audio, number)
        is_kept = bool(text or number) and await session.back_office.keep_message(message)
    if not (text or number):
        return False
    details = {"step": "message", "values": {}, "message": {"text": text, "call_back": number}}
    return await tell_service(context, session.intent, details) or is_kept


async def _agrees(context: DialogueContext, name: str) -> bool:
    for prompts in ([name], [name, "yes_or_no"]):
        answer = await ask(context, Question(prompts, Expect.YES_OR_NO, [name], hears_agent=False))
        if (agrees := context.agrees(answer)) is not None:
            return agrees
    return False
