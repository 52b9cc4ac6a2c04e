"""Downloads."""

import tempfile

from django.http import FileResponse, HttpRequest

from adjudicate.gold import gold_rows
from adjudicate.live import project_entries
from adjudicate.writing import write_csv
from annotate.models import Member
from annotate.views.access import for_leads


@for_leads
def gold_csv(request: HttpRequest, member: Member) -> FileResponse:
    project = member.project
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    rows = gold_rows(project_entries(project), task=project.task)
    write_csv(file, list(project.task.export_columns), rows, exact="exact" in request.GET)
    file.seek(0)
    return FileResponse(
        file, as_attachment=True, filename=f"{project.slug}-gold.csv", content_type="text/csv; charset=utf-8"
    )
