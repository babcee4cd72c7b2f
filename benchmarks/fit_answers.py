"""Fit a recogniser's `calibration`, which weighs expected answers against anything else (asr/answers.py).

    python -m benchmarks.fit_answers /usr/share/asterisk/sounds nvidia/parakeet-tdt-0.6b-v3 scores.pickle

Each trial plays one of the single words in Debian's asterisk-core-sounds-LANG-wav, in one of five languages, with echo
and with noise at 5 to 20 dB. A third of the trials expect four of those words, and a third four digits, and the word
is usually among them. The rest expect the language's yes and no, and the word never is. The scores are kept in the last
file. After fitting, the offset is set as high as it can be with at most 1% of that last third taken for an answer.
"""

import argparse
import gzip
import pickle
import random
import re
from collections import Counter, namedtuple
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from asr.answers import Calibration
from asr.hypotheses import bare
from asr.language import LanguageChoice
from asr.recogniser import Expected, Segment
from bot.config.languages import phrasebook
from bot.dialogue.answers import YesOrNo
from bot.dialogue.words import WordMatcher
from bot.inference.device import cpu
from bot.inference.loading import load_recogniser
from bot.inference.plan import RecogniserPlan
from bot.models.pretrained import recogniser_folder, recogniser_kind
from nlu.values.types.digits import digit_words
from telephony import mulaw
from telephony.audio import LINE_RATE, Audio
from telephony.files import read_audio

LANGUAGES = ["en", "es", "fr", "it", "ru"]
MOST_FALSE = 0.01
# Few trials are close calls, so a free fit would be surer than the model itself, and would never doubt a transcript.
BOUNDS = [(0, 1), (-1, 0), (0, None), (0, 7), (None, None)]


def single_words(sounds, language):
    folder = next(sounds.glob(f"{language}_*"))
    listing = sounds.parents[1] / f"doc/asterisk-core-sounds-{language}/core-sounds-{language}.txt.gz"
    listed = re.findall(r"(?m)^([\w/-]+): *([^\W\d]{3,})\W*$", gzip.decompress(listing.read_bytes()).decode())
    files = {
        word.lower(): folder / f"{name}.wav" for name, word in listed if not re.match(r"letters|digits/(h-)?\d", name)
    }
    digits = {words[0]: folder / f"digits/{digit}.wav" for digit, words in digit_words(language).items()}
    return {word: file for word, file in files.items() if file.exists()}, digits


def on_a_bad_line(audio, seed):
    chance = np.random.default_rng(seed)
    dry = np.pad(audio.samples, (2560, 1536)) * chance.uniform(0.15, 0.7)
    room = np.append(1, 0.05 * chance.normal(size=1600) * np.exp(-np.arange(1600) / chance.uniform(100, 400)))
    wet = np.convolve(dry, room)[: len(dry)]
    noise = np.convolve(chance.normal(size=len(wet)), 0.8 ** np.arange(30), "same")
    wet += noise * wet.std() / noise.std() * 10 ** (-chance.uniform(5, 20) / 20)
    return mulaw.decode(mulaw.encode(Audio(wet.astype(np.float32), LINE_RATE)))


Trial = namedtuple("Trial", "answers transcribed meanings said is_yes_or_no")


class Recorder:
    """Stands in for the calibration, to keep what it would be given."""

    def weigh(self, scored, answers, transcribed):
        self.given = scored, transcribed
        return transcribed


def trials(options):
    kind, chance = recogniser_kind(options.model, Path()), random.Random(0)
    plan = RecogniserPlan(options.model, kind, recogniser_folder(options.model, kind, Path(), "int8"), ())
    recogniser = load_recogniser(plan, cpu(), translates=False)
    recogniser.calibration = recorder = Recorder()
    for language in LANGUAGES:
        words, digits = single_words(options.sounds, language)
        numerals = {spellings[0]: digit for digit, spellings in digit_words(language).items()}
        yes_or_no = YesOrNo(WordMatcher([phrasebook(language).words])).hints.answers
        for number in range(options.each):
            pool = digits if number % 2 else words
            *answers, said = chance.sample(sorted(pool.keys() - set(yes_or_no)), 5)
            answers = yes_or_no if number % 3 == 0 else answers if chance.random() < 0.2 else [said, *answers[1:]]
            # As at a menu, a digit may be written as a numeral.
            forms = {form: word for word in answers for form in (word, numerals.get(word, word))}
            audio, recorder.given = on_a_bad_line(read_audio((words | digits)[said]), number), ([], ())
            recogniser.recognise([Segment(audio, LanguageChoice(language), Expected(tuple(forms)))], 5)
            meanings = {bare(form): word for form, word in forms.items()}
            yield Trial(*recorder.given, meanings, said if said in answers else None, answers is yes_or_no)


def probabilities(calibration, trial):
    """Of each answer that was scored, and under None, of anything else."""
    odds = softmax([*(calibration.log_odds(answer, trial.transcribed) for answer in trial.answers), 0])
    pooled = Counter({None: odds[-1]})
    for answer, probability in zip(trial.answers, odds, strict=False):
        pooled[trial.meanings.get(bare(answer.text))] += probability
    return pooled


def outcomes(calibration, scored):
    """The shares of answers that are taken rightly, and of other words that are taken for a yes or a no."""
    right = [probabilities(calibration, trial)[trial.said] >= 0.5 for trial in scored if trial.said]
    false = [probabilities(calibration, trial)[None] < 0.5 for trial in scored if trial.is_yes_or_no]
    return np.mean(right), np.mean(false)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sounds", type=Path)
    parser.add_argument("model")
    parser.add_argument("scores", type=Path)
    parser.add_argument("--each", type=int, default=150, help="trials in each language")
    options = parser.parse_args()
    if not options.scores.exists():
        options.scores.write_bytes(pickle.dumps(list(trials(options))))
    scored = pickle.loads(options.scores.read_bytes())

    def loss(weights):
        each = (probabilities(Calibration(*weights), trial).get(trial.said, 1) for trial in scored)
        return -np.mean(np.log(np.fromiter(each, float) + 1e-4))

    fitted = Calibration(*minimize(loss, [0.5, -0.2, 0, 0, 0], bounds=BOUNDS).x.tolist())
    fitted = replace(fitted, offset=fitted.offset + 5)
    while outcomes(fitted, scored)[1] > MOST_FALSE:
        fitted = replace(fitted, offset=fitted.offset - 0.1)
    print(Calibration(*(round(weight, 2) for weight in astuple(fitted))))
    print("right {:.1%}, other words taken {:.1%}".format(*outcomes(fitted, scored)))


if __name__ == "__main__":
    main()
