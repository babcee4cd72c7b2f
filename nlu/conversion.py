"""Converting a sentence-transformers model for `Encoder`. This imports torch, so it belongs in a child process."""

import json
from pathlib import Path

from ctranslate2.converters import TransformersConverter
from safetensors.numpy import save_file
from sentence_transformers import SentenceTransformer

from nlu.errors import ModelError

_ACTIVATIONS = {"Tanh": "tanh", "Identity": "none"}


def convert_encoder(source: Path, target: Path, quantization: str) -> None:
    model = SentenceTransformer(str(source), device="cpu")
    _, pooling, *rest = model
    mode = pooling.get_config_dict().get("pooling_mode")
    dense = [module for module in rest if type(module).__name__ != "Normalize"]
    activations = [_ACTIVATIONS.get(type(getattr(layer, "activation_function", None)).__name__) for layer in dense]
    if mode not in ("cls", "mean") or None in activations:
        raise ModelError(
            f"{source} is not supported. An encoder must pool by CLS or mean, then have only dense layers."
        )

    TransformersConverter(str(source)).convert(str(target), quantization=quantization, force=True)
    model.tokenizer.backend_tokenizer.save(str(target / "tokenizer.json"), pretty=False)
    weights = {
        f"{index}.{name}": tensor.float().numpy()
        for index, layer in enumerate(dense)
        for name, tensor in layer.linear.state_dict().items()
    }
    save_file(weights, target / "dense.safetensors")
    settings = {"pooling": mode, "activations": activations, "most_tokens": model.max_seq_length}
    (target / "encoder.json").write_text(json.dumps(settings), encoding="utf-8")
