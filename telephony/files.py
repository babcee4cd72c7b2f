"""Reading and writing audio files."""

import io
from pathlib import Path

import av
import numpy as np
import soundfile

from telephony.audio import Audio
from telephony.errors import AudioFileError

LONGEST_FILE_S = 600
AUDIO_SUFFIXES = frozenset(
    {".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".m4a", ".aac", ".aif", ".aiff", ".au", ".webm", ".gsm", ".amr"}
)

# FFmpeg also reads playlists, which would make it open other files and addresses.
_CONTAINERS = "wav,w64,flac,mp3,ogg,mov,aac,aiff,au,matroska,gsm,amr,caf"


def read_audio(
    path: Path, channel: int | None = None, content: bytes | None = None, longest_s: int = LONGEST_FILE_S
) -> Audio:
    """Read one channel, counted from 1, or the mean of them all. With `content`, `path` only names it."""
    try:
        if not content and not path.stat().st_size:
            raise AudioFileError(f"{path} is empty.")
        file = io.BytesIO(content) if content else path.open("rb")
        with file, av.open(file, "r", options={"format_whitelist": _CONTAINERS}) as container:
            if not container.streams.audio:
                raise AudioFileError(f"{path} has no audio track.")
            stream = container.streams.audio[0]
            if channel is not None and not 1 <= channel <= stream.channels:
                raise AudioFileError(f"{path} has {stream.channels} channel(s), so there is no channel {channel}.")
            to_float = av.AudioResampler(format="fltp")
            blocks, duration_s, rate = [np.zeros(0, np.float32)], 0.0, stream.rate
            for frame in container.decode(stream):
                rate = frame.sample_rate
                duration_s += frame.samples / rate
                if max(duration_s, (container.duration or 0) / av.time_base) > longest_s:
                    raise AudioFileError(f"{path} is longer than {longest_s // 60} minutes. Cut it into requests.")
                for converted in to_float.resample(frame):
                    channels = converted.to_ndarray()
                    blocks.append(channels.mean(axis=0) if channel is None else channels[channel - 1])
    except (av.FFmpegError, ValueError) as error:
        raise AudioFileError(f"{path} is damaged, or is not WAV, FLAC, MP3, Ogg or M4A audio.") from error
    except OSError as error:
        raise AudioFileError(f"Cannot read {path}: {error.strerror}.") from error
    return Audio(np.nan_to_num(np.concatenate(blocks)).clip(-1, 1), rate)


def wav_bytes(audio: Audio) -> bytes:
    file = io.BytesIO()
    soundfile.write(file, audio.samples, audio.rate, format="WAV", subtype="PCM_16")
    return file.getvalue()


def write_wav(path: Path, audio: Audio) -> None:
    path.write_bytes(wav_bytes(audio))
