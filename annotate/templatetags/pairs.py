"""A task's words in the reader's language."""

from django import template

from annotate import display
from annotate.writing.premises import can_be_written

register = template.Library()
register.filter("heading", display.heading)
register.filter("question", display.question)
register.filter("can_be_written", can_be_written)
