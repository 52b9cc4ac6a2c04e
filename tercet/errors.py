"""Errors that are the user's to fix."""


class TercetError(Exception):
    """A refusal whose message says what is wrong and what to do. Shown without a traceback."""


class Conflict(TercetError):
    """The request is sound, but what it would change can no longer change."""


class Forbidden(TercetError):
    """The request is sound, but this person may not make it."""
