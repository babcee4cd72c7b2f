from asr.language import LanguageChoice

OPEN = LanguageChoice("en-GB", ("en-US", "en-GB", "de-DE"))


def test_only_configured_languages_are_chosen():
    assert OPEN.given({"nl": 0.7, "de": 0.25, "en": 0.05}).current == "de-DE"


def test_when_detection_is_unsure_the_more_fluent_decoding_wins():
    unsure = {"en": 0.6, "de": 0.3}
    assert OPEN.close_candidates(unsure) == ["en-GB", "de-DE"]
    assert OPEN.given(unsure, {"en-GB": -1.0, "de-DE": -0.3}).current == "de-DE"
    assert OPEN.close_candidates({"en": 0.95, "de": 0.05}) == []


def test_a_single_word_never_changes_the_language():
    assert not OPEN.is_open(1000)
    assert OPEN.is_open(2000)


def test_the_variety_stays_when_its_language_is_heard():
    assert OPEN.given({"en": 0.9, "de": 0.1}) == LanguageChoice("en-GB", OPEN.candidates, established=True)


def test_an_established_language_gives_way_only_to_long_clear_speech():
    english = OPEN.given({"en": 0.9, "de": 0.1})
    assert not english.is_open(2000)
    assert english.given({"en": 0.05, "de": 0.6, "nl": 0.35}).current == "en-GB"
    assert english.given({"en": 0.02, "de": 0.98}).current == "de-DE"


def test_nothing_is_detected_among_varieties_of_one_language():
    assert not LanguageChoice("en-GB", ("en-GB", "en-US")).is_open(10_000)


def test_brief_speech_chooses_only_if_it_is_clear_and_does_not_settle_the_language():
    assert OPEN.given({"en": 0.2, "de": 0.8}, duration_ms=1300) == OPEN
    assert OPEN.given({"en": 0.05, "de": 0.95}, duration_ms=1300) == LanguageChoice("de-DE", OPEN.candidates)
