"""Each folder in nlu/languages is whole. English is the measure of the others."""

import re
import shutil
import tomllib
from collections import defaultdict
from dataclasses import asdict
from importlib.util import find_spec

import pytest
from pydantic import TypeAdapter

from bot.config.folder import open_bot
from bot.config.reading import read_yaml
from bot.config.schema import Prompts, WordLists
from bot.config.templates import write_template
from bot.dialogue.catalog import build_catalog
from bot.dialogue.words import WordKind
from bot.server.carriers.twilio.clips import in_twilio_voice
from collection.curation.redaction.spans import compiled
from nlu import languages
from nlu.data.labels import language_tag
from nlu.languages import CAMPAIGN, DIALOGUE_ACTS, FOLDER, OFF_TOPIC, PHRASEBOOK, REDACTION, REQUESTS, SETTINGS
from nlu.prediction.acts import DialogueAct
from telephony.line import Prompt

FILES = (SETTINGS, PHRASEBOOK, CAMPAIGN, REDACTION, OFF_TOPIC, DIALOGUE_ACTS, REQUESTS)
CODES = sorted({path.parent.name for name in FILES for path in FOLDER.glob(f"*/{name}")})
# The other folders hold only TOML, for bots that bring their own texts.
BUILT_IN = [code for code in CODES if any(path.suffix in (".yaml", ".txt") for path in (FOLDER / code).iterdir())]
FEWEST_OFF_TOPIC = 30


def placeholders(text):
    return set(re.findall(r"\{\w*\}", text))


def problems_in(folder):
    if missing := [f"{name} is missing" for name in FILES if not (folder / name).exists()]:
        return missing
    problems = []
    for name, sections in ((PHRASEBOOK, ["prompts"]), (CAMPAIGN, ["draft", "texts"])):
        document, english = read_yaml(folder / name), read_yaml(FOLDER / "en" / name)
        for section in sections:
            texts, wanted = document.get(section) or {}, english[section]
            problems += [f"{name}: {section}.{key} is unknown" for key in texts if key not in wanted]
            for key in wanted:
                if not texts.get(key):
                    problems.append(f"{name}: {section}.{key} is missing")
                    continue
                has, needs = placeholders(texts[key]), placeholders(wanted[key])
                problems += [f"{name}: {section}.{key} lacks {each}" for each in sorted(needs - has)]
                problems += [f"{name}: {section}.{key} must not have {each}" for each in sorted(has - needs)]
    words = read_yaml(folder / PHRASEBOOK).get("words") or {}
    problems += [f"{PHRASEBOOK}: words.{kind} is missing" for kind in WordKind if not words.get(kind)]
    problems += [f"{PHRASEBOOK}: words.{key} is unknown" for key in words if key not in WordLists.model_fields]
    for name, keys in (
        (SETTINGS, ["refusal", "conjunction", "addition"]),
        (REDACTION, ["digits", "secrets", "addresses", "sample_cues"]),
    ):
        document = tomllib.loads((folder / name).read_text(encoding="utf-8"))
        problems += [f"{name}: {key} is missing" for key in keys if not document.get(key)]
    acts = [act for act in DialogueAct if act is not DialogueAct.REQUEST]
    for name, keys, fewest in ((DIALOGUE_ACTS, acts, 8), (REQUESTS, languages.language_table("en", REQUESTS), 1)):
        document = tomllib.loads((folder / name).read_text(encoding="utf-8"))
        problems += [f"{name}: {key} needs {fewest} sentences" for key in keys if len(document.get(key, ())) < fewest]
        problems += [f"{name}: {key} is unknown" for key in document if key not in keys]
    if len(re.findall(r"(?m)^[^#\n]", (folder / OFF_TOPIC).read_text(encoding="utf-8"))) < FEWEST_OFF_TOPIC:
        problems.append(f"{OFF_TOPIC} has fewer than {FEWEST_OFF_TOPIC} sentences")
    return problems


@pytest.mark.parametrize("code", BUILT_IN)
def test_a_built_in_language_is_whole(code):
    problems = problems_in(FOLDER / code)
    assert not problems, "\n".join([f"In {FOLDER / code}:", *problems])


def test_english_has_every_prompt_of_the_schema():
    assert read_yaml(FOLDER / "en" / PHRASEBOOK)["prompts"].keys() == Prompts.model_fields.keys()


def test_what_is_missing_is_named(tmp_path):
    folder = shutil.copytree(FOLDER / "de", tmp_path / "sv")
    for name, old, new in (
        (PHRASEBOOK, "  hold:", "  # hold:"),
        (PHRASEBOOK, "Geht es um {name}", "Geht es um {namn}"),
        (PHRASEBOOK, "  decline:", "  # decline:"),
        (CAMPAIGN, "  saved:", "  # saved:"),
        (REDACTION, "digits =", "# digits ="),
    ):
        (folder / name).write_text((folder / name).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert problems_in(folder) == [
        "phrasebook.yaml: prompts.confirm lacks {name}",
        "phrasebook.yaml: prompts.confirm must not have {namn}",
        "phrasebook.yaml: prompts.hold is missing",
        "campaign.yaml: texts.saved is missing",
        "phrasebook.yaml: words.decline is missing",
        "redaction.toml: digits is missing",
    ]
    (folder / OFF_TOPIC).unlink()
    assert problems_in(folder) == ["off_topic.txt is missing"]


@pytest.mark.parametrize("code", CODES)
def test_settings_and_cues_are_valid(code):
    assert language_tag(code) == code and "-" not in code, "Name the folder with the language's code alone."
    settings, path = languages.language_settings(code), languages.language_file(code, REDACTION)
    TypeAdapter(languages.LanguageSettings).validate_python(asdict(settings))
    document = tomllib.loads(path.read_text(encoding="utf-8")) if path else {}
    cues = defaultdict(list, TypeAdapter(dict[languages.RedactionKey, list[str]]).validate_python(document))
    for pattern in (
        settings.refusal,
        settings.negation,
        settings.conjunction,
        settings.addition,
        *cues["addresses"],
        *cues["names"],
        *cues["sample_patterns"],
    ):
        assert pattern is None or not compiled(pattern).search(""), f"{pattern} matches every text."
    assert all(voice.keys() == {"language", "name"} for voice in settings.twilio_voices.values())
    for kind, key in (("person", "name_locales"), ("lorem", "word_locales"), ("address", "country_locales")):
        assert [locale for locale in cues[key] if not find_spec(f"faker.providers.{kind}.{locale}")] == []


def test_a_blank_bot_is_ready_for_calls_in_every_built_in_language(tmp_path):
    write_template(tmp_path, "blank", ["en"])
    (tmp_path / "bot.yaml").write_text(f"languages: {BUILT_IN}\nintents: {{other: {{action: transfer}}}}\n")
    prompts = build_catalog(open_bot(tmp_path)).prompts
    assert len({prompts[code]["greeting"].text for code in BUILT_IN}) == len(BUILT_IN)


def test_a_variety_has_its_languages_settings_and_an_unknown_language_has_the_defaults():
    assert languages.language_settings("ar-EG").right_to_left and languages.language_settings("he").right_to_left
    assert languages.language_settings("sw") == languages.LanguageSettings()
    assert languages.language_file("../languages/en", PHRASEBOOK) is None
    assert "he" not in languages.built_in_languages()


@pytest.mark.parametrize(
    ("tag", "twilio_language"), [("en-US", "en-US"), ("en-IE", "en-GB"), ("zh-CN", "cmn-CN"), ("th", None)]
)
def test_twilio_reads_in_the_varietys_voice_or_else_the_languages(tag, twilio_language):
    voice = in_twilio_voice(Prompt("trouble", "Sorry.", tag)).voice
    assert (voice and voice["language"]) == twilio_language
