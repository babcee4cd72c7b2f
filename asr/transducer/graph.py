"""Writing an ONNX graph whose matrix products are in int8. Its weights go straight to a file beside it."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper, save_model

Array = NDArray[Any]

# onnxruntime maps each tensor into memory, and lets go of its pages once it has packed them for the processor.
_PAGE_BYTES = 4096


class Graph:
    """Each method adds nodes, and returns the name of their result. An array may stand wherever a name does."""

    def __init__(self, weights: BinaryIO) -> None:
        self.nodes: list[NodeProto] = []
        self.tensors: list[TensorProto] = []
        self._weights, self._names = weights, map("v{}".format, itertools.count())

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._stored(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, names, [result := next(self._names)], **attributes))
        return result

    def split(self, rows: str, parts: int, axis: int = -1) -> list[str]:
        results = list(itertools.islice(self._names, parts))
        self.nodes.append(helper.make_node("Split", [rows], results, axis=axis))
        return results

    def reshape(self, rows: str, *shape: int) -> str:
        return self.op("Reshape", rows, np.array(shape))

    def linear(self, rows: str, weight: Array, bias: Array | None = None) -> str:
        """`weight` has a row for each output."""
        biases = () if bias is None else ("", bias)
        return self.op("DynamicQuantizeMatMul", rows, *quantised(weight), *biases, domain="com.microsoft")

    def output(self, name: str, value: str) -> None:
        self.nodes.append(helper.make_node("Identity", [value], [name]))

    def _stored(self, array: Array) -> str:
        if array.nbytes <= _PAGE_BYTES:
            tensor = numpy_helper.from_array(array, next(self._names))
        else:
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            tensor = TensorProto(name=next(self._names), data_type=kind, dims=array.shape)
            tensor.data_location = TensorProto.EXTERNAL
            self._weights.write(bytes(-self._weights.tell() % _PAGE_BYTES))
            place = {"location": Path(self._weights.name).name, "offset": self._weights.tell(), "length": array.nbytes}
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
            self._weights.write(array.tobytes())
        self.tensors.append(tensor)
        return str(tensor.name)


@contextmanager
def writing_graph(path: Path, inputs: Mapping[str, type], outputs: tuple[str, ...]) -> Iterator[Graph]:
    with path.with_suffix(".weights").open("wb") as weights:
        yield (graph := Graph(weights))
    typed = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), None)
        for name, kind in (*inputs.items(), *dict.fromkeys(outputs, np.float32).items())
    ]
    whole = helper.make_graph(graph.nodes, path.stem, typed[: len(inputs)], typed[len(inputs) :], graph.tensors)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    save_model(helper.make_model(whole, ir_version=8, opset_imports=versions), path)


def quantised(weight: Array) -> tuple[Array, Array]:
    """A column of int8 for each output, and its scale.

    Without VNNI, a processor adds each two neighbouring products in 16 bits. The scale keeps every such pair of weights
    within 128, so that the sum cannot overflow, and the results are as good there as anywhere.
    """
    pairs = np.abs(weight[:, 0::2] + weight[:, 1::2]).max(axis=1)
    scale = np.maximum(np.maximum(pairs, np.abs(weight).max(axis=1)), 1e-12) / 127
    return np.rint(weight / scale[:, None]).astype(np.int8).T, scale.astype(np.float32)
