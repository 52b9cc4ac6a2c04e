"""Building the five probing tasks from a corpus. Needs neither Django nor torch."""

from evaluation.probing.building._build import build_tasks
from evaluation.probing.building._built import Built

__all__ = ["Built", "build_tasks"]
