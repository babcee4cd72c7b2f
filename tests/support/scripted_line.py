"""A caller who answers from a list."""

from dataclasses import replace

from bot.dialogue.directory import TransferDirectory
from bot.dialogue.routing import route
from nlu.prediction.decision import Decision
from telephony.line import Answer, Expect
from tests.support.values import heard

SILENCE = Answer()


def says(text, intent="balance", decision=Decision.REJECT, continues=False):
    return Answer(heard(text, intent, decision), continues=continues)


def sure(intent, text="a clear request", continues=False):
    return says(text, intent, Decision.ACT, continues)


def unsure(intent):
    return says("a vague request", intent, Decision.CONFIRM)


def presses(key):
    return Answer(key=key)


class ScriptedLine:
    def __init__(self, answers, language):
        self.answers, self.language, self.hints = list(answers), language, []
        self.said, self.texts, self.endings, self.secrets = [], [], [], []

    def choose_language(self, language):
        self.language = language

    def slow_down(self):
        self.said.append("(slower)")

    async def say(self, *prompts):
        self.said += [prompt.name for prompt in prompts]
        self.texts += [prompt.text for prompt in prompts]
        return True

    async def ask(self, *prompts, expect=Expect.REQUEST, secret=False, each_key=False, hints=None, no_input_ms=None):
        self.hints.append(hints)
        await self.say(*prompts)
        self.secrets.append(secret)
        upcoming = self.answers[0] if self.answers else SILENCE
        if expect is Expect.NOTHING and not (upcoming.continues or upcoming.key or upcoming.number):
            return SILENCE
        return self.answers.pop(0) if self.answers else SILENCE

    async def transfer(self, *targets):
        self.endings.append(targets[0])
        self.targets = targets

    async def hang_up(self):
        self.endings.append("hang up")


async def converse(catalog, *answers, language="en", offer_languages=False, session=None, dialogues=None):
    line = ScriptedLine(answers, language)
    await route(line, catalog, offer_languages, session, dialogues)
    assert not line.answers
    assert len(line.endings) == 1
    return line


def with_agent(catalog, agent):
    return replace(
        catalog,
        directory=TransferDirectory(catalog.config.model_copy(update={"agent": {"en": [agent]} if agent else {}})),
    )
