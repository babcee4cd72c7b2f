"""A server's recogniser, as campaigns use it."""

import asyncio
from dataclasses import replace

from asr.language import LanguageChoice
from bot.call.replay import replay_audio
from bot.config.languages import for_language
from bot.inference.startup import RunningInference
from collection.service import Transcriber
from collection.values import SampleTranscript
from nlu.languages import built_in_languages
from telephony.audio import Audio


def transcriber(running: RunningInference, languages: list[str]) -> Transcriber:
    """Samples take the path of `bot replay`, behind any caller who is waiting for an answer."""
    inference = replace(running.inference, is_background=True)
    turns = asyncio.Semaphore(min(running.device.concurrency, running.device.cores))
    # Not all that a recogniser knows, among which it takes an accent for a neighbouring one.
    candidates = (*languages, *built_in_languages())

    async def transcribe(audio: Audio, language: str) -> SampleTranscript:
        streams = for_language(inference.streaming, language)
        choice = LanguageChoice(language, () if streams else candidates, established=True, checked=True)
        async with turns:
            heard = await replay_audio(inference, audio, choice)
        name = inference.recognisers.name(language)
        if not heard:
            return SampleTranscript((), name, language)
        guess = heard.prediction
        predicted = (guess.intent, guess.confidence) if guess else (None, None)
        return SampleTranscript(heard.hypotheses, name, heard.latest.language.current, *predicted)

    return transcribe
