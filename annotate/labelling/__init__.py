"""Serving items to people, and storing their votes."""
