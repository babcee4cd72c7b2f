"""What a turn means to the dialogue, from the word lists and both classifiers together."""

from asr.hypotheses import NBest
from bot.dialogue.words import WordKind, WordMatcher
from bot.inference.jobs import TurnResult
from nlu.prediction.acts import ANSWERS
from nlu.prediction.acts import DialogueAct as Act
from nlu.prediction.decision import Decision, Prediction

# Acts that are easily taken for one another pool their probability. Those that are costly to mistake need more of it.
_REPAIRS = {
    (Act.REPEAT, Act.SLOWER): 0.3,
    (Act.WAIT,): 0.3,
    (Act.HELP, Act.MACHINE, Act.PRESENCE): 0.3,
    (Act.BACK, Act.CORRECT, Act.RESTART, Act.CANCEL): 0.4,
    (Act.AGENT,): 0.5,
    (Act.CANNOT_ANSWER,): 0.6,
    (Act.GOODBYE,): 0.6,
}
# A bot's own intent wins from here up, however sure the built-in classifier is.
_PLAINLY_FITS = 0.99
_MOST_DOUBT = 0.3
_PLAIN = 0.7


def repair_in(words: WordMatcher, heard: TurnResult, under_way: str | None = None) -> Act | None:
    if not (prediction := heard.prediction):
        return None
    if words.is_filler(heard.hypotheses):
        return Act.PRESENCE if prediction.chance_of(Act.PRESENCE) >= _MOST_DOUBT else None
    acts = max(_REPAIRS, key=lambda acts: prediction.chance_of(*acts))
    chance, act = prediction.chance_of(*acts), max(acts, key=prediction.chance_of)
    if words.is_short_answer(heard.hypotheses):
        is_farewell = act is Act.GOODBYE and words.mentions(heard.hypotheses, WordKind.FINISHED)
        return act if is_farewell and chance >= _REPAIRS[acts] and words.agrees(heard.hypotheses) is None else None
    # "I'd rather move it" does cancel something, but it asks for more than that.
    is_change = Act.CANCEL in acts and words.mentions(heard.hypotheses, WordKind.INSTEAD)
    fits = is_change or prediction.confidence >= min(chance, _PLAINLY_FITS)
    is_own = fits and prediction.decision is not Decision.REJECT and prediction.intent != under_way
    rival = max(map(prediction.chance_of, (*ANSWERS, Act.REQUEST)))
    return act if chance >= max(_REPAIRS[acts], rival) and not is_own else None


def agreement(words: WordMatcher, hypotheses: NBest, prediction: Prediction | None) -> bool | None:
    """A yes is only a yes: with a "but", a correction or a hesitation, it is neither yes nor no."""
    opening = words.agrees(hypotheses)
    if words.is_short_answer(hypotheses) or words.is_filler(hypotheses):
        return opening
    if not prediction or not prediction.acts:
        return False if opening and words.mentions(hypotheses, WordKind.DISAGREE) else opening
    yes, no = prediction.chance_of(Act.AGREE), prediction.chance_of(Act.DISAGREE, Act.CORRECT)
    if opening is False:
        # As in "yes, no problem".
        is_idiom = yes >= 0.9 and words.opens_with_filler(hypotheses[0].text)
        return False if yes < _PLAIN else (is_idiom and not words.mentions(hypotheses, WordKind.CONTRAST)) or None
    if no >= _PLAIN:
        return False
    doubt = sum(prediction.acts.values()) - prediction.chance_of(Act.AGREE, Act.VALUE, Act.REQUEST, Act.FINISHED)
    is_likely = yes >= 0.5 and prediction.chance_of(Act.HEDGE, Act.WAIT, Act.CORRECT, Act.CANCEL) < _MOST_DOUBT
    is_yes = yes >= _PLAIN or (opening and (is_likely or doubt < 0.1 + yes / 2))
    return True if is_yes and not words.mentions(hypotheses, WordKind.CONTRAST) else None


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
    # "Is this a real person?" is only a question.
    if (repair := repair_in(words, heard)) in (Act.AGENT, Act.MACHINE):
        return repair is Act.AGENT
    if words.mentions(heard.hypotheses, WordKind.AGENT_REQUEST):
        return True
    is_in_passing = repair or (heard.prediction and heard.prediction.chance_of(Act.AGREE, Act.HEDGE) >= _PLAIN)
    return words.mentions(heard.hypotheses, WordKind.AGENT) and not (is_in_passing or is_request(words, heard))
