"""The forms of the pages in `adjudicate.views`."""
