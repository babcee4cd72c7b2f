"""Text that Whisper writes although nobody said it: loops, and phrases learnt from subtitles."""

import re
from collections.abc import Sequence

from asr.hypotheses import WORD, bare

_STUTTER = re.compile(r"([^\W\d]{1,4}?)\1{5,}")

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_SOUND_NOTE = re.compile(r"\[.*?\]|\(.*?\)|\*.*?\*|[♪♫]")


def without_subtitles(text: str, phrases: Sequence[str]) -> str:
    """Drop notes of sounds, and each sentence that holds one of the `phrases`, which have been through `bare`."""
    sentences = ((sentence, bare(sentence)) for sentence in _SENTENCE_END.split(_SOUND_NOTE.sub("", text)))
    return " ".join(sentence for sentence, key in sentences if not any(phrase in key for phrase in phrases)).strip()


def without_doubles(scored: Sequence[tuple[str, float]]) -> list[tuple[str, float]]:
    """Drop a hypothesis that only repeats a likelier one, as "2 2" and "two two" do "2"."""
    keys = {text: bare(text) for text, _ in scored}
    words = {text: [bare(word) for word in WORD.findall(text)] for text in keys}

    def doubles(text: str, other: str) -> bool:
        """One word may be spelt in several ways, so any word said twice counts as the double of any single word."""
        if len(words[text]) == 2 and words[text][0] == words[text][1] and len(words[other]) == 1:
            return True
        return bool(keys[other]) and keys[text] == 2 * keys[other]

    return [
        (text, score)
        for text, score in scored
        if not any(other_score > score and doubles(text, other) for other, other_score in scored)
    ]


def without_loops(text: str, cut_short: bool = False) -> str:
    """Keep one copy of whatever repeats itself.

    People repeat a word, and numbers repeat digits, so a word must come three times, and digits count as a loop
    only if they ran on until decoding was `cut_short`.
    """
    text = _STUTTER.sub(r"\1", text).strip()
    found = list(WORD.finditer(text))
    words, keys = [match.group() for match in found], [bare(match.group()) for match in found]
    lead = text[: found[0].start()] if found else text
    start = 0
    while start < len(keys):
        for size in range(1, (len(keys) - start) // 2 + 1):
            end = start + size
            while end < len(keys) and keys[end] == keys[end - size]:
                end += 1
            copies = (end - start) // size
            ran_out = cut_short and end >= len(keys) - 1
            numeric = all(key.isdigit() for key in keys[start : start + size])
            if copies >= (2 if size >= 3 else 3) and (ran_out or not numeric):
                repeats = slice(start + size, len(keys) if ran_out else start + copies * size)
                del words[repeats], keys[repeats]
                break
        start += 1
    return (lead + "".join(words)).rstrip(" ,，、-")
