"""Verdicts, agreement, releases and exports."""
