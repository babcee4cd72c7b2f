"""Fills the cache with the tests' largest models, all at once. A test that finds one missing fetches it itself."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from asr.kinds import RecogniserKind
from bot.inference.recognisers import TRANSDUCER
from bot.models.pretrained import encoder_folder, plain_folder, recogniser_folder, whisper_folder
from bot.models.voices import voice_file
from tests.support.llama import SMOL
from tests.support.values import SMALL_ENCODER

if __name__ == "__main__":
    with ThreadPoolExecutor(6) as pool:
        fetches = [
            pool.submit(recogniser_folder, TRANSDUCER, RecogniserKind.TRANSDUCER, Path(), "int8"),
            pool.submit(encoder_folder, "sentence-transformers/LaBSE", Path(), "int8"),
            pool.submit(encoder_folder, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", Path(), "int8"),
            pool.submit(encoder_folder, SMALL_ENCODER, Path(), "int8"),
            pool.submit(whisper_folder, "openai/whisper-base", Path(), "int8"),
            pool.submit(plain_folder, SMOL, Path()),
            pool.submit(voice_file, "en_US-ljspeech-medium"),
        ]
        for fetch in fetches:
            fetch.result()
