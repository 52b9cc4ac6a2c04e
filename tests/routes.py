"""Every route of the site, for the tests that must try them all."""

import re

from django.urls import URLPattern, get_resolver


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        yield from [route] if isinstance(pattern, URLPattern) else routes(pattern.url_patterns, route)


def address(route, number="987"):
    return "/" + re.sub("<.*?>", number, route.replace("<slug:slug>", "pairs").lstrip("^"))
