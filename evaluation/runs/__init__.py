"""Runs of a model, or of a file of predictions, on a release."""
