"""Failures that a user can fix. Each message says how."""

CANNOT_TRANSLATE = (
    "was not trained to translate, and would answer in the caller's language. "
    "Set `models.recogniser` to another, such as openai/whisper-large-v3, or train without translation."
)


class RecognitionError(Exception):
    """A recogniser cannot be loaded, or cannot do what was asked of it."""
