"""The leaderboard as a file: CSV for a program, and Markdown or LaTeX for a paper."""

import io

from adjudicate.exports.files import write_csv
from adjudicate.exports.rows import Sheet
from adjudicate.models import Release
from evaluation.prompts.storing import project_prompts
from evaluation.runs.leaderboard import identity_cells, result_rows, standings
from tercet.base.markup import latex_table, markdown_table

DOWNLOADS = {"csv": "text/csv", "md": "text/markdown", "tex": "application/x-tex"}


def download(release: Release, ending: str) -> bytes:
    if ending == "csv":
        return _csv(release)
    rows = result_rows(release)
    headings = list(rows[0]) if rows else []
    if ending == "tex":
        headings = [heading for heading in headings if heading != "Notes"]
    cells = [[row[heading] for heading in headings] for row in rows]
    origin = f"Release {release}, SHA-256 {release.checksum}"
    if ending == "md":
        return f"{markdown_table(headings, cells)}\n\n{origin}\n".encode()
    return f"% {origin}\n{latex_table(headings, cells)}\n".encode()


def _csv(release: Release) -> bytes:
    prompts = project_prompts(release.project)
    metric_names = ["accuracy", "macro_f1"]
    if release.project.task.outcomes:
        metric_names.append("spearman")
    rows = []
    for standing in standings(release):
        row: dict[str, str | float | None] = {"Release": str(release), **identity_cells(standing, prompts)}
        for name in metric_names:
            figure = standing.results["metrics"].get(name)
            row[name] = figure["value"] if figure else None
            row[f"{name}_low"] = figure["low"] if figure else None
            row[f"{name}_high"] = figure["high"] if figure else None
        for name in ("revision", "dtype", "device"):
            row[name] = standing.run.details.get(name, "")
        row["Notes"] = " ".join(standing.results["warnings"])
        rows.append(row)
    headings = list(rows[0]) if rows else []
    file = io.BytesIO()
    write_csv(file, Sheet(dict.fromkeys(headings, str), rows, {}))
    return file.getvalue()
