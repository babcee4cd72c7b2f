"""Which recogniser hears which language."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from asr.errors import CANNOT_TRANSLATE
from asr.kinds import RecogniserKind
from asr.language import language_code
from asr.transducer.vocabulary import ALPHABETS
from asr.whisper.sizes import is_turbo
from bot.config.fields import EVERY_LANGUAGE
from bot.config.folder import Bot
from bot.config.languages import for_language
from bot.config.schema import Models
from bot.errors import BotError, ConfigError
from bot.inference.device import WHISPER_BASE, WHISPER_SMALL, Device
from bot.inference.plan import RecogniserPlan
from bot.models.pretrained import is_cached, recogniser_folder, recogniser_kind
from bot.terminal import warn

TRANSDUCER = "nvidia/parakeet-tdt-0.6b-v3"


def streaming_plans(bot: Bot, languages: Iterable[str]) -> list[RecogniserPlan]:
    """Those that run beside the calls. Their `codes` are whole tags, since each variety may have a model."""
    codes = defaultdict(list)
    for tag in languages:
        if name := streaming_name(bot, tag):
            codes[name].append(tag)
    kind = RecogniserKind.VOSK
    return [
        RecogniserPlan(name, kind, recogniser_folder(name, kind, bot.folder, "int8"), tuple(its))
        for name, its in codes.items()
    ]


def recogniser_names(bot: Bot, languages: Iterable[str], on: Device, translates: bool) -> dict[str, list[str]]:
    """Those that a worker needs, with the codes of their languages.

    A streaming recogniser cannot detect a language, so one of these hears a caller's first words in it.
    """
    models, detects = bot.config.models, len(bot.config.call_language().candidates) > 1
    codes: dict[str, list[str]] = defaultdict(list)
    for code, tag in {language_code(tag): tag for tag in languages}.items():
        if (streams := bool(streaming_name(bot, tag))) and not detects:
            continue
        default = TRANSDUCER if code in ALPHABETS and not translates else on.whisper(translates)
        codes[(models.whisper if streams else _named(models, tag)) or default].append(code)
    if translates and (turbo := next((name for name in codes if "large-v3-turbo" in name.lower()), None)):
        # This spares a download. One under another name is refused when it is loaded.
        raise ConfigError(f"{turbo} {CANNOT_TRANSLATE}")
    return codes


def worker_plans(bot: Bot, languages: Iterable[str], on: Device, translates: bool) -> tuple[RecogniserPlan, ...]:
    named = (bot.config.models.whisper, *bot.config.models.recogniser.values())
    plans: dict[Path, RecogniserPlan] = {}
    for wanted, its in recogniser_names(bot, languages, on, translates).items():
        name, kind, folder = _fetched(bot, wanted, on) if wanted in named else _default(bot, wanted, on, translates)
        codes = (*(plans[folder].codes if folder in plans else ()), *its)
        screen = _screen(bot) if kind is RecogniserKind.WHISPER and is_turbo(folder) else None
        plans[folder] = RecogniserPlan(name, kind, folder, codes, screen)
    return tuple(plans.values())


def _screen(bot: Bot) -> Path | None:
    try:
        return recogniser_folder(WHISPER_BASE, RecogniserKind.WHISPER, bot.folder, "int8")
    except (BotError, OSError) as error:
        warn(f"Without {WHISPER_BASE} beside it, this Whisper may hear words in hold music. {error}")
        return None


def _named(models: Models, tag: str) -> str | None:
    own = for_language(models.recogniser, tag) or for_language(models.vosk, tag)
    return own or models.recogniser.get(EVERY_LANGUAGE) or models.whisper


def streaming_name(bot: Bot, tag: str) -> str | None:
    models = bot.config.models
    if not (name := _named(models, tag)) or name == models.whisper:
        return None
    return name if name in models.vosk.values() or recogniser_kind(name, bot.folder).streams else None


def _fetched(bot: Bot, name: str, on: Device) -> tuple[str, RecogniserKind, Path]:
    kind = RecogniserKind.WHISPER if name == bot.config.models.whisper else recogniser_kind(name, bot.folder)
    return name, kind, recogniser_folder(name, kind, bot.folder, on.compute_type)


def _default(bot: Bot, name: str, on: Device, translates: bool) -> tuple[str, RecogniserKind, Path]:
    """A machine that cannot fetch or store the default goes on with the best Whisper that it has."""
    kind = RecogniserKind.TRANSDUCER if name == TRANSDUCER else RecogniserKind.WHISPER
    try:
        return name, kind, recogniser_folder(name, kind, bot.folder, on.compute_type)
    except (BotError, OSError) as error:
        kind, others = RecogniserKind.WHISPER, (on.whisper(translates), WHISPER_SMALL, WHISPER_BASE)
        if not (cached := next((each for each in others if is_cached(each, kind, on.compute_type)), None)):
            raise
        warn(
            f"Using {cached}, which is in the cache. {name} would make far fewer mistakes. {error} "
            f"To keep {cached} and stop trying, name it as `models.recogniser` in bot.yaml."
        )
        return cached, kind, recogniser_folder(cached, kind, bot.folder, on.compute_type)
