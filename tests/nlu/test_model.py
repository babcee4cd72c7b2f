import json

import pytest

from nlu.errors import ModelError
from nlu.model import IntentModel
from nlu.prediction.classifier import Runtime
from nlu.prediction.decision import Decision, Thresholds
from tests.support.values import BALANCE, FREEZE

THRESHOLDS = Thresholds(act=0.7, confirm=0.3)


@pytest.fixture(scope="module")
def predict(bank, encoder):
    model = IntentModel.load(bank.model.folder).start(Runtime(encoder.encode))
    return lambda text: model.predict([[(text, 1)]], bank.model.thresholds)[0]


def test_chinese_gives_one_intent_in_either_script_with_or_without_spaces(predict):
    texts = ["我的银行卡丢了，请帮我冻结", "我的銀行卡丟了，請幫我凍結"]
    for text in texts + [" ".join(text) for text in texts]:
        assert (predict(text).intent, predict(text).decision) == ("freeze", Decision.ACT)


@pytest.mark.parametrize(
    "text", ["What's for breakfast", "um", "I don't want to freeze my card", "Ich will meine Karte nicht sperren"]
)
def test_chatter_and_refusals_are_never_acted_on(predict, text):
    assert predict(text).decision is not Decision.ACT


def test_hypotheses_are_encoded_as_one_batch_and_combined_by_weight(bank, encoder):
    batches = []
    requests = [[(BALANCE, 0.6), (FREEZE, 0.4)], [(FREEZE, 0.8), (BALANCE, 0.2)]]
    model = IntentModel.load(bank.model.folder)
    runtime = Runtime(lambda texts: batches.append(texts) or encoder.encode(texts))
    first, second = model.start(runtime).predict(requests, THRESHOLDS)
    assert len(batches) == 1
    alone = [each["freeze"] for each in model.start(runtime).probabilities([[(BALANCE, 1)], [(FREEZE, 1)]])]
    assert (first.intent, first.decision) == ("balance", Decision.CONFIRM)
    assert first.choices == ("balance", "freeze")
    assert (second.intent, second.confidence) == ("freeze", pytest.approx(0.2 * alone[0] + 0.8 * alone[1], abs=0.02))


def test_a_saved_model_is_only_json_and_safetensors(bank):
    assert {path.suffix for path in bank.model.folder.iterdir()} == {".json", ".safetensors"}


def test_a_model_of_another_format_is_refused_by_name(bank_copy):
    path = bank_copy / "models" / "0001" / "model.json"
    path.write_text(json.dumps({"format_version": 3}))
    with pytest.raises(ModelError, match="format 3"):
        IntentModel.load(path.parent)


def test_damaged_weights_are_reported(bank_copy):
    (bank_copy / "models" / "0001" / "mlp.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="damaged"):
        IntentModel.load(bank_copy / "models" / "0001")
