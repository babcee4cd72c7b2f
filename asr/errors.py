"""Failures that a user can mend. Each message says how."""


class RecognitionError(Exception):
    """A recogniser cannot be loaded, or cannot do what was asked of it."""
