"""The real transducer."""

import json
from datetime import datetime

import numpy as np
import pytest
import torch
from transformers import AutoProcessor, ParakeetForTDT, ParakeetTDTConfig

from asr.errors import RecognitionError
from asr.hypotheses import bare
from asr.language import LanguageChoice
from asr.recogniser import MODEL_RATE, Expected, Segment
from asr.transducer.conversion import convert_transducer
from asr.transducer.features import log_mel
from asr.transducer.graph import quantised
from asr.transducer.model import Transducer
from asr.transducer.networks import OnnxEncoder
from asr.transducer.torch_encoder import TorchEncoder
from bot.config.values import ValueRule
from bot.dialogue.value_reader import ValueReader
from bot.dialogue.words import WordMatcher
from bot.inference.recognisers import TRANSDUCER
from bot.models.pretrained import plain_folder
from telephony.audio import Audio
from tests.support.sounds import hiss, joined, music, tones
from tests.support.values import BALANCE, FREEZE

ENGLISH = LanguageChoice("en-GB")
YES_OR_NO = Expected(("yes", "no", "yeah", "nope"))


def hear(transducer, audio, language=ENGLISH, expected=Expected(), beam=5):  # noqa: B008
    return transducer.recognise([Segment(joined(hiss(300), audio), language, expected)], beam)[0]


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    return plain_folder(TRANSDUCER, tmp_path_factory.mktemp("nowhere"))


def test_the_narrowest_search_in_int8_writes_what_transformers_does(transducer, published, speak):
    model, processor = ParakeetForTDT.from_pretrained(published), AutoProcessor.from_pretrained(published)
    for text in (FREEZE, BALANCE, "I am moving house next week, and would like to change my address."):
        audio = joined(hiss(300), speak(text)).resampled(MODEL_RATE)
        output = model.generate(**processor(audio.samples, sampling_rate=MODEL_RATE, return_tensors="pt"))
        (greedy,) = processor.batch_decode(output.sequences, skip_special_tokens=True)
        (ours,) = transducer.recognise([Segment(audio, ENGLISH)], beam=1)[0].hypotheses
        assert bare(ours.text) == bare(greedy) == bare(text)


def test_the_features_are_those_of_transformers(published):
    noise = Audio(hiss(3000, 0.1).samples, MODEL_RATE)
    theirs = AutoProcessor.from_pretrained(published)(noise.samples, sampling_rate=MODEL_RATE, return_tensors="pt")
    assert log_mel(noise, 128) == pytest.approx(theirs["input_features"][0, :150].numpy(), abs=0.01)


def test_doubtful_speech_gives_distinct_weighted_hypotheses(transducer, speak):
    hypotheses = hear(transducer, speak("Please ask Mister Szczepanowski about the Llandudno branch.")).hypotheses
    assert len({bare(each.text) for each in hypotheses}) == len(hypotheses) > 1
    assert sum(each.weight for each in hypotheses) == pytest.approx(1)


def test_a_bots_rare_word_is_spelt_its_way_but_not_heard_where_it_was_not_said(transducer, speak):
    said, vocabulary = speak("I would like to close my Flexy Saver account."), Expected(vocabulary=("Flexisaver",))
    assert "flexisaver" not in hear(transducer, said).hypotheses[0].text.lower()
    assert "flexisaver" in hear(transducer, said, expected=vocabulary).hypotheses[0].text.lower()
    assert bare(hear(transducer, speak(FREEZE), expected=vocabulary).hypotheses[0].text) == bare(FREEZE)


@pytest.mark.parametrize("beam", [1, 5])
def test_words_that_only_begin_like_a_rare_phrase_are_kept(transducer, speak, beam):
    text, vocabulary = "I have a question about international payments.", ("international transfers",)
    assert bare(
        hear(transducer, speak(text), ENGLISH, Expected(vocabulary=vocabulary), beam).hypotheses[0].text
    ) == bare(text)


def test_an_expected_length_invents_no_digit_and_drops_none(transducer, speak):
    reader = ValueReader(ValueRule(), "en", WordMatcher([]), datetime(2026, 1, 14))
    for text, digits in (("Four, seven, one.", "471"), ("Four, seven, one, nine, two.", "47192")):
        heard = hear(transducer, speak(text), expected=Expected(reader.hints.answers, dictation=True, length=(4, 4)))
        assert reader.candidates(heard.hypotheses)[0].value == digits
        assert not any(len(each.value) == 4 for each in reader.candidates(heard.hypotheses))


def test_it_keeps_to_the_letters_of_the_calls_language(transducer, speak):
    hypotheses = hear(transducer, speak(BALANCE), LanguageChoice("ru")).hypotheses
    assert not any(letter.isascii() and letter.isalpha() for each in hypotheses for letter in each.text)


def test_the_language_is_detected_and_a_short_word_does_not_change_it(transducer, speak):
    either = LanguageChoice("de-DE", ("de-DE", "en-GB", "fr"))
    assert hear(transducer, speak(FREEZE), either).language == LanguageChoice("en-GB", either.candidates, True)
    assert hear(transducer, speak("Okay."), either).language == either


def test_a_short_answer_is_heard_in_the_calls_language(transducer, speak):
    """It sounds the same as an English word, which the model would otherwise write."""
    said, french = speak("Wee."), LanguageChoice("fr")
    plain, asked = (hear(transducer, said, french, Expected(answers)).hypotheses for answers in ((), ("oui", "non")))
    assert bare(asked[0].text) == "oui" and asked[0].weight > sum(h.weight for h in plain if bare(h.text) == "oui")


@pytest.mark.parametrize("text", ["Yes.", "No.", "Yes, but wait.", "Agent.", "No thanks.", "Pardon?"])
def test_listening_for_yes_or_no_changes_no_other_answer(transducer, speak, text):
    best = hear(transducer, speak(text), expected=YES_OR_NO).hypotheses[0]
    assert bare(best.text) == bare(text) and best.weight > 0.75


@pytest.mark.parametrize(
    "sound", [Audio.silence(0), Audio.silence(2000), hiss(2000, 0.2), music(2000), tones(900, 425)]
)
def test_what_is_not_speech_gives_no_words(transducer, sound):
    assert transducer.recognise([Segment(sound, ENGLISH, YES_OR_NO)], 5)[0].hypotheses == ()


def test_what_it_cannot_take_is_named(transducer):
    with pytest.raises(RecognitionError, match="does not know the language th"):
        hear(transducer, hiss(500), LanguageChoice("th"))
    with pytest.raises(RecognitionError, match="at most 30 s"):
        hear(transducer, hiss(30_000))


def test_no_pair_of_weights_can_overflow_on_a_processor_without_vnni():
    weights, scales = quantised(exact := np.random.default_rng(0).normal(size=(64, 256)))
    assert np.abs(weights[0::2].astype(int) + weights[1::2]).max() * 255 < 2**15
    assert pytest.approx(exact, abs=0.03) == (weights * scales).T


@pytest.fixture(scope="module")
def small(published, tmp_path_factory):
    """Random weights, converted for each device."""
    config, folder = json.loads((published / "config.json").read_text()), tmp_path_factory.mktemp("small")
    config["encoder_config"] |= {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2}
    torch.manual_seed(0)
    model = ParakeetForTDT(ParakeetTDTConfig(**config | {"decoder_hidden_size": 32}))
    for name, weights in model.named_parameters():
        weights.data.normal_(0, 1 if "bias_" in name else weights[0].numel() ** -0.5 if weights.dim() > 1 else 0.5)
    model.save_pretrained(folder / "source")
    (folder / "source/tokenizer.json").symlink_to(published / "tokenizer.json")
    for form in ("int8", "float16"):
        (folder / form).mkdir()
        convert_transducer(folder / "source", folder / form, form)
    return folder


GPU = pytest.param("cuda", "float16", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))


@pytest.mark.parametrize(("device", "compute_type"), [("cpu", "float32"), ("cpu", "float16"), GPU])
def test_a_padded_batch_under_torch_matches_each_segment_alone_in_int8(small, device, compute_type):
    batch = [log_mel(hiss(ms, 0.1, seed=ms), 128) for ms in (410, 3000, 1234)]
    batched = TorchEncoder(small / "float16", device, compute_type)(batch)
    for padded, alone in zip(batched, OnnxEncoder(small / "int8")(batch), strict=True):
        assert np.linalg.norm(padded - alone) < 0.05 * np.linalg.norm(alone)


def test_the_gpus_path_recognises_a_batch_in_order(small):
    model = Transducer(small / "float16", "cpu", "float32", cores=2)
    segments = [Segment(hiss(ms, 0.1, seed=ms), ENGLISH) for ms in (400, 900)]
    assert model.recognise(segments, 1) == [model.recognise([each], 1)[0] for each in segments]


def test_another_kind_of_model_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "parakeet_ctc"}')
    with pytest.raises(RecognitionError, match="not a transducer"):
        convert_transducer(tmp_path, tmp_path, "int8")
