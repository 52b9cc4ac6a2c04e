"""Pictures to write premises from."""

import io
import re
from typing import IO

from django.utils.translation import gettext as _
from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile

from tercet.errors import TercetError

MAX_BYTES = 20_000_000
_MAX_PIXELS = 60_000_000
_MAX_SIDE = 65_535  # as in JPEG. Each row and column takes memory of its own.
_MAX_MEMORY = 260_000_000
_MAX_SCANS = 100  # a progressive JPEG has about ten, and each is a pass over the whole picture
_LONGEST_SIDE = 1600
_SCAN = re.compile(rb"\xff\xda\x00[\x08\x0a\x0c\x0e][\x01-\x04]")


def reencoded(file: IO[bytes]) -> bytes:
    """A plain JPEG of the pixels alone: no place or camera, and nothing else that the file hid."""
    content = file.read(MAX_BYTES + 1)
    stream = io.BytesIO(content)
    try:
        with Image.open(stream, formats=["JPEG", "PNG", "WEBP", "GIF"]) as opened:
            if len(content) > MAX_BYTES or opened.width * opened.height > _MAX_PIXELS:
                raise ValueError
            if isinstance(opened, JpegImageFile):
                memory = _prepare_jpeg(opened, content, header=content[: stream.tell()])
            else:
                memory = opened.width * opened.height * _bytes_a_pixel(opened)
            if memory > _MAX_MEMORY or max(opened.size) > _MAX_SIDE:
                raise TercetError(
                    _(
                        "This picture is too large for its format. Make it smaller, or save it as a plain JPEG."
                    )
                )
            opened.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), reducing_gap=1)
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, EOFError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise TercetError(
            _("A picture must be a JPEG, PNG, WebP or GIF of at most 20 MB and 60 megapixels.")
        ) from None
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    result = io.BytesIO()
    flat.save(result, "JPEG", quality=85)
    return result.getvalue()


def _bytes_a_pixel(picture: Image.Image) -> int:
    """The memory that decoding and shrinking take, as benchmarks/limits.py measures it."""
    if picture.format == "WEBP":
        return 16  # the decoder's two canvases, the frame that it hands over, and Pillow's copy
    if picture.mode in ("RGBA", "LA") or getattr(picture, "is_animated", False):
        return 10  # it is copied once at its full size
    return 4 if picture.mode in ("1", "L", "P") else 5


def _prepare_jpeg(picture: JpegImageFile, content: bytes, *, header: bytes) -> float:
    """Have it decoded at a fraction of its size, and return the memory that this will take."""
    if len(_SCAN.findall(content)) > _MAX_SCANS:
        raise ValueError
    pixels = picture.width * picture.height
    scale = min(_LONGEST_SIDE / max(picture.size), 1)
    width = max(round(picture.width * scale), 1)
    height = max(round(picture.height * scale), 1)
    picture.draft(None, (width, height))
    decoded = 4 * picture.width * picture.height
    # The header ends with that of the first scan, which says how many of the colours it holds.
    colours = len(picture.layer)
    first_scan_has_all = header[-(8 + 2 * colours) :].startswith(b"\xff\xda")
    if first_scan_has_all and not picture.info.get("progressive"):
        return decoded
    # With several scans, the decoder keeps two bytes for each sample of the full picture.
    samples = [across * down for _name, across, down, _table in picture.layer]
    return decoded + 2 * pixels * sum(samples) / max(1, *samples)
