"""Text that the transducer writes although nobody said it. For music or noise it is a listener's murmur."""

import re

from asr.transducer.search import Transcript
from asr.transducer.vocabulary import words_of
from asr.vad.voicing import voicing
from telephony.audio import Audio

_HUM = re.compile(r"( [mм]+)+")
# Each with the least evidence that it needs. Chosen on 117 moments of Asterisk's hold music that passed for voice
# activity, and on short words over bad lines. A lost answer costs a caller more than a lost "oh".
_MURMURS = {
    re.compile(r"( (?:yeah|yep|okay|thank you|sí|да))+"): 0.5,
    re.compile(r"( (?:[mhмх]+|u[hm]|oh|ah|and|so|yeah|okay|ну|а|угу))+"): 0.65,
}
_PER_LOG_PROBABILITY = 0.13


def is_made_up(transcript: Transcript, audio: Audio) -> bool:
    """People murmur too, so one counts if it sounds like a voice and the model is fairly sure of it."""
    if _HUM.fullmatch(words := words_of(transcript.text)):
        return True
    least = next((least for murmur, least in _MURMURS.items() if murmur.fullmatch(words)), None)
    return least is not None and voicing(audio) + _PER_LOG_PROBABILITY * transcript.score < least
