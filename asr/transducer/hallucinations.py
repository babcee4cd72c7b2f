"""Text that the transducer writes although nobody said it. For music or noise it is a listener's murmur."""

import re

from asr.transducer.search import Transcript
from asr.transducer.vocabulary import words_of
from asr.vad.voicing import voicing
from telephony.audio import Audio

_HUM = re.compile(r"( [mм]+)+")
_MURMURS = re.compile(r"( (?:[mhмх]+|u[hm]|oh|ah|yeah|yep|okay|and|so|sí|да|ну|а|угу))+")
# Chosen on 117 moments of Asterisk's hold music that passed for voice activity, and 139 short words on bad lines.
_PER_LOG_PROBABILITY, _LEAST_EVIDENCE = 0.13, 0.65


def is_made_up(transcript: Transcript, audio: Audio) -> bool:
    """People murmur too, so one counts if it sounds like a voice and the model is fairly sure of it."""
    if not _MURMURS.fullmatch(words := words_of(transcript.text)):
        return False
    return bool(_HUM.fullmatch(words)) or voicing(audio) + _PER_LOG_PROBABILITY * transcript.score < _LEAST_EVIDENCE
