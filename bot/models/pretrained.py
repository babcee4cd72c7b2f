"""Local folders for the models that bot.yaml names, fetched and converted once."""

import shutil
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

import rich.progress
from safetensors import SafetensorError

from asr.kinds import RecogniserKind, kind_in
from bot.cache.checked import checked_folder
from bot.cache.damage import damaged_in, refuse_damaged
from bot.cache.folders import built_once, cache_name, cache_root
from bot.child import run_in_child
from bot.errors import BotError, ConfigError, DownloadError
from bot.models.hub import download_file, download_model
from bot.terminal import note, stderr, steps, warn

VOSK_MODELS_URL = "https://alphacephei.com/vosk/models/"

_CONVERTED_FILES = {
    "transducer": ("config.json", "tokenizer.json", "predictor.weights", "joint.weights"),
    "whisper": ("model.bin", "config.json", "tokenizer.json"),
    "encoder": ("model.bin", "config.json", "tokenizer.json", "encoder.json", "dense.safetensors"),
    "translator": ("model.bin", "config.json", "translator.json", "pieces.model"),
}


def recogniser_kind(name: str, bot_folder: Path) -> RecogniserKind:
    """The hub is asked only about a model that is not in the cache yet."""
    if not (folder := _local_folder(name, bot_folder)):
        if name.startswith("vosk-"):
            return RecogniserKind.VOSK
        cached = (kind for kind in RecogniserKind for form in ("int8", "float16") if is_cached(name, kind, form))
        if known := next(cached, None):
            return known
        folder = download_file(name, "config.json").parent
    refuse_damaged(folder.glob("config.json"))
    if not (kind := kind_in(folder)):
        raise ConfigError(
            f"{folder} holds no recogniser. Name a folder with config.json in it, or Vosk's am/ and conf/."
        )
    return kind


def recogniser_folder(name: str, kind: RecogniserKind, bot_folder: Path, compute_type: str) -> Path:
    if kind is RecogniserKind.TRANSDUCER:
        return _converted(kind.value, name, _local_folder(name, bot_folder), compute_type)
    return vosk_folder(name, bot_folder) if kind.streams else whisper_folder(name, bot_folder, compute_type)


def is_cached(name: str, kind: RecogniserKind, compute_type: str) -> bool:
    return _cached_at(kind.value, name, None, compute_type).exists()


def whisper_folder(name: str, bot_folder: Path, compute_type: str) -> Path:
    local = _local_folder(name, bot_folder)
    if local and _is_converted_whisper(local):
        refuse_damaged([local / "model.bin", local / "tokenizer.json"])
        return local
    return _converted("whisper", name, local, compute_type)


def encoder_folder(name: str, bot_folder: Path, compute_type: str) -> Path:
    return _converted("encoder", name, _local_folder(name, bot_folder), compute_type)


def translator_folder(name: str, bot_folder: Path) -> Path:
    return _converted("translator", name, _local_folder(name, bot_folder), "int8")


def plain_folder(name: str, bot_folder: Path) -> Path:
    """A model as its makers published it."""
    if local := _local_folder(name, bot_folder):
        refuse_damaged(local.glob("[!.]*.safetensors"))
        return local

    def fetch(target: Path) -> None:
        note(f"Downloading {name}")
        (target / "model").symlink_to(download_model(name))

    link = built_once(cache_root() / "models" / cache_name(name, "plain"), fetch) / "model"
    # The hub's own cache, to which the link leads, may have been cleared or damaged.
    if not (damaged := damaged_in(link) if (link / "config.json").exists() else link / "config.json"):
        return link
    try:
        return download_model(name)
    except DownloadError as error:
        raise DownloadError(f"{damaged} is missing or damaged. {error}") from error


def vosk_folder(name: str, bot_folder: Path) -> Path:
    if local := _local_folder(name, bot_folder):
        return local
    folder = cache_root() / "models" / cache_name(name)
    return checked_folder(folder, lambda target: _fetch_vosk(name, target), [name]) / name


def _local_folder(name: str, bot_folder: Path) -> Path | None:
    folder = bot_folder / Path(name).expanduser()
    if folder.is_dir():
        return folder.resolve()
    if name.startswith((".", "/", "~")):
        raise ConfigError(f"There is no model folder at {folder}. Correct its path, in bot.yaml or the command.")
    return None


def _is_converted_whisper(folder: Path) -> bool:
    return (folder / "model.bin").exists() and (folder / "tokenizer.json").exists()


def _quantization(compute_type: str) -> str:
    """One copy serves every GPU, since the weights' type is changed as they are loaded."""
    return "int8" if compute_type == "int8" else "float16"


def _cached_at(kind: str, name: str, local: Path | None, compute_type: str) -> Path:
    changed = sorted((str(file), file.stat().st_mtime_ns) for file in local.iterdir()) if local else None
    return cache_root() / "models" / cache_name(name, kind, _quantization(compute_type), changed)


def _converted(kind: str, name: str, local: Path | None, compute_type: str) -> Path:
    def build(target: Path) -> None:
        if not local:
            note(f"Downloading {name}")
        source = local or download_model(name)
        if kind == "whisper" and _is_converted_whisper(source):
            shutil.copytree(source, target, dirs_exist_ok=True)
            return
        note(f"Converting {name}, which is done only once")
        try:
            run_in_child(_convert, kind, source, target, _quantization(compute_type))
        except BotError:
            refuse_damaged(filter(None, [damaged_in(source)]))
            raise
        if (target / "unconverted").exists():
            warn(f"CTranslate2 cannot run {name}, so torch will. That is slower, and takes more memory.")

    folder = _cached_at(kind, name, local, compute_type)
    return checked_folder(folder, build, () if (folder / "unconverted").exists() else _CONVERTED_FILES[kind])


def _convert(kind: str, source: Path, target: Path, quantization: str) -> None:
    try:
        with steps("Converting") as report:
            _converter(kind, report)(source, target, quantization)
    except (ValueError, OSError, SafetensorError) as error:
        raise BotError(f"Could not convert the {kind} model in {source}: {error}") from error


def _converter(kind: str, report: Callable[[int, int], None]) -> Callable[[Path, Path, str], None]:
    if kind == RecogniserKind.TRANSDUCER:
        from asr.transducer.conversion import convert_transducer

        return partial(convert_transducer, report=report)
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    from asr.whisper.conversion import convert_whisper
    from nlu.encoders.conversion import convert_encoder
    from nlu.translation.conversion import convert_translator

    return {"whisper": convert_whisper, "encoder": convert_encoder, "translator": convert_translator}[kind]


def _fetch_vosk(name: str, target: Path) -> None:
    archive = target / "model.zip"
    try:
        with urlopen(f"{VOSK_MODELS_URL}{quote(name)}.zip", timeout=60) as response, archive.open("wb") as file:
            size = int(response.headers.get("Content-Length", 0))
            with rich.progress.wrap_file(response, size, description="Downloading", console=stderr) as download:
                shutil.copyfileobj(download, file)
        with zipfile.ZipFile(archive) as zipped:
            zipped.extractall(target)
    except (OSError, zipfile.BadZipFile) as error:
        raise DownloadError(f"Could not download {name} ({error}). Check its name, or give its folder.") from error
    archive.unlink()
