"""Where a model runs, at what precision, and what to do about its memory."""

import ctypes
import gc
import platform
import re

import torch

from evaluation.pretrained.terms import DTYPES, ModelError

# From malloc.h.
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3

_OUT_OF_MEMORY = re.compile(r"out of memory|can(no|')t allocate memory|not enough memory", re.IGNORECASE)


def choose_device(wanted: str) -> str:
    present = _devices_present()
    if wanted in ("", "auto"):
        return present[0]
    if not re.fullmatch(r"cpu|mps|cuda(:\d+)?", wanted):
        raise ModelError(f'"{wanted}" is not a device; use cpu, mps, cuda or cuda:N.')
    if wanted not in present:
        raise ModelError(f'This machine has no device "{wanted}"; use {" or ".join(present)}.')
    return wanted


def _devices_present() -> list[str]:
    """The best comes first."""
    present = []
    gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if gpus:
        present.append("cuda")
        present += [f"cuda:{index}" for index in range(gpus)]
    if torch.backends.mps.is_available():
        present.append("mps")
    return [*present, "cpu"]


def choose_dtype(wanted: str, device: str) -> str:
    if wanted in ("", "auto"):
        return "bfloat16" if _has_bfloat16(device) else "float32"
    if wanted not in DTYPES:
        raise ModelError(f'"{wanted}" is not a dtype; use {" or ".join(DTYPES)}.')
    return wanted


def _has_bfloat16(device: str) -> bool:
    if device.startswith("cuda"):
        with torch.cuda.device(device):
            return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "mps" and torch.backends.mps.is_macos_or_newer(14, 0)


def is_out_of_memory(error: Exception) -> bool:
    if isinstance(error, MemoryError | torch.OutOfMemoryError):
        return True
    # Only CUDA has an exception of its own for this.
    return isinstance(error, RuntimeError) and bool(_OUT_OF_MEMORY.search(str(error)))


def reuse_freed_memory() -> None:
    """Left alone, glibc returns each layer's tensors to the system, and the next layer faults them in again."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 128 << 20)


def release_memory() -> None:
    gc.collect()
    if torch.cuda.is_initialized():
        torch.cuda.empty_cache()
    if torch.backends.mps.is_available():
        torch.mps.empty_cache()
