"""When two texts are the same to a reader. No Django."""

import unicodedata


def sameness(text: str) -> int:
    """Equal, within one process, for texts that differ only in case, spacing and how accents are encoded."""
    return hash(" ".join(unicodedata.normalize("NFC", text).casefold().split()))
