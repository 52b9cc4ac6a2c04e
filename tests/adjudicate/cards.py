"""Making a dataset card."""

from adjudicate.exports.writing import export
from tercet.exporting.datasets import gather


def card(project, tmp_path, release=None, **options):
    export(gather(project, release, format="hf", **options), tmp_path / "hf", format="hf")
    return (tmp_path / "hf/README.md").read_text(encoding="utf-8")
