"""Errors that are the user's to fix."""


class TercetError(Exception):
    """A refusal whose message says what is wrong and what to do. Shown without a traceback."""


class Forbidden(TercetError):
    """The request is sound, but this person may not make it."""
