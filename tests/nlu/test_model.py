import json

import numpy as np
import pytest

from bot.cache.models import encoder_folder
from nlu.decision import Decision, Thresholds, decide
from nlu.encoder import Encoder
from nlu.errors import ModelError
from nlu.model import IntentModel
from tests.support.values import BALANCE, FREEZE

THRESHOLDS = Thresholds(act=0.7, confirm=0.3)


@pytest.fixture(scope="module")
def encoder(bank):
    return Encoder(encoder_folder(bank.model.card.encoder, bank.bot.folder, "int8"))


@pytest.mark.parametrize(
    ("balance", "out_of_scope", "decision"),
    [(0.9, 0, Decision.ACT), (0.5, 0.1, Decision.CONFIRM), (0.4, 0.5, Decision.REJECT), (0.1, 0.8, Decision.REJECT)],
)
def test_the_intent_is_always_a_real_one_and_the_thresholds_decide(balance, out_of_scope, decision):
    prediction = decide({"balance": balance, "freeze": 0.05, "out_of_scope": out_of_scope}, THRESHOLDS, {})
    assert (prediction.intent, prediction.decision) == ("balance", decision)


def test_hypotheses_are_encoded_as_one_batch_and_combined_by_weight(bank, encoder):
    batches = []
    requests = [[(BALANCE, 0.6), (FREEZE, 0.4)], [(FREEZE, 0.8), (BALANCE, 0.2)]]
    model = IntentModel.load(bank.model.folder)
    first, second = model.predict(requests, lambda texts: batches.append(texts) or encoder.encode(texts), THRESHOLDS)
    assert len(batches) == 1
    assert (first.intent, first.decision) == ("balance", Decision.CONFIRM)
    assert (second.intent, second.confidence) == ("freeze", pytest.approx(0.8, abs=0.03))


def test_a_text_is_encoded_alike_alone_and_padded_in_a_batch(encoder):
    alone, batched = encoder.encode([BALANCE])[0], encoder.encode([BALANCE, FREEZE * 4])[0]
    assert np.dot(alone, batched) == pytest.approx(1, abs=0.002)


def test_a_saved_model_is_only_json_and_safetensors(bank):
    assert {path.suffix for path in bank.model.folder.iterdir()} == {".json", ".safetensors"}


def test_a_model_of_another_format_is_refused_by_name(bank_copy):
    path = bank_copy / "models" / "0001" / "model.json"
    path.write_text(json.dumps({"format_version": 2}))
    with pytest.raises(ModelError, match="format 2"):
        IntentModel.load(path.parent)


def test_damaged_weights_are_reported(bank_copy):
    (bank_copy / "models" / "0001" / "mlp.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="damaged"):
        IntentModel.load(bank_copy / "models" / "0001")
