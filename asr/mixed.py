"""Several recognisers as one, each for its own languages."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from asr.errors import RecognitionError
from asr.language import language_code
from asr.recogniser import Recogniser, Recognition, Segment


class MixedRecogniser:
    """A segment goes to the recogniser of the call's language, and to a second only if that may be the wrong one."""

    def __init__(self, by_code: Mapping[str, Recogniser]) -> None:
        self._by_code = by_code

    def knows(self, language: str) -> bool:
        recogniser = self._by_code.get(language_code(language))
        return recogniser is not None and recogniser.knows(language)

    def recognise(self, segments: Sequence[Segment], beam: int) -> list[Recognition]:
        owners = [self._owner(segment.language.current) for segment in segments]
        results = _recognised(
            {at: (owner, self._given_to(owner, segments[at])) for at, owner in enumerate(owners)}, beam
        )
        for at, segment in enumerate(segments):
            results[at] = self._reconsidered(segment, owners[at], results[at], beam)
        return [results[at] for at in range(len(segments))]

    def _reconsidered(self, segment: Segment, owner: Recogniser, first: Recognition, beam: int) -> Recognition:
        choice, found = segment.language, first.language.current
        if first.may_be_foreign and segment.may_change_language:
            foreign = (tag for tag in choice.candidates if self.knows(tag) and not owner.knows(tag))
            if other := next((self._owner(tag) for tag in foreign), None):
                (second,) = other.recognise([self._given_to(other, segment)], beam)
                if not owner.knows(second.language.current):
                    owner, first, found = other, second, second.language.current
        if (right := self._by_code.get(language_code(found), owner)) is owner:
            return first
        (again,) = right.recognise([replace(segment, language=replace(choice, current=found))], beam)
        settled = replace(again.language, established=first.language.established)
        return replace(again, language=settled if again.hypotheses else choice)

    def _given_to(self, recogniser: Recogniser, segment: Segment) -> Segment:
        return replace(segment, elsewhere=frozenset(c for c, its in self._by_code.items() if its is not recogniser))

    def _owner(self, language: str) -> Recogniser:
        if not (recogniser := self._by_code.get(language_code(language))):
            raise RecognitionError(f"No recogniser that is loaded knows the language {language}.")
        return recogniser


def _recognised(work: Mapping[int, tuple[Recogniser, Segment]], beam: int) -> dict[int, Recognition]:
    batches = defaultdict(list)
    for at, (recogniser, _) in work.items():
        batches[recogniser].append(at)
    return {
        at: result
        for recogniser, places in batches.items()
        for at, result in zip(places, recogniser.recognise([work[at][1] for at in places], beam), strict=True)
    }
