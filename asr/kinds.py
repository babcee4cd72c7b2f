"""The kinds of recogniser. Importing this loads none of their libraries."""

import json
from enum import StrEnum
from pathlib import Path

from asr.recogniser import WHOLE_DICTATION, SegmentationPolicy, Traits
from asr.whisper.windows import shape_for


class RecogniserKind(StrEnum):
    TRANSDUCER = "transducer"
    WHISPER = "whisper"
    VOSK = "vosk"

    @property
    def traits(self) -> Traits:
        return _TRAITS[self]

    @property
    def streams(self) -> bool:
        return self is RecogniserKind.VOSK


def kind_in(folder: Path) -> RecogniserKind | None:
    """Of a model as its makers published it, or as it was converted."""
    if (config := folder / "config.json").exists():
        is_transducer = str(json.loads(config.read_bytes()).get("model_type")).startswith("parakeet")
        return RecogniserKind.TRANSDUCER if is_transducer else RecogniserKind.WHISPER
    return RecogniserKind.VOSK if any((folder / name).exists() for name in ("am/final.mdl", "final.mdl")) else None


# It has kept up with the speech, and has to finish to give its n-best.
_INCREMENTAL = SegmentationPolicy(0, 10**9)
_TRAITS = {
    # Its cost grows with the audio, so little is ever encoded twice. A CPU gains nothing from a batch.
    RecogniserKind.TRANSDUCER: Traits(
        SegmentationPolicy(3000, 9600, shortens_pauses=True),
        WHOLE_DICTATION,
        lambda segment, on_gpu: segment.audio.duration_ms // 5000 if on_gpu else id(segment),
        tells_sentence_ends=True,
        calls_a_core=24,
    ),
    RecogniserKind.WHISPER: Traits(
        SegmentationPolicy(4000, 9600),
        WHOLE_DICTATION,
        lambda segment, on_gpu: shape_for(segment.audio.duration_ms, segment.expected.dictation),
    ),
    RecogniserKind.VOSK: Traits(_INCREMENTAL, _INCREMENTAL, lambda segment, on_gpu: None),
}
