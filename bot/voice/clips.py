"""The audio of each prompt, from the user's file or from the cache, so that a reply costs no synthesis."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from bot.cache.folders import cache_name, cache_root
from bot.child import run_in_child
from bot.config.folder import Bot
from bot.config.languages import for_language
from bot.errors import DownloadError
from bot.terminal import note, warn
from bot.voice.synthesis import ESPEAK, synthesise
from telephony import mulaw
from telephony.audio import LINE_RATE
from telephony.files import read_audio
from telephony.line import Prompt

# Korean and Chinese are left to espeak-ng, since their Piper voices may not be free for business use.
DEFAULT_VOICES = {
    "cs": "cs_CZ-jirka-medium",
    "de": "de_DE-thorsten-medium",
    "en": "en_US-ljspeech-medium",
    "es": "es_ES-davefx-medium",
    "fr": "fr_FR-siwis-medium",
    "it": "it_IT-paola-medium",
    "nl": "nl_NL-pim-medium",
    "pl": "pl_PL-gosia-medium",
    "pt": "pt_PT-tugão-medium",
    "ru": "ru_RU-denis-medium",
}


def load_clips(bot: Bot, prompts: Iterable[Prompt], files: Mapping[Prompt, Path]) -> dict[Prompt, bytes]:
    clips = {prompt: mulaw.encode(read_audio(path).resampled(LINE_RATE).faded()) for prompt, path in files.items()}
    by_language = defaultdict(list)
    for prompt in prompts:
        if prompt not in files:
            by_language[prompt.language].append(prompt)
    for language, spoken in by_language.items():
        paths = _synthesised(bot, language, [prompt.text for prompt in spoken])
        clips |= {prompt: paths[prompt.text].read_bytes() for prompt in spoken}
    return clips


def voice_of(bot: Bot, language: str) -> str:
    if chosen := for_language(bot.config.voices, language):
        return str(bot.folder / chosen) if chosen.endswith(".onnx") else chosen
    default = for_language(DEFAULT_VOICES, language)
    is_usable = default and (not _failure(default).exists() or (cache_root() / "voices" / cache_name(default)).exists())
    return default if default and is_usable else ESPEAK


def _failure(voice: str) -> Path:
    """A failed download is remembered, so that a start with a warm cache does not try the network again."""
    return cache_root() / "voices" / cache_name(voice, "unavailable")


def _synthesised(bot: Bot, language: str, texts: list[str]) -> dict[str, Path]:
    voice, default = voice_of(bot, language), for_language(DEFAULT_VOICES, language)
    chosen = for_language(bot.config.voices, language)
    if chosen or not default:
        return _in_voice(voice, language, texts)
    if voice == default:
        try:
            return _in_voice(default, language, texts)
        except DownloadError:
            _failure(default).touch()
    warn(
        f"The voice {default} could not be downloaded, so espeak-ng speaks {language}. "
        "To try again, name it under `voices` in bot.yaml."
    )
    return _in_voice(ESPEAK, language, texts)


def _in_voice(voice: str, language: str, texts: list[str]) -> dict[str, Path]:
    folder = cache_root() / "clips" / cache_name(voice, language if voice == ESPEAK else None)
    paths = {text: folder / f"{cache_name('clip', text)}.ulaw" for text in texts}
    if missing := {path: text for text, path in paths.items() if not path.exists()}:
        note(f"Synthesising {len(missing)} prompt(s) in {language} with {voice}")
        run_in_child(synthesise, voice, language, missing)
    return paths
