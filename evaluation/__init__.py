"""Scoring models against releases."""
