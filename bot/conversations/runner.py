"""Running conversation tests through the same dialogue as a call, with a fixed clock and a stand-in service."""

import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from asr.hypotheses import ranked
from asr.language import LanguageChoice
from bot.call.replay import replay_audio
from bot.call.typed import GivenTurn, HungUp, TypedLine
from bot.config.fields import EVERY_LANGUAGE
from bot.config.folder import Bot
from bot.config.languages import for_language
from bot.config.service import Service
from bot.conversations.schema import Conversation, Turn
from bot.conversations.transcript import ServiceAsked, Transcript, differences
from bot.dialogue.catalog import build_catalog
from bot.dialogue.custom.host import DialogueHost
from bot.dialogue.directory import TransferDirectory
from bot.dialogue.routing import route
from bot.dialogue.service import ServiceAnswer, ServiceError
from bot.errors import EXPLAINED
from bot.inference.backend import Inference
from bot.inference.jobs import TurnResult
from bot.inference.startup import running_inference
from bot.inference.text import TextClassifier
from bot.models.saved import SavedModel
from telephony.audio import LINE_RATE
from telephony.files import read_audio
from telephony.line import Expect, Hints


@dataclass(frozen=True)
class Result:
    file: Path
    name: str
    # The first thing that differed.
    failure: str | None = None
    # Why it was not run.
    skipped: str | None = None
    transcript: Transcript | None = None
    seconds: float = 0


async def run_conversations(
    bot: Bot, model: SavedModel, tests: Sequence[tuple[Path, Conversation]]
) -> AsyncIterator[Result]:
    async with AsyncExitStack() as stack:
        dialogues = await stack.enter_async_context(aclosing(DialogueHost(bot)))
        await dialogues.start()
        has_audio = any(turn.recording for _, test in tests for turn in test.turns)
        running = await stack.enter_async_context(running_inference(bot, model, live=False)) if has_audio else None
        runner = _Runner(bot, model, dialogues, running.inference if running else None)
        for file, test in tests:
            began = time.monotonic()
            yield replace(await runner.run(file, test), seconds=time.monotonic() - began)


class _Runner:
    def __init__(self, bot: Bot, model: SavedModel, dialogues: DialogueHost, inference: Inference | None) -> None:
        self._config, self._dialogues, self._inference = bot.config, dialogues, inference
        self._catalog, self._classify = build_catalog(bot, model.card), TextClassifier(bot, model, with_acts=True)

    async def run(self, file: Path, test: Conversation) -> Result:
        config, transcript, problems = self._config, Transcript(), list(self._unknown_names(test))
        spoken = {tag: tag for tag in config.languages}
        language = for_language(spoken, test.language) if test.language else config.language_on(test.to)
        if test.language and not language:
            return Result(file, test.name, skipped=f"The bot does not speak {test.language}")
        if problems:
            return Result(file, test.name, problems[0])
        catalog, answers = replace(self._catalog, directory=self._directory(test)), iter(test.service)

        async def service(_: Service, key: str, fields: Mapping[str, Any]) -> ServiceAnswer:
            transcript.take(ServiceAsked.of(fields))
            if not (answer := next(answers, None)):
                problems.append("The service was asked more often than the test has answers under `service`")
            if not answer or answer.fails:
                raise ServiceError("the test has it fail")
            return ServiceAnswer(
                reply=answer.reply, values=answer.values, transfer=answer.transfer, record=answer.record
            )

        transcript.session.caller, transcript.session.dialled = test.caller, test.to
        turns = (_given(turn, file.parent) for turn in test.turns)
        line = TypedLine(language or config.languages[0], turns, catalog, self._classify, transcript.take, self._hear)
        try:
            with suppress(HungUp):
                await route(line, catalog, not language, transcript.session, self._dialogues, service)
        except (*EXPLAINED, OSError) as error:
            return Result(
                file, test.name, f"After turn {len(transcript.exchanges) - 1}: {error}", transcript=transcript
            )
        return Result(
            file, test.name, next(iter([*_failures(test, transcript), *problems]), None), transcript=transcript
        )

    def _unknown_names(self, test: Conversation) -> Iterator[str]:
        """Under `never`, a misspelt name would pass for ever."""
        catalog = self._catalog
        prompts = {"custom", *(prompt.name for each in catalog.prompts.values() for prompt in each.values())}
        for outcomes in (outcomes for part in (*test.turns, test) for outcomes in (part.expect, part.never)):
            intents = filter(None, [outcomes.intent, *(request.intent for request in outcomes.service)])
            values = [*outcomes.values, *(name for request in outcomes.service for name in request.values)]
            yield from (f"The bot has no prompt {name}" for name in outcomes.prompts if name not in prompts)
            yield from (f"The bot has no intent {n}" for n in intents if n not in (*catalog.intents, *catalog.parents))
            yield from (f"The bot has no value {name}" for name in values if name not in catalog.config.values)

    def _directory(self, test: Conversation) -> TransferDirectory:
        config = self._config
        if test.agent and not config.agent:
            config = config.model_copy(update={"agent": {EVERY_LANGUAGE: test.agent}})
        now = test.now.replace(tzinfo=test.now.tzinfo or ZoneInfo(config.zone_name or "UTC"))
        return TransferDirectory(config, lambda: now)

    async def _hear(self, path: Path, language: str, expect: Expect, hints: Hints) -> TurnResult | None:
        assert self._inference
        audio = read_audio(path).resampled(LINE_RATE)
        return await replay_audio(self._inference, audio, LanguageChoice(language), expect, hints)


def _given(turn: Turn, folder: Path) -> GivenTurn:
    return GivenTurn(ranked(turn.say), turn.keys, folder / turn.recording if turn.recording else None)


def _failures(test: Conversation, transcript: Transcript) -> Iterator[str]:
    for number, turn in enumerate(test.turns, 1):
        if number >= len(transcript.exchanges):
            yield f"Turn {number}: the call had already ended"
            return
        yield from (f"Turn {number}: {each}" for each in differences(turn, transcript.exchanges[number]))
    yield from (f"The whole call: {each}" for each in differences(test, transcript.whole))
