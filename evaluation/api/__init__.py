"""The REST API: scoring runs."""
