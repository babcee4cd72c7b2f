"""The encoder on a GPU, where segments are padded into one batch. Only this imports torch."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch.nn.utils.rnn import pad_sequence
from transformers import ParakeetEncoder, ParakeetEncoderConfig

from asr.transducer.features import frames_in
from asr.transducer.networks import config_of
from telephony.audio import Samples


class TorchEncoder:
    def __init__(self, folder: Path, device: str, compute_type: str) -> None:
        self._device, self._type = device, torch.float16 if compute_type == "float16" else torch.float32
        config = config_of(folder)
        encoder = ParakeetEncoder(ParakeetEncoderConfig(**config["encoder_config"]))
        projector = torch.nn.Linear(encoder.config.hidden_size, config["decoder_hidden_size"])
        self._model = torch.nn.ModuleDict({"encoder": encoder, "encoder_projector": projector})
        self._model.load_state_dict(load_file(folder / "encoder.safetensors"))
        # Only the weights: the positions' frequencies must keep their precision.
        for name, tensor in self._model.state_dict(keep_vars=True).items():
            tensor.data = tensor.data if name.endswith("num_batches_tracked") else tensor.data.to(self._type)
        self._model.to(device).eval()

    def __call__(self, batch: Sequence[Samples]) -> list[Samples]:
        with torch.inference_mode():
            features = pad_sequence(list(map(torch.from_numpy, batch)), batch_first=True)
            mask = torch.arange(features.shape[1]) < torch.tensor([[len(each)] for each in batch])
            encoded = self._model["encoder"](features.to(self._device, self._type), mask.to(self._device))
            frames = self._model["encoder_projector"](encoded.last_hidden_state).float().cpu().numpy()
        return [padded[: frames_in(each)] for padded, each in zip(frames, batch, strict=True)]
