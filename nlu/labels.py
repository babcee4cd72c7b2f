"""How intents and languages are named."""

import re

import langcodes

OUT_OF_SCOPE = "out_of_scope"


def name_key(name: str) -> str:
    """What is left of a label or a column's name without its case, spaces and separators."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def language_tag(text: str) -> str:
    """The standard spelling of a BCP 47 tag."""
    if not langcodes.tag_is_valid(text.strip()):
        raise ValueError(f"{text!r} is not a language tag. Write one such as en, en-GB or zh-CN")
    return langcodes.standardize_tag(text.strip())
