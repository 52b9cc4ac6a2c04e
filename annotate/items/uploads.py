"""Uploaded files, which wait in the data folder between preview and import."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol

from django.core.files.uploadedfile import UploadedFile

from annotate.reading.limits import MAX_BYTES, TOO_LARGE
from tercet.base import datafolder
from tercet.errors import TercetError


class _Owner(Protocol):
    @property
    def scope(self) -> str: ...


class Upload(NamedTuple):
    token: str
    path: Path
    name: str

    @property
    def is_long(self) -> bool:
        """Whether reading it may keep a request waiting."""
        packed = self.name.lower().endswith((".gz", ".xlsx", ".parquet"))
        return self.path.stat().st_size > (200_000 if packed else 2_000_000)

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        self.path.with_suffix(".name").unlink(missing_ok=True)


def save_upload(owner: _Owner, file: UploadedFile) -> Upload:
    if (file.size or 0) > MAX_BYTES:
        raise TercetError(TOO_LARGE)
    datafolder.clear_old("uploads")
    token = secrets.token_hex(12)
    upload = Upload(token, _path(owner, token), file.name or "")
    try:
        with upload.path.open("wb") as target:
            target.writelines(file.chunks())
        upload.path.with_suffix(".name").write_text(upload.name, encoding="utf-8")
    except OSError:
        upload.remove()  # or the half that fitted would keep the disk full for a day
        raise
    return upload


@contextmanager
def uploaded(owner: _Owner, file: UploadedFile) -> Iterator[Upload]:
    """An upload that is used at once, and then removed."""
    upload = save_upload(owner, file)
    try:
        yield upload
    finally:
        upload.remove()


def find_upload(owner: _Owner, token: str) -> Upload | None:
    path = _path(owner, token)
    if not (token.isalnum() and len(token) < 50 and path.is_file()):
        return None
    return Upload(token, path, path.with_suffix(".name").read_text(encoding="utf-8"))


def _path(owner: _Owner, token: str) -> Path:
    return datafolder.folder("uploads") / f"{owner.scope}-{token}"
