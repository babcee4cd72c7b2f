"""Loading the recognisers that a plan names. A kind's libraries are imported only if it is needed."""

import threading
from collections.abc import Hashable, Sequence
from weakref import WeakValueDictionary

from asr.kinds import RecogniserKind
from asr.mixed import MixedRecogniser
from asr.recogniser import Recogniser, StreamingRecogniser
from asr.vosk import Vosk
from bot.inference.device import Device
from bot.inference.plan import RecogniserPlan
from nlu.languages import subtitle_phrases

# A replica holds engines for several sets of languages, which share these.
_LOADED: "WeakValueDictionary[Hashable, Recogniser]" = WeakValueDictionary()
_LOADING = threading.Lock()


def load_recognisers(plans: Sequence[RecogniserPlan], on: Device, translates: bool) -> Recogniser:
    by_code: dict[str, Recogniser] = {}
    with _LOADING:
        for plan in plans:
            key = (plan.folder, on, translates)
            _LOADED[key] = recogniser = _LOADED.get(key) or load_recogniser(plan, on, translates)
            by_code |= dict.fromkeys(plan.codes, recogniser)
    return MixedRecogniser(by_code)


def load_streaming(plans: Sequence[RecogniserPlan]) -> dict[str, StreamingRecogniser]:
    return {code: model for plan in plans for model in [Vosk(plan.folder)] for code in plan.codes}


def load_recogniser(plan: RecogniserPlan, on: Device, translates: bool) -> Recogniser:
    if plan.kind is RecogniserKind.TRANSDUCER:
        from asr.transducer.model import Transducer

        return Transducer(plan.folder, on.name, on.compute_type, on.cores)
    from asr.whisper.model import Whisper

    screen = Whisper(plan.screen, on.name, on.compute_type, on.concurrency) if plan.screen else None
    return Whisper(plan.folder, on.name, on.compute_type, on.concurrency, translates, subtitle_phrases(), screen)
