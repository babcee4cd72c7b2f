"""The few fixed shapes in which Whisper runs. Segments of one shape can share a batch without affecting each other."""

from dataclasses import dataclass

from asr.errors import RecognitionError


@dataclass(frozen=True)
class Shape:
    longest_segment_ms: int
    window_ms: int
    most_tokens: int
    dictation: bool = False


# Whisper was trained on 30 s windows. It copes with the speech plus 2 s, at a quarter of the cost, but under 8 s it
# starts to loop and to double digits. The token caps fit fast Russian or Korean, and bound the cost of a loop.
SHAPES = (
    Shape(2_000, 8_000, 32),
    Shape(6_000, 8_000, 80),
    Shape(10_000, 12_000, 128),
    Shape(30_000, 30_000, 224),
)
# In a fitted window Whisper more often loses count of a digit that is repeated.
FOR_DIGITS = Shape(30_000, 30_000, 128, dictation=True)


def shape_for(duration_ms: int, dictation: bool = False) -> Shape:
    for shape in (FOR_DIGITS,) if dictation else SHAPES:
        if duration_ms <= shape.longest_segment_ms:
            return shape
    raise RecognitionError("Whisper takes at most 30 s at once. Recognise longer speech in segments.")
