"""Prompts: those that a project has, and putting one together."""
