"""The built-in classifier of dialogue acts. It is fitted once for each encoder, and kept in the cache."""

import hashlib
from functools import partial
from pathlib import Path

from bot.cache.checked import checked_folder
from bot.cache.folders import cache_name, cache_root
from bot.child import run_in_child
from bot.config.folder import Bot
from bot.errors import EXPLAINED
from bot.inference.embeddings import CachedEncoder
from bot.models.pretrained import encoder_folder
from bot.terminal import note, steps, warn
from nlu.languages import DIALOGUE_ACTS, OFF_TOPIC, REQUESTS, language_files

# Raise it when a change of recipe should replace what is in users' caches.
_RECIPE = 1


def acts_folder(bot: Bot, encoder: str) -> Path | None:
    """None if it cannot be made, as in a read-only cache. Calls then go on without it."""
    files = (path for name in (DIALOGUE_ACTS, REQUESTS, OFF_TOPIC) for path in language_files(name).values())
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
    try:
        converted = encoder_folder(encoder, bot.folder, "int8")
        target = cache_root() / "dialogue-acts" / cache_name(converted.name, digest, _RECIPE)
        return checked_folder(target, partial(run_in_child, _fit, converted))
    except (*EXPLAINED, OSError) as error:
        warn(f"The bot will not understand repairs, such as 'say that again'. Run `bot models download`. {error}")
        return None


def _fit(encoder: Path, folder: Path) -> None:
    from nlu.train import fit_dialogue_acts

    note("Learning repairs, such as 'say that again', which is done only once")
    with steps("Fitting") as report:
        fit_dialogue_acts(CachedEncoder(encoder).encode, report).save(folder)
