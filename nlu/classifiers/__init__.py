"""One file for each classifier. Its name is what `--classifier` takes, and its `KIND` is a `nlu.life_cycle.Kind`.

A server imports these files, so each imports torch only inside the functions that train.
"""

import importlib
import pkgutil
from typing import TYPE_CHECKING

from nlu.errors import ModelError

if TYPE_CHECKING:
    from nlu.life_cycle import Kind

DEFAULT = "mlp"


def names() -> list[str]:
    return sorted((module.name for module in pkgutil.iter_modules(__path__)), key=lambda name: (name != DEFAULT, name))


def kind_named(name: str) -> "Kind":
    if name not in names():
        raise ModelError(f"This Intentline has no classifier named {name!r}. It has {', '.join(names())}.")
    kind: Kind = importlib.import_module(f"{__name__}.{name}").KIND
    return kind
