"""Headerless G.711 mu-law at 8 kHz, as carriers stream it."""

import io

import numpy as np
import soundfile

from telephony.audio import LINE_RATE, Audio

BYTES_PER_MS = LINE_RATE // 1000
SILENCE = b"\xff"

# libsndfile fills both tables once. Calling it for each frame would cost ten times as much.
_RAW = {"format": "RAW", "subtype": "ULAW", "samplerate": LINE_RATE}
_LEVELS = soundfile.read(io.BytesIO(bytes(range(256))), channels=1, dtype="float32", **_RAW)[0]
with io.BytesIO() as _buffer:
    soundfile.write(_buffer, np.arange(-32767, 32768, dtype=np.int16), **_RAW)
    _CODES = np.frombuffer(_buffer.getvalue(), np.uint8)


def decode(payload: bytes) -> Audio:
    return Audio(_LEVELS.take(np.frombuffer(payload, np.uint8)), LINE_RATE)


def encode(audio: Audio) -> bytes:
    levels = np.rint(audio.resampled(LINE_RATE).samples.clip(-1, 1) * 32767).astype(np.int32)
    return bytes(_CODES[levels + 32767])
