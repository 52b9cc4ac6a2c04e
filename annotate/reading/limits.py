"""How much one file may hold. docs/files.md states the same figures."""

MAX_BYTES = 1_000_000_000  # once unpacked
MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
MAX_LINE = 2_000_000  # characters
MAX_TEXT = 20_000  # characters in a sentence
MAX_NAME = 200  # characters in an id, a source or a voter's name
