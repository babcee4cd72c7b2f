"""Whisper under CTranslate2, giving true n-best lists."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from asr.answers import Calibration, says_more
from asr.errors import CANNOT_TRANSLATE, RecognitionError
from asr.hypotheses import NBest, bare, from_scores
from asr.language import LanguageChoice, language_code
from asr.recogniser import MODEL_RATE, Recognition, Segment
from asr.vad.voicing import voicing
from asr.whisper.answers import AnswerScorer
from asr.whisper.hallucinations import without_doubles, without_loops, without_subtitles
from asr.whisper.script import in_script_of
from asr.whisper.sizes import is_turbo
from asr.whisper.windows import FOR_DIGITS, SHAPES, Shape, shape_for
from telephony.audio import Audio, Samples

# The best hypothesis's mean log-probability, less twice the probability of no speech. On Asterisk's recordings it
# was above -1.9 for single words, and below -2.6 for whatever Whisper heard in hold music.
_LEAST_PLAUSIBILITY = -2.3
# A classifier reads no more hypotheses than this.
_TRANSLATION_BEAM = 3
# Tokens of a bot's rare words. Each is decoded for every segment.
_MOST_CONTEXT = 96
_SCREENED = SHAPES[1]
# Fitted for whisper-base, on moments of Asterisk's hold music and on short words over bad lines.
_VOICING_PER_DOUBT = 1.5


class Whisper:
    """Runs `concurrency` batches at once. A model that cannot tell speech from music is given a `screen` that can."""

    calibration = Calibration(heard=1.0, prior=-1.0, tokens=0.49, transcribed=0.1, offset=-6.74)

    def __init__(
        self,
        folder: Path,
        device: str = "cpu",
        compute_type: str = "int8",
        concurrency: int = 1,
        translates: bool = False,
        subtitle_phrases: Sequence[str] = (),
        screen: "Whisper | None" = None,
    ) -> None:
        self._model = ctranslate2.models.Whisper(
            str(folder), device, compute_type=compute_type, inter_threads=concurrency, intra_threads=1
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._mel = FeatureExtractor(feature_size=self._model.n_mels)
        self._translates, self._screen = translates, screen
        self._scorer = AnswerScorer(self._model, self._tokenizer, self._encode)
        self._subtitle_phrases = [bare(phrase) for phrase in subtitle_phrases]
        self._is_turbo = is_turbo(folder)
        if translates and self._is_turbo:
            raise RecognitionError(f"The model in {folder} is large-v3-turbo or its like, which {CANNOT_TRANSLATE}")

    def knows(self, language: str) -> bool:
        code = language_code(language)
        return self._tokenizer.token_to_id(f"<|{code}|>") is not None if self._model.is_multilingual else code == "en"

    def recognise(self, segments: Sequence[Segment], beam: int) -> list[Recognition]:
        results = [Recognition((), segment.language) for segment in segments]
        batches = defaultdict(list)
        for index in self._screen.with_speech(segments) if self._screen else range(len(segments)):
            segment = segments[index]
            # Answers are scored against a whole batch's encoding, so such a segment is a batch by itself.
            alone = index if segment.answers_in(segment.language) else None
            batches[self._shape(segment), segment.expected.vocabulary, alone].append(index)
        for (shape, *_), indices in batches.items():
            for index, result in zip(indices, self._batch([segments[i] for i in indices], shape, beam), strict=True):
                results[index] = result
        return results

    def with_speech(self, segments: Sequence[Segment]) -> list[int]:
        """The places of those that may hold any. Only a short one is in doubt."""
        short = [at for at, each in enumerate(segments) if each.audio.duration_ms <= _SCREENED.longest_segment_ms]
        if not short:
            return list(range(len(segments)))
        encoded = self._encode([segments[at].audio for at in short], _SCREENED)
        outputs = self._model.generate(
            encoded, [self._prompt("en")] * len(short), beam_size=1, max_length=10, return_no_speech_prob=True
        )
        least = {at: _VOICING_PER_DOUBT * output.no_speech_prob for at, output in zip(short, outputs, strict=True)}
        return [at for at, each in enumerate(segments) if at not in least or voicing(each.audio) > least[at]]

    def _shape(self, segment: Segment) -> Shape:
        shape = shape_for(segment.audio.duration_ms, segment.expected.dictation)
        # In a shorter window, turbo says short speech twice.
        return replace(shape, window_ms=FOR_DIGITS.window_ms) if self._is_turbo else shape

    def _batch(self, segments: Sequence[Segment], shape: Shape, beam: int) -> list[Recognition]:
        encoded = self._encode([segment.audio for segment in segments], shape)
        languages = self._languages(segments, encoded, shape)
        tags = [language.current for language in languages]
        if all(language_code(tag) in segment.elsewhere for tag, segment in zip(tags, segments, strict=True)):
            return [Recognition((), language) for language in languages]
        prompts = [
            [*self._context(s.expected.vocabulary), *self._prompt(t)] for s, t in zip(segments, tags, strict=True)
        ]
        nbests = self._decode(encoded, prompts, tags, shape, beam)
        if nbests[0] and (answers := segments[0].answers_in(languages[0])) and not says_more(nbests[0], answers):
            scored = self._scorer.scored(encoded, shape, tuple(self._prompt(tags[0])), answers)
            nbests[0] = self.calibration.weigh(scored, answers, nbests[0])
        english: list[NBest] = [()] * len(segments)
        foreign = [bool(nbest) and language_code(tag) != "en" for nbest, tag in zip(nbests, tags, strict=True)]
        if self._translates and not shape.dictation and any(foreign):
            prompts = [self._prompt(tag, "translate") for tag in tags]
            made = self._decode(encoded, prompts, ["en"] * len(tags), shape, min(beam, _TRANSLATION_BEAM))
            english = [nbest if wanted else () for nbest, wanted in zip(made, foreign, strict=True)]
        return [
            Recognition(nbest, language if nbest else segment.language, translated)
            for nbest, language, segment, translated in zip(nbests, languages, segments, english, strict=True)
        ]

    def _encode(self, batch: Sequence[Audio], shape: Shape) -> ctranslate2.StorageView:
        features = np.stack([self._features(audio, shape) for audio in batch])
        return self._model.encode(ctranslate2.StorageView.from_array(features))

    def _decode(
        self, encoded: ctranslate2.StorageView, prompts: list[list[str]], tags: Sequence[str], shape: Shape, beam: int
    ) -> list[NBest]:
        outputs = self._model.generate(
            encoded,
            prompts,
            beam_size=beam,
            num_hypotheses=beam,
            # CTranslate2 stops at half of this, or where the prompt and the text together reach it.
            max_length=max(2 * shape.most_tokens, len(prompts[0]) + shape.most_tokens),
            return_scores=True,
            return_no_speech_prob=True,
        )
        return [self._nbest(output, tag, shape) for output, tag in zip(outputs, tags, strict=True)]

    def _context(self, vocabulary: Sequence[str]) -> list[str]:
        """Whisper leans towards words that it takes to have been said before."""
        if not vocabulary:
            return []
        listed = self._tokenizer.encode(f" {', '.join(vocabulary[:_MOST_CONTEXT])}.", add_special_tokens=False)
        return ["<|startofprev|>", *listed.tokens[:_MOST_CONTEXT]]

    def _features(self, audio: Audio, shape: Shape) -> Samples:
        window = Audio.silence(shape.window_ms, MODEL_RATE).samples
        samples = audio.resampled(MODEL_RATE).samples[: len(window)]
        window[: len(samples)] = samples
        return np.ascontiguousarray(self._mel(window, padding=0), np.float32)

    def _languages(
        self, segments: Sequence[Segment], encoded: ctranslate2.StorageView, shape: Shape
    ) -> list[LanguageChoice]:
        choices = [segment.language for segment in segments]
        undecided = [index for index, segment in enumerate(segments) if segment.may_change_language]
        if not undecided or not self._model.is_multilingual:
            return choices
        detected = [{token[2:-2]: p for token, p in ranking} for ranking in self._model.detect_language(encoded)]
        close = {index: choices[index].close_candidates(detected[index]) for index in undecided}
        fluency: dict[int, dict[str, float]] = defaultdict(dict)
        for rank in range(max(map(len, close.values()))):
            trying = {index: tags[rank] for index, tags in close.items() if rank < len(tags)}
            prompts = [self._prompt(trying.get(index, choice.current)) for index, choice in enumerate(choices)]
            trials = self._model.generate(
                encoded, prompts, beam_size=1, max_length=shape.most_tokens, return_scores=True
            )
            for index, tag in trying.items():
                fluency[index][tag] = trials[index].scores[0]
        for index in undecided:
            choices[index] = choices[index].given(detected[index], fluency[index], segments[index].audio.duration_ms)
        return choices

    def _prompt(self, language: str, task: str = "transcribe") -> list[str]:
        if not self.knows(language):
            raise RecognitionError(f"This Whisper model does not know the language {language}.")
        chosen = [f"<|{language_code(language)}|>", f"<|{task}|>"] if self._model.is_multilingual else []
        return ["<|startoftranscript|>", *chosen, "<|notimestamps|>"]

    def _nbest(self, output: ctranslate2.models.WhisperGenerationResult, language: str, shape: Shape) -> NBest:
        if output.scores[0] - 2 * output.no_speech_prob < _LEAST_PLAUSIBILITY:
            return ()
        scored = []
        for tokens, mean_score in zip(output.sequences_ids, output.scores, strict=True):
            text = without_subtitles(self._tokenizer.decode(tokens).replace("\ufffd", ""), self._subtitle_phrases)
            cut_short = len(tokens) >= shape.most_tokens
            text = text if shape.dictation and not cut_short else without_loops(text, cut_short)
            scored.append((in_script_of(language, text), mean_score * len(tokens)))
        return from_scores(without_doubles(scored))
