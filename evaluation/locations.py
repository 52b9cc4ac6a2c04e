"""Where a model may come from."""

import re
from pathlib import Path

from django.conf import settings

from tercet.base.text import quote
from tercet.errors import TercetError

_HUB_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,95}(/[A-Za-z0-9][\w.-]{0,95})?", re.ASCII)


def allowed_location(name: str) -> str:
    """For a name typed in a browser: a folder under the operator's, or else a name on the Hub."""
    if settings.MODELS_DIR and "\0" not in name:
        root = Path(settings.MODELS_DIR).expanduser().resolve()
        folder = (root / name).resolve()
        if folder.is_relative_to(root) and folder.is_dir():
            return str(folder)
    # transformers would take a folder of that name in the working directory before the Hub's model.
    if _HUB_NAME.fullmatch(name) and ".." not in name and not Path(name).exists():
        return name
    raise TercetError(
        f"{quote(name)} is neither a name on the Hugging Face Hub, which is like publisher/model, "
        "nor a folder under the one that the site's operator set as TERCET_MODELS_DIR."
    )


def shown_name(name: str) -> str:
    """A folder goes by its last part, as the name ends up on the leaderboard and the dataset card."""
    if Path(name).is_absolute():
        name = Path(name).resolve().name
    return name[:200]
