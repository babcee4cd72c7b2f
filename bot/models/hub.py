"""Downloads from the Hugging Face hub. Nothing here is called when the cache is warm."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar

from bot.cache.damage import is_damaged
from bot.errors import DownloadError
from bot.terminal import warn

T = TypeVar("T")

# The commits of default models. The voices' licences in docs/configuration.md are those of this commit.
REVISIONS = {
    "nvidia/parakeet-tdt-0.6b-v3": "541d1f99c6b0c3cd0b11a95167540bb8edefd82b",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-large-v3-turbo": "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
    "openai/whisper-small": "f2c34108b54dd2cbfdeb95323fc54408562ae03e",
    "rhasspy/piper-voices": "787e2bde51f316fdd6727dbe37b765f37c766413",
    "sentence-transformers/LaBSE": "836121a0533e5664b21c7aacc5d22951f2b8b25b",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}

# A folder's weights are the files that match the first of these to match any.
_WEIGHTS = (
    r"model\.safetensors",
    r"model(\.safetensors)?-\d+-of-\d+\.safetensors",
    r"pytorch_model\.bin",
    r"pytorch_model-\d+-of-\d+\.bin",
    r"model\.bin",
    r".*\.safetensors",
)
_OTHER_COPIES = re.compile(r"onnx|openvino|coreml|original|checkpoint-")


def download_model(name: str) -> Path:
    """Each file is asked for by name, since a mirror may not serve the listing that `snapshot_download` needs."""
    from huggingface_hub import constants, model_info

    def fetch(revision: str | None) -> Path:
        listing = model_info(name, revision=revision, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        files = needed_files([sibling.rfilename for sibling in listing.siblings or ()])
        (folder,) = {str(_whole_file(name, file, listing.sha)).removesuffix(file) for file in files}
        return Path(folder)

    return _downloaded(name, REVISIONS.get(name), fetch)


def download_file(repository: str, name: str, revision: str | None = None) -> Path:
    return _downloaded(f"{Path(name).name} of {repository}", revision, lambda at: _whole_file(repository, name, at))


def needed_files(files: Collection[str]) -> list[str]:
    """Settings, vocabularies and one copy of the weights, though a repository often holds several."""
    folders = defaultdict(list)
    for file in sorted(files):
        # Only sentence-transformers keeps parts of a model in subfolders.
        if "/" not in file or ("modules.json" in files and not _OTHER_COPIES.match(file)):
            folders[Path(file).parent].append(file)
    needed = []
    for inside in folders.values():
        copies = ([file for file in inside if re.fullmatch(pattern, Path(file).name)] for pattern in _WEIGHTS)
        needed += [file for file in inside if file.endswith((".json", ".txt", ".model"))]
        needed += next(filter(None, copies), [])
    return needed


def _whole_file(repository: str, name: str, revision: str | None) -> Path:
    """The hub's client trusts whatever is in its own cache."""
    from huggingface_hub import hf_hub_download

    file = Path(hf_hub_download(repository, name, revision=revision))
    return Path(hf_hub_download(repository, name, revision=revision, force_download=True)) if is_damaged(file) else file


def _downloaded(what: str, revision: str | None, fetch: Callable[[str | None], T]) -> T:
    try:
        return fetch(revision)
    except Exception as error:  # The hub's client passes on the errors of whichever HTTP library it uses.
        if not (revision and _is_not_found(error)):
            raise DownloadError(
                f"Could not download {what} from huggingface.co ({type(error).__name__}). "
                "Check the name and the network, or give the folder of a local copy in its place."
            ) from error
    # A mirror may hold only one revision.
    latest = _downloaded(what, None, fetch)
    warn(f"The hub has no revision {revision[:7]} of {what}, so its latest is used, which may differ.")
    return latest


def _is_not_found(error: BaseException | None) -> bool:
    status = getattr(getattr(error, "response", None), "status_code", None)
    return error is not None and (status == 404 or _is_not_found(error.__cause__))
