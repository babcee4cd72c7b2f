"""Where the models run, and how widely."""

import ctypes
import re
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, files
from typing import Literal

import joblib

WHISPER_BASE, WHISPER_SMALL = "openai/whisper-base", "openai/whisper-small"
CUDA_FIX = (
    "CTranslate2 needs an NVIDIA driver and CUDA 12's cuBLAS, even beside CUDA 13. "
    'In the Intentline folder run `pip install ".[gpu]"`, or set `models.device: cpu` in bot.yaml.'
)
# From best to worst. They need compute capability 7, 6.1 and any.
_GPU_TYPES = ("float16", "int8_float32", "float32")


@dataclass(frozen=True)
class Device:
    name: Literal["cpu", "cuda"]
    compute_type: str
    # For the languages that the transducer lacks.
    default_whisper: str
    cores: int
    # Batches that run at once.
    concurrency: int
    batch_size: int
    default_max_calls: int

    def whisper(self, translates: bool) -> str:
        return self.default_whisper.removesuffix("-turbo") if translates else self.default_whisper


def cpu() -> Device:
    """One thread a batch: decoding waits on memory, and was slower with two."""
    cores = joblib.cpu_count()  # Unlike os.cpu_count(), this respects affinity and a container's quota.
    # whisper-small takes three times as long, which a core that also moves the calls' audio cannot spare.
    return Device("cpu", "int8", WHISPER_SMALL if cores > 1 else WHISPER_BASE, cores, cores, 4, 16 * cores)


def cuda() -> Device:
    """Two batches at once, so that one prepares features while the other computes."""
    return Device("cuda", _gpu_type(), "openai/whisper-large-v3-turbo", joblib.cpu_count(), 2, 32, 100)


def _gpu_type() -> str:
    import ctranslate2

    try:
        supported = ctranslate2.get_supported_compute_types("cuda")
    except (RuntimeError, ValueError):  # There is no card, as when a cache is filled for another machine.
        return _GPU_TYPES[0]
    return next((name for name in _GPU_TYPES if name in supported), _GPU_TYPES[-1])


def fix_for(failure: str) -> str:
    """What to do about a GPU that failed its start-up test."""
    if re.search("out of memory|ALLOC_FAILED", failure):
        return "The card has too little free memory. Name a smaller `models.recogniser`, or set `models.device: cpu`."
    if re.search("Torch not compiled with CUDA", failure):
        return "The transducer needs a CUDA build of torch. Install one, or set `models.device: cpu` in bot.yaml."
    if re.search("no kernel image|NoKernelImage|ARCH_MISMATCH|NOT_SUPPORTED|compute type", failure):
        return "The models cannot run on this kind of card. Use another, or set `models.device: cpu` in bot.yaml."
    return CUDA_FIX


def has_gpu() -> bool:
    import ctranslate2

    return bool(ctranslate2.get_cuda_device_count())


def load_cublas() -> None:
    """Load the `gpu` extra's libraries. They lie where the linker does not look, but it reuses what is loaded."""
    try:
        installed = {file.name: file.locate() for file in files("nvidia-cublas-cu12") or ()}
    except PackageNotFoundError:
        return
    for name in ("libcublasLt.so.12", "libcublas.so.12"):
        if name in installed:
            ctypes.CDLL(str(installed[name]), ctypes.RTLD_GLOBAL)
