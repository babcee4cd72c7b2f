"""Telling large-v3-turbo from the other sizes. A converted model shows that only in its weights."""

import mmap
import struct
from functools import cache
from pathlib import Path

_FIRST_LAYER = b"encoder/conv1/weight\0"


@cache
def is_turbo(folder: Path) -> bool:
    """It has large-v3's 128 mel bands, but four decoder layers or fewer where that has 32."""
    with (folder / "model.bin").open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as weights:
        # A tensor's name is followed by its rank and its shape.
        _, _, bands = struct.unpack_from("<BII", weights, weights.find(_FIRST_LAYER) + len(_FIRST_LAYER))
        return bool(bands == 128 and weights.find(b"decoder/layer_4/") < 0)
