"""Probing tasks for noisy text, and probes of an encoder's layers. Importing this loads neither torch nor Django."""
