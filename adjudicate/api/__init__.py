"""The REST API: items, statistics and releases."""
