"""Listening in every turn for the intents that must not be missed."""

from dataclasses import replace

from bot.dialogue.context import DialogueContext
from bot.dialogue.interruptions import AgentRequested, CallerAnswer, RequestChanged
from bot.dialogue.meaning import repair_in
from nlu.prediction.acts import DialogueAct
from nlu.prediction.decision import Decision, Prediction
from telephony.line import Expect

# After so many denials in a call, only a sure request raises it.
_MOST_DENIALS = 3
_MOST_ASKINGS = 2


async def rule_out(context: DialogueContext, answer: CallerAnswer, secret: bool, is_name: bool) -> CallerAnswer | None:
    """Go to any priority intent that the answer raises, unless the caller plainly denies it. Even silence does not.

    Returns what is left of the answer, or None if that is nothing.
    """
    if not (prediction := _raising(context, answer)) or not (name := prediction.priority):
        return answer
    if is_name:
        # A name such as Blood or Payne says little, so it is never enough by itself.
        if prediction.intent != name or prediction.confidence < 0.5:
            return answer
        prediction = replace(prediction, priority_is_sure=False)
    # Silence can be enough to put a caller through, but not to have something done for them.
    needs_yes = context.catalog.intents[name].action in ("service", "python", "steps")
    for _ in range(0 if prediction.priority_is_sure else _MOST_ASKINGS):
        reply = await context.listen(f"confirm.{name}", expect=Expect.YES_OR_NO, secret=secret)
        again, agrees, asked_for = _raising(context, reply), context.agrees(reply), context.sure_intent(reply)
        if again and again.priority_is_sure and again.priority:
            raise RequestChanged([again.priority, *again.requests])
        if reply.continues:
            answer = reply
        elif agrees is False and again and again.chance_of(DialogueAct.DISAGREE) < 0.5:
            continue  # As in "no answer from him".
        elif agrees is False or (agrees is None and asked_for and not again):
            context.counts[f"denied {name}"] += 1
            return answer if is_name else _without(reply if asked_for else answer, name)
        elif agrees or not (needs_yes or _wants_it_again(context, reply)):
            break
    else:
        if needs_yes and not prediction.priority_is_sure:
            raise AgentRequested
    raise RequestChanged([name, *prediction.requests])


def _wants_it_again(context: DialogueContext, reply: CallerAnswer) -> bool:
    return bool(reply.speech and repair_in(context.words, reply.speech) in (DialogueAct.REPEAT, DialogueAct.SLOWER))


def _raising(context: DialogueContext, answer: CallerAnswer) -> Prediction | None:
    if not (heard := answer.speech) or not (prediction := heard.prediction):
        return None
    if prediction.priority in (None, context.under_way):
        return None
    is_denied = context.counts[f"denied {prediction.priority}"] >= _MOST_DENIALS
    is_doubtful = is_denied or context.words.asks_nothing(heard.hypotheses)
    return prediction if prediction.priority_is_sure or not is_doubtful else None


def _without(answer: CallerAnswer, denied: str) -> CallerAnswer | None:
    if not (heard := answer.speech) or not (prediction := heard.prediction):
        return answer
    if prediction.intent == denied and prediction.decision is not Decision.REJECT:
        return None
    choices = tuple(name for name in prediction.choices if name != denied)
    requests = tuple(name for name in prediction.requests if name != denied)
    left = replace(prediction, priority=None, choices=choices if len(choices) > 1 else (), requests=requests)
    return replace(answer, speech=replace(heard, prediction=left))
