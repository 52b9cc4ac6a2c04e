"""The REST API: labelling."""
