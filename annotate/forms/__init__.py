"""The forms of the pages in `annotate.views`."""
