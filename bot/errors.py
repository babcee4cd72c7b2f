"""Failures that a user can mend. Each message says how."""

from asr.errors import RecognitionError
from collection.errors import CollectionError
from nlu.errors import UnderstandingError
from telephony.errors import TelephonyError


class BotError(Exception):
    """A bot cannot do what was asked of it."""


class ConfigError(BotError):
    """A bot's folder or bot.yaml is wrong."""


class DownloadError(BotError):
    """A model could not be fetched."""


class Unreachable(BotError):
    """The database or the cluster cannot be used just now."""


class InferenceError(BotError):
    """The worker gave no result."""


# These are shown as a message. Anything else is a bug, and keeps its traceback.
EXPLAINED = (BotError, CollectionError, RecognitionError, TelephonyError, UnderstandingError)
