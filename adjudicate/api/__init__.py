"""The REST API: items, statistics, releases and exports."""
