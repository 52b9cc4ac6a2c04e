"""Probing on the site: stored sets, runs on them, and the human line."""
