"""Converting a Parakeet checkpoint. Its weights are read one at a time, and torch is not needed."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from asr.errors import RecognitionError
from asr.transducer.conformer import Weights, add_encoder
from asr.transducer.graph import Array, Graph, writing_graph

# The only form of the encoder that conformer.py builds.
_SUPPORTED = {"attention_bias": False, "convolution_bias": False, "hidden_act": "silu", "subsampling_factor": 8}


def convert_transducer(
    source: Path, target: Path, quantization: str, report: Callable[[int, int], None] = lambda done, total: None
) -> None:
    """Only the encoder differs by device: an int8 graph for the CPU, or float16 weights for torch on a GPU."""
    config = json.loads((source / "config.json").read_bytes())
    if config.get("model_type") != "parakeet_tdt" or not _SUPPORTED.items() <= config["encoder_config"].items():
        raise RecognitionError(f"{source} is not a transducer of the form of Parakeet TDT 0.6B.")

    def weights(name: str) -> Array:
        # Opened each time, or every page that had been read would stay in memory.
        with safe_open(source / "model.safetensors", "np") as file:
            return np.asarray(file.get_tensor(name), np.float32)

    if quantization == "int8":
        inputs = {"features": np.float32, **dict.fromkeys(("nearest", "farthest", "offsets"), np.int64)}
        with writing_graph(target / "encoder.onnx", inputs, ("frames",)) as graph:
            add_encoder(graph, weights, config["encoder_config"], report)
    else:
        with safe_open(source / "model.safetensors", "np") as file:
            names, halved = [name for name in file.keys() if name.startswith("encoder")], {}  # noqa: SIM118
        for done, name in enumerate(names, 1):
            halved[name] = weights(name).astype(np.float16) if "num_batches" not in name else np.zeros((), np.int64)
            report(done, len(names))
        save_file(halved, target / "encoder.safetensors")
    inputs = {"tokens": np.int64, "states": np.float32}
    with writing_graph(target / "predictor.onnx", inputs, ("predicted", "next_states")) as graph:
        _add_predictor(graph, weights, config["num_decoder_layers"])
    inputs = dict.fromkeys(("summed", "penalties"), np.float32)
    with writing_graph(target / "joint.onnx", inputs, ("tokens", "durations")) as graph:
        _add_joint(graph, weights, config["vocab_size"])
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(source / name, target / name)


def _add_predictor(graph: Graph, weights: Weights, layers: int) -> None:
    """One step of the LSTM. A row of `states` holds each layer's output and cell, side by side."""
    op, before, after = graph.op, graph.split("states", 2 * layers), []
    rows = op("Gather", weights("decoder.embedding.weight"), "tokens")
    for layer in range(layers):
        from_input, from_state = (
            graph.linear(source, weights(f"decoder.lstm.weight_{part}"), weights(f"decoder.lstm.bias_{part}"))
            for source, part in ((rows, f"ih_l{layer}"), (before[2 * layer], f"hh_l{layer}"))
        )
        admit, keep, news, show = graph.split(op("Add", from_input, from_state), 4)
        kept = op("Mul", op("Sigmoid", keep), before[2 * layer + 1])
        cell = op("Add", kept, op("Mul", op("Sigmoid", admit), op("Tanh", news)))
        rows = op("Mul", op("Sigmoid", show), op("Tanh", cell))
        after += [rows, cell]
    projector = (weights(f"decoder.decoder_projector.{part}") for part in ("weight", "bias"))
    graph.output("predicted", graph.linear(rows, *projector))
    graph.output("next_states", op("Concat", *after, axis=-1))


def _add_joint(graph: Graph, weights: Weights, tokens: int) -> None:
    """Log-probabilities of each token, after `penalties` have been added to their logits, and of each duration."""
    op, weight, bias = graph.op, weights("joint.head.weight"), weights("joint.head.bias")
    active = op("Relu", "summed")
    logits = op("Add", graph.linear(active, weight[:tokens], bias[:tokens]), "penalties")
    graph.output("tokens", op("LogSoftmax", logits))
    graph.output("durations", op("LogSoftmax", op("Gemm", active, weight[tokens:], bias[tokens:], transB=1)))
