"""Preparing a translation model for `LocalTranslator`. This imports torch, so it belongs in a child process."""

import re
import shutil
from pathlib import Path

from ctranslate2.converters import TransformersConverter
from transformers import AutoConfig, AutoTokenizer

from nlu.errors import TranslationError
from nlu.translation.local import Directions


def convert_translator(source: Path, target: Path, quantization: str) -> None:
    config = AutoConfig.from_pretrained(source)
    tasks = getattr(config, "task_specific_params", None) or {}
    pairs = {task: found for task in tasks if (found := re.fullmatch(r"translation_(\w+)_to_(\w+)", task))}
    if config.model_type == "t5" and pairs:
        directions = Directions(phrases={f"{pair[1]} {pair[2]}": tasks[task]["prefix"] for task, pair in pairs.items()})
        TransformersConverter(str(source)).convert(str(target), quantization=quantization, force=True)
    elif type(tokenizer := AutoTokenizer.from_pretrained(source)).__name__ == "M2M100Tokenizer":
        directions = Directions(tokens=tokenizer.lang_code_to_token)
        _M2m100Converter(str(source)).convert(str(target), quantization=quantization, force=True)
    else:
        raise TranslationError(f"{source} is neither an M2M-100 model nor a T5 that translates. Name one of those.")
    shutil.copyfile(
        source / ("sentencepiece.bpe.model" if directions.tokens else "spiece.model"), target / "pieces.model"
    )
    (target / "translator.json").write_text(directions.model_dump_json(), encoding="utf-8")


class _M2m100Converter(TransformersConverter):  # type: ignore[misc]
    """Which special tokens a tokeniser lists depends on the release of transformers, so the vocabulary is made here."""

    def _load(self) -> object:
        spec = super()._load()
        tokenizer = AutoTokenizer.from_pretrained(self._model_name_or_path)
        known = {number: token for token, number in (tokenizer.encoder | tokenizer.lang_token_to_id).items()}
        tokens = [known.get(number, f"madeupword{number}") for number in range(spec.get_target_vocabulary_size())]
        spec._vocabularies = {"source": [tokens], "target": [tokens]}
        return spec
