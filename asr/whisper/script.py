"""Whisper writes Chinese now in simplified characters, now in traditional ones. A bot's texts use only one."""

from collections.abc import Callable
from functools import cache

import langcodes
from opencc import OpenCC

from asr.language import language_code


def in_script_of(language: str, text: str) -> str:
    return _converter(language)(text) if language_code(language) == "zh" else text


@cache
def _converter(language: str) -> Callable[[str], str]:
    convert: Callable[[str], str] = OpenCC(
        "s2t" if langcodes.get(language).maximize().script == "Hant" else "t2s"
    ).convert
    return convert
