"""Pictures to write premises from."""

import io
from typing import IO

from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from tercet.errors import TercetError

MAX_BYTES = 20_000_000
_MAX_PIXELS = 60_000_000
_LONGEST_SIDE = 1600


def reencoded(file: IO[bytes]) -> bytes:
    """A plain JPEG of the pixels alone: no place or camera, and nothing else that the file hid."""
    content = file.read(MAX_BYTES + 1)
    try:
        with Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP", "GIF"]) as opened:
            if len(content) > MAX_BYTES or opened.width * opened.height > _MAX_PIXELS:
                raise ValueError
            opened.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise TercetError(
            _("A picture must be a JPEG, PNG, WebP or GIF of at most 20 MB and 60 megapixels.")
        ) from None
    flat, result = Image.new("RGB", upright.size, "white"), io.BytesIO()
    flat.paste(upright, mask=upright)
    flat.save(result, "JPEG", quality=85)
    return result.getvalue()
