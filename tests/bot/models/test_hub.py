"""What is asked of the model hub."""

from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest

from bot.cli.commands.data.common import CURATION_ENCODER
from bot.config.schema import Models
from bot.errors import DownloadError
from bot.inference import device
from bot.inference.recognisers import TRANSDUCER
from bot.models import hub
from bot.models.voices import default_voices, voice_file

SHARDS = "model-00001-of-00002.safetensors model-00002-of-00002.safetensors"
WHISPER = "openai/whisper-base"


@pytest.mark.parametrize(
    ("needed", "spare"),
    [
        (
            "config.json merges.txt model.safetensors",
            "model.fp32-00001-of-00002.safetensors pytorch_model.bin flax_model.msgpack README.md",
        ),
        (f"model.safetensors.index.json {SHARDS}", "consolidated.safetensors original/params.json"),
        ("pytorch_model.bin spiece.model", "pytorch_model.fp32.bin training_args.bin runs/a/model.safetensors"),
        ("model.bin vocabulary.json", "tf_model.h5"),
        (
            "modules.json model.safetensors 2_Dense/config.json 2_Dense/pytorch_model.bin",
            "pytorch_model.bin onnx/config.json openvino/openvino_model.bin checkpoint-50/model.safetensors",
        ),
    ],
)
def test_one_copy_of_the_weights_is_fetched(needed, spare):
    assert sorted(hub.needed_files(f"{needed} {spare}".split())) == sorted(needed.split())


@pytest.fixture
def fake_hub(tmp_path, monkeypatch):
    fake = SimpleNamespace(asked=[], pinned_status=200, folder=tmp_path)

    def check(revision):
        fake.asked.append(revision)
        if revision in hub.REVISIONS.values() and fake.pinned_status != 200:
            error = OSError()
            error.response = SimpleNamespace(status_code=fake.pinned_status)
            raise error

    def model_info(name, revision, timeout):
        check(revision)
        return SimpleNamespace(sha=revision or "latest", siblings=[SimpleNamespace(rfilename="config.json")])

    def download(repository, name, revision, force_download=False):
        check(revision)
        if force_download or not (tmp_path / Path(name).name).exists():
            (tmp_path / Path(name).name).write_text("{}")
        return str(tmp_path / Path(name).name)

    monkeypatch.setenv("INTENTLINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub, "model_info", model_info)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    return fake


def test_the_default_models_and_voices_are_asked_for_by_commit(fake_hub):
    for name in (
        TRANSDUCER,
        WHISPER,
        device.WHISPER_SMALL,
        device.cuda().default_whisper,
        Models().encoder,
        CURATION_ENCODER,
    ):
        hub.download_model(name)
    for voice in default_voices():
        voice_file(voice)
    assert set(fake_hub.asked) == set(hub.REVISIONS.values())


def test_a_mirror_without_the_commit_gives_its_latest_with_a_warning(fake_hub, capsys):
    fake_hub.pinned_status = 404
    hub.download_model(WHISPER)
    assert fake_hub.asked[-1] == "latest" and "no revision" in capsys.readouterr().err


def test_any_other_failure_does_not_lift_the_pin(fake_hub):
    fake_hub.pinned_status = 503
    with pytest.raises(DownloadError, match=WHISPER):
        hub.download_model(WHISPER)
    assert fake_hub.asked == [hub.REVISIONS[WHISPER]]


def test_a_cut_file_in_the_hubs_own_cache_is_fetched_again(fake_hub):
    (fake_hub.folder / "config.json").write_text('{"layers"')
    assert (hub.download_model(WHISPER) / "config.json").read_text() == "{}"


def test_every_default_voice_has_its_licence_in_the_docs():
    docs = (Path(__file__).parents[3] / "docs" / "configuration.md").read_text(encoding="utf-8")
    assert all(f"`{voice}`" in docs for voice in default_voices())
    assert hub.REVISIONS["rhasspy/piper-voices"][:7] in docs
