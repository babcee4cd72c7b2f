"""The transducer as a recogniser."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from asr.answers import Calibration, ScoredAnswer, says_more
from asr.errors import RecognitionError
from asr.hypotheses import from_scores, merge
from asr.language import language_code
from asr.recogniser import Expected, Recognition, Segment
from asr.transducer.features import log_mel
from asr.transducer.guides import Boosting, Dictation, Guide, OneOf
from asr.transducer.hallucinations import is_made_up
from asr.transducer.language_id import language_probabilities
from asr.transducer.networks import OnnxDecoder, OnnxEncoder, config_of
from asr.transducer.search import Limits, Search, Transcript, prior_of, unheard
from asr.transducer.vocabulary import Vocabulary, words_of
from telephony.audio import Samples

# Short answers and dictation are worth a wider search than a request, whose wording hardly changes its intent.
_WIDE = Limits(beam=10, margin=10)
_DICTATION_MARGIN = 5
_FOR_ANSWERS = Limits(beam=6, margin=20)
# The mean log-probability of a token, under which the speech may be in another language.
_LEAST_FLUENCY = -0.1


class Transducer:
    calibration = Calibration(heard=0.32, prior=-0.17, tokens=0.81, transcribed=7.0, offset=-4.5)

    def __init__(self, folder: Path, device: str = "cpu", compute_type: str = "int8", cores: int = 1) -> None:
        self._encode: Callable[[Sequence[Samples]], list[Samples]]
        if compute_type == "int8":
            self._encode = OnnxEncoder(folder)
        else:
            from asr.transducer.torch_encoder import TorchEncoder

            self._encode = TorchEncoder(folder, device, compute_type)
        self._bands: int = config_of(folder)["encoder_config"]["num_mel_bins"]
        self._decoder = OnnxDecoder(folder)
        self._vocabulary = Vocabulary.load(folder, self._decoder.blank)
        self._one_of, self._boosting = (lru_cache(64)(partial(guide, self._vocabulary)) for guide in (OneOf, Boosting))
        self._threads = ThreadPoolExecutor(cores)

    def knows(self, language: str) -> bool:
        return self._vocabulary.knows(language_code(language))

    def recognise(self, segments: Sequence[Segment], beam: int) -> list[Recognition]:
        if unknown := [each.language.current for each in segments if not self.knows(each.language.current)]:
            raise RecognitionError(f"This transducer does not know the language {unknown[0]}.")
        for_each = self._threads.map if len(segments) > 1 else map
        features = list(for_each(partial(log_mel, bands=self._bands), [segment.audio for segment in segments]))
        return list(for_each(partial(self._decode, beam=beam), segments, self._encode(features)))

    def _decode(self, segment: Segment, frames: Samples, beam: int) -> Recognition:
        expected, language = segment.expected, segment.language
        tags = (language.current, *(language.candidates if segment.may_change_language else ()))
        codes = frozenset(language_code(tag) for tag in tags if self.knows(tag))
        penalties = self._vocabulary.penalties(codes, _letters_of(expected.vocabulary))
        search = partial(Search, self._decoder, self._vocabulary, penalties)
        found = search(_limits(expected, beam), self._guide(expected)).run(frames)
        if expected.dictation:
            # A dialogue takes the first that passes its checks, so one that was hardly heard must not be offered.
            least = max(each.log_probability for each in found) - _DICTATION_MARGIN
            found = [each for each in found if each.log_probability >= least]
        hypotheses = () if is_made_up(found[0], segment.audio) else from_scores([(t.text, t.score) for t in found])
        if len(codes) > 1:
            # Even with no text, so that warming up loads what this needs.
            probabilities = language_probabilities(text := hypotheses[0].text if hypotheses else "", codes)
            # The model may well write a lone word in the wrong language.
            if len(text.split()) > 1:
                language = language.given(probabilities, duration_ms=segment.audio.duration_ms)
        if hypotheses and (answers := segment.answers_in(language)) and not says_more(hypotheses, answers):
            # The likeliest spelling of each.
            spelt = {words_of(t.text): t for t in search(_FOR_ANSWERS, self._one_of(answers)).run(frames)[::-1]}
            scored = [
                ScoredAnswer(
                    t.text, t.score - found[0].score, prior_of(self._decoder, t.tokens, penalties), len(t.tokens)
                )
                for t in spelt.values()
            ]
            hypotheses = self.calibration.weigh(scored, answers, hypotheses)
        doubtful = found[0].log_probability < _LEAST_FLUENCY * len(found[0].tokens)
        if not hypotheses:
            return Recognition((), segment.language, may_be_foreign=True)
        return Recognition(
            merge(hypotheses, _WIDE.beam if expected.dictation else beam),
            language,
            (),
            doubtful,
            self._sentence_end(found, penalties),
        )

    def _sentence_end(self, found: Sequence[Transcript], penalties: Samples) -> tuple[float, float]:
        stops, weights = self._vocabulary.full_stops, np.exp([each.score - found[0].score for each in found])
        as_heard = np.average([any(token in stops for token in each.tokens[-1:]) for each in found], weights=weights)
        if (prediction := next((each.after_words for each in found if each.after_words is not None), None)) is None:
            return float(as_heard), 0
        return float(as_heard), float(np.exp(unheard(self._decoder, prediction[None], penalties)[0, stops]).sum())

    def _guide(self, expected: Expected) -> Guide:
        if expected.dictation:
            return Dictation(self._vocabulary, expected.answers, expected.length)
        return self._boosting(expected.vocabulary) if expected.vocabulary else Guide()


def _limits(expected: Expected, beam: int) -> Limits:
    if expected.dictation:
        return _WIDE
    margin = min(beam, _WIDE.margin)
    # What was really said must outlast a rare word that only begins like it.
    return Limits(max(beam, 3), margin + Boosting.largest_step) if expected.vocabulary else Limits(beam, margin)


@lru_cache(64)
def _letters_of(phrases: tuple[str, ...]) -> str:
    """A bot's own words may be spelt with letters that its languages lack."""
    return "".join(sorted(set(words_of(" ".join(phrases)))))
