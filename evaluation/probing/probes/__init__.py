"""Probes of a frozen encoder, layer by layer. Importing this loads neither torch nor Django."""

from evaluation.probing.probes._entry import load_encoder, probe_task
from evaluation.probing.probes._interface import POOLINGS, Encoder

__all__ = ["POOLINGS", "Encoder", "load_encoder", "probe_task"]
