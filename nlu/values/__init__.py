"""The values that a bot can ask for. Each type is a module of `types`, whose `TYPE` is a `ValueType`."""

import importlib

from nlu.values.base import ValueType

TYPE_NAMES = (
    "digits", "code", "postcode", "number", "amount", "date", "birth_date", "time", "choice", "name", "phone", "text",
)  # fmt: skip


def type_named(name: str) -> ValueType:
    kind: ValueType = importlib.import_module(f"{__name__}.types.{name}").TYPE
    return kind
