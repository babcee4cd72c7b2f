"""The FastConformer encoder as a graph for the CPU. It takes one segment's features, so nothing is padded or masked."""

from collections.abc import Callable, Mapping

import numpy as np

from asr.transducer.features import MOST_FRAMES
from asr.transducer.graph import Array, Graph

Weights = Callable[[str], Array]


def add_encoder(graph: Graph, weights: Weights, config: Mapping[str, int], report: Callable[[int, int], None]) -> None:
    rows = _subsampled(graph, lambda name: weights(f"encoder.subsampling.{name}"))
    if config["scale_input"]:
        rows = graph.op("Mul", rows, np.array(config["hidden_size"] ** 0.5, np.float32))
    for index in range(layers := config["num_hidden_layers"]):
        report(index, layers)
        rows = _Block(graph, weights, f"encoder.layers.{index}", config["num_attention_heads"]).add(rows)
    report(layers, layers)
    graph.output("frames", graph.linear(rows, weights("encoder_projector.weight"), weights("encoder_projector.bias")))


def distances(frames: int) -> dict[str, Array]:
    """The graph's inputs that choose, from tables for the longest segment, the relative positions within this one."""
    steps = np.arange(frames)
    return {
        "nearest": np.array([MOST_FRAMES - frames]),
        "farthest": np.array([MOST_FRAMES + frames - 1]),
        "offsets": steps[:, None] * (2 * frames - 2) + steps + frames - 1,
    }


def _subsampled(graph: Graph, weights: Weights) -> str:
    def convolved(image: str, layer: int, **attributes: object) -> str:
        return graph.op("Conv", image, weights(f"layers.{layer}.weight"), weights(f"layers.{layer}.bias"), **attributes)

    halving = {"strides": [2, 2], "pads": [1, 1, 1, 1]}
    image = graph.op("Relu", convolved(graph.op("Unsqueeze", "features", np.array([0, 1])), 0, **halving))
    for layer in (2, 5):
        image = convolved(image, layer, group=len(weights("layers.0.bias")), **halving)
        image = graph.op("Relu", convolved(image, layer + 1))
    last = weights("linear.weight")
    rows = graph.reshape(graph.op("Transpose", image, perm=[0, 2, 1, 3]), -1, last.shape[1])
    return graph.linear(rows, last, weights("linear.bias"))


class _Block:
    def __init__(self, graph: Graph, weights: Weights, name: str, heads: int) -> None:
        self._graph, self._heads = graph, heads
        self._weight: Weights = lambda part: weights(f"{name}.{part}")
        self._width = len(self._weight("norm_out.bias"))

    def add(self, rows: str) -> str:
        op = self._graph.op
        rows = op("Add", rows, self._feed_forward(rows, "feed_forward1"))
        rows = op("Add", rows, self._attention(self._normalised(rows, "self_att")))
        rows = op("Add", rows, self._convolution(self._normalised(rows, "conv")))
        rows = op("Add", rows, self._feed_forward(rows, "feed_forward2"))
        return self._normalised(rows, "out")

    def _normalised(self, rows: str, name: str) -> str:
        scale, bias = self._weight(f"norm_{name}.weight"), self._weight(f"norm_{name}.bias")
        return self._graph.op("LayerNormalization", rows, scale, bias)

    def _swish(self, rows: str) -> str:
        return self._graph.op("QuickGelu", rows, alpha=1.0, domain="com.microsoft")

    def _feed_forward(self, rows: str, name: str) -> str:
        wide = self._graph.linear(self._normalised(rows, name), self._weight(f"{name}.linear1.weight"))
        return self._graph.linear(self._swish(wide), self._weight(f"{name}.linear2.weight") / 2)

    def _attention(self, rows: str) -> str:
        graph, op, heads, size = self._graph, self._graph.op, self._heads, self._width // self._heads
        query, key, value, out, relative = (
            self._weight(f"self_attn.{name}_proj.weight") for name in ("q", "k", "v", "o", "relative_k")
        )
        together = graph.linear(rows, np.concatenate([query / size**0.5, key, value]))
        queries, keys, values = graph.split(
            op("Transpose", graph.reshape(together, -1, 3 * heads, size), perm=[1, 0, 2]), 3, axis=0
        )
        for_content, for_position = (
            op("Add", queries, self._weight(f"self_attn.bias_{name}")[:, None] / size**0.5) for name in "uv"
        )
        table = (_sinusoids(self._width) @ relative.T).reshape(-1, heads, size).transpose(1, 0, 2)
        positions = op("Slice", table, "nearest", "farthest", np.array([1]))
        by_distance = op("FusedMatMul", for_position, positions, transB=1, domain="com.microsoft")
        by_position = op("Gather", graph.reshape(by_distance, heads, -1), "offsets", axis=1)
        by_content = op("FusedMatMul", for_content, keys, transB=1, domain="com.microsoft")
        mixed = op("MatMul", op("Softmax", op("Add", by_content, by_position)), values)
        return graph.linear(graph.reshape(op("Transpose", mixed, perm=[1, 0, 2]), -1, self._width), out)

    def _convolution(self, rows: str) -> str:
        """The batch norm is folded into the depthwise kernel, which is fast in onnxruntime only over an image."""
        graph, op = self._graph, self._graph.op
        signal, gate = graph.split(graph.linear(rows, self._weight("conv.pointwise_conv1.weight")[..., 0]), 2)
        scale = self._weight("conv.norm.weight") / np.sqrt(self._weight("conv.norm.running_var") + 1e-5)
        bias = self._weight("conv.norm.bias") - scale * self._weight("conv.norm.running_mean")
        kernel = (self._weight("conv.depthwise_conv.weight") * scale[:, None, None])[:, :, None]
        image = graph.reshape(op("Mul", signal, op("Sigmoid", gate)), 1, 1, -1, self._width)
        pads = [0, kernel.shape[-1] // 2] * 2
        image = op("Conv", op("Transpose", image, perm=[0, 3, 1, 2]), kernel, bias, group=self._width, pads=pads)
        rows = graph.reshape(op("Transpose", image, perm=[0, 2, 3, 1]), -1, self._width)
        return graph.linear(self._swish(rows), self._weight("conv.pointwise_conv2.weight")[..., 0])


def _sinusoids(width: int) -> Array:
    angles = np.arange(MOST_FRAMES - 1, -MOST_FRAMES, -1)[:, None] / 10_000 ** (np.arange(0, width, 2) / width)
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(len(angles), width).astype(np.float32)
