from dataclasses import replace

import ctranslate2
import pytest

from asr.errors import RecognitionError
from asr.hypotheses import bare
from asr.language import LanguageChoice
from asr.recogniser import Expected, Segment
from asr.whisper.model import Whisper
from asr.whisper.script import in_script_of
from bot.inference.device import load_cublas
from bot.models.pretrained import plain_folder, whisper_folder
from tests.support.sounds import hiss, joined, music, trimmed
from tests.support.values import BALANCE, FREEZE

ENGLISH = LanguageChoice("en-GB")
EITHER = LanguageChoice("en-GB", ("en-GB", "de-DE"))
GERMAN = "Ich habe eine Frage zu meinem Konto und zu meiner Karte."


def segment(audio, language=ENGLISH):
    return Segment(joined(hiss(300), audio), language)


def test_speech_gives_distinct_weighted_hypotheses(whisper, speak):
    (result,) = whisper.recognise([segment(speak("Seven."))], 5)
    texts, weights = [bare(h.text) for h in result.hypotheses], [h.weight for h in result.hypotheses]
    assert texts[0] in ("7", "seven")
    assert len(set(texts)) == len(texts) > 1
    assert weights == sorted(weights, reverse=True)
    assert sum(weights) == pytest.approx(1)


def test_a_batched_result_matches_the_single_one(whisper, speak):
    segments = [
        segment(speak(FREEZE)),
        segment(speak("Yes.")),
        segment(speak(GERMAN, "de-DE"), EITHER),
        segment(speak(BALANCE)),
    ]
    for batched, one in zip(whisper.recognise(segments, 5), segments, strict=True):
        (alone,) = whisper.recognise([one], 5)
        assert batched.language == alone.language
        assert [h.text for h in batched.hypotheses] == [h.text for h in alone.hypotheses]
        assert [h.weight for h in batched.hypotheses] == pytest.approx([h.weight for h in alone.hypotheses], abs=0.02)


def test_no_said_twenty_times_is_a_short_hypothesis(whisper, speak):
    (result,) = whisper.recognise([segment(joined(*[trimmed(speak("No.")), hiss(40)] * 20))], 5)
    assert bare(result.hypotheses[0].text) in ("no", "nono")


@pytest.mark.parametrize(("word", "digit"), [("Two", "2"), ("Five", "5"), ("Seven", "7")])
def test_a_digit_is_never_doubled(whisper, speak, word, digit):
    (result,) = whisper.recognise([segment(speak(f"{word}."))], 5)
    assert result.hypotheses
    assert all(bare(h.text).replace(word.lower(), digit).count(digit) <= 1 for h in result.hypotheses)


def test_the_language_is_detected_among_those_configured(whisper, speak):
    segments = [segment(speak(GERMAN, "de-DE"), EITHER), segment(speak(FREEZE), EITHER)]
    assert [result.language.current for result in whisper.recognise(segments, 5)] == ["de-DE", "en-GB"]


def test_an_accented_okay_keeps_the_language(whisper, speak):
    (result,) = whisper.recognise([segment(speak("Okay.", "de-DE"), EITHER)], 5)
    assert result.language == EITHER


def test_a_language_that_whisper_lacks_is_named(whisper):
    with pytest.raises(RecognitionError, match="zu-ZA"):
        whisper.recognise([Segment(hiss(500), LanguageChoice("zu-ZA"))], 5)


@pytest.mark.skipif(not ctranslate2.get_cuda_device_count(), reason="needs a GPU")
def test_on_a_gpu_a_batched_result_matches_the_single_one(speak, tmp_path):
    load_cublas()
    whisper = Whisper(whisper_folder("openai/whisper-tiny", tmp_path, "float16"), "cuda", "float16")
    segments = [segment(speak(FREEZE)), segment(speak(BALANCE))]
    batched, alone = whisper.recognise(segments, 5), [whisper.recognise([one], 5)[0] for one in segments]
    assert [bare(r.hypotheses[0].text) for r in batched] == [bare(r.hypotheses[0].text) for r in alone]
    assert "card" in batched[0].hypotheses[0].text


def test_translation_leaves_the_transcript_as_it_was_and_skips_english_and_numbers(whisper, speak, tmp_path):
    german = segment(speak(GERMAN, "de"), LanguageChoice("de-DE"))
    segments = [
        german,
        segment(speak(BALANCE)),
        Segment(speak("vier zwei", "de"), german.language, Expected(dictation=True)),
    ]
    translating = Whisper(whisper_folder("openai/whisper-base", tmp_path, "int8"), translates=True)
    translated, english, number = translating.recognise(segments, 5)
    (plain,) = whisper.recognise([german], 5)
    assert translated.hypotheses[0].text == plain.hypotheses[0].text
    assert "my card" in translated.english[0].text
    assert plain.english == english.english == number.english == ()


def test_a_model_shaped_like_turbo_is_refused_for_translation_under_any_name(tmp_path):
    from transformers import AutoTokenizer, WhisperConfig, WhisperForConditionalGeneration

    from asr.whisper.conversion import convert_whisper

    sizes = {"d_model": 12, "encoder_layers": 1, "encoder_ffn_dim": 8, "decoder_ffn_dim": 8}
    config = WhisperConfig(num_mel_bins=128, decoder_layers=4, **sizes)
    WhisperForConditionalGeneration(config).save_pretrained(source := tmp_path / "renamed")
    AutoTokenizer.from_pretrained(plain_folder("openai/whisper-base", tmp_path)).save_pretrained(source)
    convert_whisper(source, tmp_path / "converted", "int8")
    assert Whisper(tmp_path / "converted").knows("de")
    with pytest.raises(RecognitionError, match="not trained to translate"):
        Whisper(tmp_path / "converted", translates=True)


@pytest.mark.parametrize("text", ["Yes.", "No.", "Yes, but wait.", "Operator."])
def test_listening_for_yes_or_no_changes_no_other_answer(whisper, speak, text):
    asked = replace(segment(speak(text)), expected=Expected(("yes", "no", "yeah", "nope")))
    assert bare(whisper.recognise([asked], 5)[0].hypotheses[0].text) == bare(text)


def test_a_bots_rare_word_is_spelt_its_way(whisper, speak):
    plain = segment(speak("I would like to close my Flexy Saver account."))
    boosted = replace(plain, expected=Expected(vocabulary=("Flexisaver",)))
    assert ["Flexisaver" in each.hypotheses[0].text for each in whisper.recognise([plain, boosted], 5)] == [False, True]


def test_a_screen_passes_speech_and_holds_back_music(whisper, speak):
    assert whisper.with_speech([segment(music(2000)), segment(speak("Thank you.")), segment(hiss(900, 0.1))]) == [1]


@pytest.mark.slow
def test_turbo_hears_no_words_in_music_and_says_a_short_word_once(whisper, speak, tmp_path):
    turbo = Whisper(whisper_folder("openai/whisper-large-v3-turbo", tmp_path, "int8"), screen=whisper)
    on_hold, thanks = turbo.recognise([segment(music(2000)), segment(speak("Thank you."))], 5)
    assert on_hold.hypotheses == () and bare(thanks.hypotheses[0].text) == "thankyou"


def test_chinese_is_written_in_the_script_of_its_variety():
    assert [in_script_of(tag, "银行帳戶") for tag in ("zh", "zh-TW", "ja")] == ["银行帐户", "銀行帳戶", "银行帳戶"]
