"""What a turn does in the conversation, whatever the bot is about."""

from enum import StrEnum


class DialogueAct(StrEnum):
    """All but the last are the keys of a language's dialogue_acts.toml."""

    REPEAT = "repeat"
    SLOWER = "slower"
    WAIT = "wait"
    HELP = "help"
    # Asks whether the bot is one.
    MACHINE = "machine"
    # Checks that the bot is there, or says that the caller is.
    PRESENCE = "presence"
    BACK = "back"
    CANCEL = "cancel"
    RESTART = "restart"
    # Says that an earlier answer was wrong.
    CORRECT = "correct"
    GOODBYE = "goodbye"
    FINISHED = "finished"
    AGENT = "agent"
    CANNOT_ANSWER = "cannot_answer"
    AGREE = "agree"
    DISAGREE = "disagree"
    # Sounds like a yes, and holds something back.
    HEDGE = "hedge"
    # Gives a number, a name or the like.
    VALUE = "value"
    # Wants something of a business, which this bot may or may not cover.
    REQUEST = "request"


ANSWERS = (DialogueAct.AGREE, DialogueAct.DISAGREE, DialogueAct.HEDGE, DialogueAct.VALUE, DialogueAct.FINISHED)
