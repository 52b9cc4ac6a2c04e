"""How much one file may hold. docs/files.md states the same figures."""

MAX_BYTES = 1_000_000_000  # once unpacked
MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
MAX_LINE = 2_000_000  # characters
MAX_ROW = 5_000_000  # characters in a row of a CSV, which may span lines
MAX_DEPTH = 50  # of lists and objects within each other
MAX_TEXT = 20_000  # characters in a sentence
MAX_NAME = 200  # characters in an id, a source or a voter's name
MAX_JSON_BYTES = 300_000_000  # one JSON document, which unlike JSON Lines is held in memory whole
MAX_CELLS = 30_000_000  # in a workbook's sheet, likewise

TOO_LARGE = f"This file is over the limit of {MAX_BYTES // 10**9} GB, unpacked. Split it."
TOO_MANY_COLUMNS = f"This file has more than the limit of {MAX_COLUMNS} columns."
TOO_DEEP = f"Lists and objects are nested here past the limit of {MAX_DEPTH} deep. Flatten or remove them."
TOO_MANY_ROWS = f"This file has more than the limit of {MAX_ROWS:,} rows. Split it."
