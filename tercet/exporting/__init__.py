"""Exporting a project or a release.

An export holds items, verdicts, prompts and scores, so it starts above all three apps.
The formats themselves are in `adjudicate.exports`.
"""
