import numpy as np
import pytest

from telephony.audio import Audio
from telephony.tempo import slowed
from tests.support.sounds import tones


@pytest.mark.parametrize("hertz", [110, 220, 440])
def test_slowed_audio_is_longer_with_the_same_pitch_and_level(hertz):
    before = tones(1500, hertz)
    after = slowed(before, 0.75)
    assert after.duration_ms == 2000
    assert np.abs(np.fft.rfft(after.samples)).argmax() / 2 == pytest.approx(hertz, abs=1)
    assert after.samples.std() == pytest.approx(before.samples.std(), rel=0.03)


@pytest.mark.parametrize("ms", [0, 1, 20])
def test_the_shortest_clips_can_be_slowed(ms):
    assert len(slowed(Audio.silence(ms), 0.5).samples) == 16 * ms
