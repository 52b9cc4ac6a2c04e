"""Showing scores."""

from django import template

from evaluation.runs.setups import setup_of

register = template.Library()
register.filter("setup", setup_of)


@register.filter
def points(share: float | None) -> str:
    return f"{100 * share:.1f}" if isinstance(share, int | float) else "–"
