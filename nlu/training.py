"""Fitting an intent model. This imports torch, so it belongs in a child process.

The constants were chosen by training on the banking template and scoring on MInDS-14's training part.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import nn

from nlu.card import ModelCard
from nlu.data import Example
from nlu.encoder import Encode, Matrix
from nlu.mlp import Mlp
from nlu.model import IntentModel
from nlu.ngrams import Ngrams, count_ngrams

_SEED = 0
_BATCH_SIZE = 64
# Adding two classifiers' logits counts the same evidence twice, so each is scaled down.
_SCALE = 0.8


def fit(examples: Sequence[Example], encoder_name: str, encode: Encode) -> IntentModel:
    labels = sorted({example.intent for example in examples})
    card = ModelCard(
        encoder=encoder_name,
        labels=labels,
        parents={example.intent: example.parent for example in examples if example.parent},
        languages=sorted({example.language for example in examples if example.language}),
        examples=len(examples),
    )
    index = {label: number for number, label in enumerate(labels)}
    texts, targets = [e.text for e in examples], torch.tensor([index[e.intent] for e in examples])
    torch.manual_seed(_SEED)
    return IntentModel(card, _fit_mlp(encode(texts), targets, len(labels)), _fit_ngrams(texts, targets, len(labels)))


def _fit_mlp(vectors: Matrix, targets: torch.Tensor, classes: int) -> Mlp:
    centre, spread = vectors.mean(axis=0), float(vectors.std(axis=0).mean()) + 1e-6
    inputs = torch.from_numpy((vectors - centre) / spread)
    hidden, output = nn.Linear(inputs.shape[1], 512), nn.Linear(512, classes)
    network = nn.Sequential(nn.Dropout(0.5), hidden, nn.ReLU(), output)
    batches = list(_batches(len(inputs), epochs=20))
    optimiser = torch.optim.AdamW(network.parameters(), lr=1e-3, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, len(batches))
    for batch in batches:
        optimiser.zero_grad()
        torch.autograd.backward(
            nn.functional.cross_entropy(network(inputs[batch]), targets[batch], label_smoothing=0.05)
        )
        optimiser.step()
        schedule.step()
    w1, b1, w2, b2 = (parameter.detach().numpy() for parameter in network.parameters())
    # The standardisation is folded into the first layer.
    return Mlp(w1 / spread, b1 - w1 @ centre / spread, w2 * _SCALE, b2 * _SCALE)


def _fit_ngrams(texts: Sequence[str], targets: torch.Tensor, classes: int) -> Ngrams:
    """Logistic regression by plain SGD, which touches only the rows in each batch. Stopping early regularises it."""
    counted = [count_ngrams(text) for text in texts]
    hashes, documents = np.unique(np.concatenate([hashes for hashes, _ in counted]), return_counts=True)
    kept = documents >= min(2, documents.max())
    idf = (np.log((1 + len(texts)) / (1 + np.append(documents[kept], 1))) + 1).astype(np.float32)
    weight = torch.zeros(len(idf) - 1, classes)
    ngrams = Ngrams(hashes[kept], idf, weight.numpy())
    features = [tuple(map(torch.from_numpy, ngrams.features(*counts))) for counts in counted]
    batches = list(_batches(len(texts), epochs=10))
    for step, batch in enumerate(batches):
        rows, values = (torch.cat(parts) for parts in zip(*(features[i] for i in batch.tolist()), strict=True))
        lengths = torch.tensor([len(features[i][0]) for i in batch.tolist()])
        logits = nn.functional.embedding_bag(
            rows, weight, lengths.cumsum(0) - lengths, mode="sum", per_sample_weights=values
        )
        errors = nn.functional.one_hot(targets[batch], classes) - logits.softmax(dim=1)
        rate = 3 * (1 - step / len(batches))
        weight.index_add_(0, rows, errors.repeat_interleave(lengths, dim=0) * values[:, None], alpha=rate)
    return replace(ngrams, weight=weight.numpy() * _SCALE)


def _batches(count: int, epochs: int) -> Iterator[torch.Tensor]:
    for _ in range(max(epochs, 100 * _BATCH_SIZE // max(count, _BATCH_SIZE))):
        yield from torch.split(torch.randperm(count), _BATCH_SIZE)
