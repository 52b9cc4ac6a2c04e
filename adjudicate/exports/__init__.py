"""Writing a set of items in each export format. Nothing here needs Django."""
