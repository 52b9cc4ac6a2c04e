"""A project's items as they stand now: their verdicts, finding them, and reviewing them."""
