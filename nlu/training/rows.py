"""The texts that the classifiers are fitted on, each in one fold."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch

from nlu.data import Example
from nlu.encoder import Matrix
from nlu.identity import text_key

FOLDS = 5
NEVER_HELD_OUT = -1

Report = Callable[[int, int], None]


@dataclass(frozen=True, eq=False)
class Rows:
    texts: Sequence[str]
    classes: int
    seed: int
    # Told how many batches have been done, and of how many.
    report: Report
    targets: torch.Tensor
    folds: torch.Tensor
    weights: torch.Tensor

    def lessons(self, batch: torch.Tensor) -> torch.Tensor:
        """How much each row counts for each fold's classifier: nothing for the one that holds it out."""
        return (self.folds[batch, None] != torch.arange(FOLDS)) * self.weights[batch, None]

    def in_order(self) -> Sequence[torch.Tensor]:
        return torch.split(torch.arange(len(self.texts)), 1024)

    def batches(self, size: int, epochs: int, fewest: int) -> tuple[int, Iterator[torch.Tensor]]:
        """How many there are, and their row numbers. Little data gets more epochs, to make up `fewest` batches."""
        each = -(-len(self.texts) // size)
        epochs = max(epochs, fewest // each)
        chance = torch.Generator().manual_seed(self.seed)
        orders = (torch.randperm(len(self.texts), generator=chance) for _ in range(epochs))
        return each * epochs, (batch for order in orders for batch in order.tensor_split(each))


def held_out(logits: torch.Tensor, folds: torch.Tensor) -> Matrix:
    """From every fold's logits for each row, those of the row's own."""
    return logits[torch.arange(len(folds)), folds.clamp(min=0)].numpy()


def assign_folds(examples: Sequence[Example], seed: int) -> list[int]:
    """Spread each intent evenly, and keep together a text's repeats, or a speaker's rows if there are many speakers."""
    by_speaker = len({example.speaker for example in examples}) > 4 * FOLDS
    keys = [(by_speaker and example.speaker) or text_key(example.request[0][0]) for example in examples]
    groups = defaultdict(list)
    for key, example in zip(keys, examples, strict=True):
        groups[key].append(example.intent)
    order = sorted(groups)
    random.Random(seed).shuffle(order)
    order.sort(key=lambda key: groups[key][0])
    fold_of = {key: position % FOLDS for position, key in enumerate(order)}
    # One example of a handful is too much to do without.
    spread = Counter(intent for intents in groups.values() for intent in set(intents))
    return [
        fold_of[key] if spread[example.intent] >= FOLDS and not example.doubted else NEVER_HELD_OUT
        for key, example in zip(keys, examples, strict=True)
    ]
