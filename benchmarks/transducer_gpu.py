"""Segments a second through the transducer's encoder on a GPU, by batch size. It needs no download.

    python benchmarks/transducer_gpu.py [--device cuda] [--sizes 1 4 16 32 64]

The weights are random, in the real shape, so only the encoder is timed: a search of random frames would be unlike a
real one. Segments last 2 to 5 s. `error` compares the first one's frames in the batch with its frames alone.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np
from safetensors.torch import save_file
from transformers import ParakeetForTDT, ParakeetTDTConfig

from asr.transducer.torch_encoder import TorchEncoder

ENCODER = {"num_mel_bins": 128, "attention_bias": False, "convolution_bias": False, "scale_input": False}
ENCODER |= {"hidden_size": 1024, "intermediate_size": 4096, "num_hidden_layers": 24, "num_attention_heads": 8}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("--device", default="cuda")
parser.add_argument("--sizes", type=int, nargs="+", default=[1, 4, 16, 32, 64])
parser.add_argument("--repeats", type=int, default=10)
options = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    model = ParakeetForTDT(ParakeetTDTConfig(encoder_config=ENCODER))
    weights = {name: tensor for name, tensor in model.state_dict().items() if name.startswith("encoder")}
    save_file(weights, Path(folder, "encoder.safetensors"))
    model.config.to_json_file(Path(folder, "config.json"), use_diff=False)
    encode = TorchEncoder(Path(folder), options.device, "float16")

chance = np.random.default_rng(0)
for size in options.sizes:
    batch = [chance.normal(size=(rows, 128)).astype(np.float32) for rows in chance.integers(200, 500, size)]
    (alone,), (padded, *_) = encode(batch[:1]), encode(batch)
    began = time.perf_counter()
    for _ in range(options.repeats):
        encode(batch)
    batch_s = (time.perf_counter() - began) / options.repeats
    error = float(np.linalg.norm(padded - alone) / np.linalg.norm(alone))
    print(json.dumps({"batch": size, "ms": round(1000 * batch_s), "a_second": round(size / batch_s), "error": error}))
