"""What a turn means to the dialogue, from the word lists and both classifiers together."""

from asr.hypotheses import NBest
from bot.dialogue.words import WordKind, WordMatcher
from bot.inference.jobs import TurnResult
from nlu.prediction.acts import DialogueAct as Act
from nlu.prediction.decision import Decision, Prediction

# Acts that are easily taken for one another pool their probability. Those that are costly to mistake need more of it.
_REPAIRS = {
    (Act.REPEAT, Act.SLOWER): 0.5,
    (Act.WAIT,): 0.5,
    (Act.HELP, Act.MACHINE, Act.PRESENCE): 0.5,
    (Act.BACK, Act.CORRECT, Act.RESTART, Act.CANCEL): 0.6,
    (Act.AGENT,): 0.6,
    (Act.CANNOT_ANSWER,): 0.6,
    (Act.GOODBYE,): 0.7,
}
# A bot's own intent wins from here up, however sure the built-in classifier is.
_PLAINLY_FITS = 0.99
_MOST_DOUBT = 0.3
_PLAIN = 0.7


def repair_in(words: WordMatcher, heard: TurnResult) -> Act | None:
    if not (prediction := heard.prediction):
        return None
    if words.is_filler(heard.hypotheses):
        return Act.PRESENCE if prediction.chance_of(Act.PRESENCE) >= _MOST_DOUBT else None
    acts = max(_REPAIRS, key=lambda acts: prediction.chance_of(*acts))
    chance, act = prediction.chance_of(*acts), max(acts, key=prediction.chance_of)
    if words.is_short_answer(heard.hypotheses):
        is_farewell = act is Act.GOODBYE and words.mentions(heard.hypotheses, WordKind.FINISHED)
        return act if is_farewell and chance >= _REPAIRS[acts] and words.agrees(heard.hypotheses) is None else None
    is_own = prediction.decision is Decision.ACT and prediction.confidence >= min(chance, _PLAINLY_FITS)
    return act if chance >= _REPAIRS[acts] and not is_own else None


def agreement(words: WordMatcher, hypotheses: NBest, prediction: Prediction | None) -> bool | None:
    """A yes is only a yes: with a "but", a correction or a hesitation, it is neither yes nor no."""
    opening = words.agrees(hypotheses)
    if words.is_short_answer(hypotheses) or words.is_filler(hypotheses):
        return opening
    if not prediction or not prediction.acts:
        return False if opening and words.mentions(hypotheses, WordKind.DISAGREE) else opening
    yes, no = prediction.chance_of(Act.AGREE), prediction.chance_of(Act.DISAGREE, Act.CORRECT)
    if opening is False:
        # As in "no problem".
        return None if yes >= _PLAIN else False
    if no >= _PLAIN:
        return False
    doubt = sum(prediction.acts.values()) - prediction.chance_of(Act.AGREE, Act.VALUE, Act.REQUEST, Act.FINISHED)
    is_yes = doubt < _MOST_DOUBT and (opening or yes >= _PLAIN) and not words.mentions(hypotheses, WordKind.CONTRAST)
    return True if is_yes else None


def holds_back(words: WordMatcher, heard: TurnResult) -> bool:
    is_hedged = heard.prediction and heard.prediction.chance_of(Act.HEDGE, Act.WAIT) >= _MOST_DOUBT
    return bool(is_hedged) or words.mentions(heard.hypotheses, WordKind.CONTRAST)


def is_finished(words: WordMatcher, heard: TurnResult) -> bool:
    """Whether it answers "anything else?" with no."""
    is_long = heard.prediction and not words.asks_nothing(heard.hypotheses)
    says_so = is_long and heard.prediction and heard.prediction.chance_of(Act.FINISHED, Act.GOODBYE) >= _PLAIN
    return bool(says_so) or words.ends_call(heard.hypotheses)


def is_request(
    words: WordMatcher, heard: TurnResult, decisions: tuple[Decision, ...] = (Decision.ACT, Decision.CONFIRM)
) -> bool:
    return bool(heard.prediction and heard.prediction.decision in decisions) and not words.is_short_answer(
        heard.hypotheses
    )


def is_uncovered(prediction: Prediction) -> bool:
    """Whether it is plainly a real request, and plainly none of the bot's intents."""
    return min(prediction.off_topic, prediction.chance_of(Act.REQUEST)) >= 0.8


def asks_for_agent(words: WordMatcher, heard: TurnResult) -> bool:
    """A clear request may mention an estate agent, so there the word counts only if it was said by itself."""
    latest = heard.latest.hypotheses
    if words.is_short_answer(latest) and words.mentions(latest, WordKind.AGENT):
        return True
    # "Is this a real person?" is a question, and other repairs too may name one in passing.
    if (repair := repair_in(words, heard)) in (Act.AGENT, Act.MACHINE, Act.WAIT, Act.PRESENCE):
        return repair is Act.AGENT
    if words.mentions(heard.hypotheses, WordKind.AGENT_REQUEST):
        return True
    return words.mentions(heard.hypotheses, WordKind.AGENT) and not is_request(words, heard)
