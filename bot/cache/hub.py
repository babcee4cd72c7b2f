"""Downloads from the Hugging Face hub. Nothing here is called when the cache is warm."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.errors import DownloadError


def download_model(name: str) -> Path:
    """Fetch one copy of the weights, though a repository often holds four.

    Each file is asked for by name, since a mirror may not serve the listing that `snapshot_download` needs.
    """
    from huggingface_hub import hf_hub_download, model_info
    from huggingface_hub.utils import filter_repo_objects  # type: ignore[attr-defined]

    with _explained(name):
        files = {sibling.rfilename for sibling in model_info(name).siblings or ()}
        weights = "*.safetensors" if any(file.endswith(".safetensors") for file in files) else "*model*.bin"
        wanted = filter_repo_objects(
            sorted(files),
            allow_patterns=["*.json", "*.txt", "*.model", weights],
            ignore_patterns=["onnx/*", "openvino/*"],
        )
        (folder,) = {hf_hub_download(name, file).removesuffix(file) for file in wanted}
        return Path(folder)


def download_file(repository: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    with _explained(f"{Path(name).name} of {repository}"):
        return Path(hf_hub_download(repository, name))


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The hub's client passes on the errors of whichever HTTP library it uses.
        raise DownloadError(
            f"Could not download {what} from huggingface.co ({type(error).__name__}). "
            "Check the name and the network, or give the folder of a local copy in its place."
        ) from error
