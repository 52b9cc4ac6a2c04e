"""The forms of the pages in `evaluation.views`."""
