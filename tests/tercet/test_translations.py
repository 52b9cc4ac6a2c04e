import re
import shutil
import subprocess
import sys

import polib
import pytest

from annotate.tasks import builtin_tasks
from tests.support import ROOT, import_rows, pairs

CATALOGUE = "tercet/locale/{}/LC_MESSAGES/django.po"


def messages(path):
    return {entry.msgid: entry.msgstr for entry in polib.pofile(str(path)) if not entry.obsolete}


@pytest.mark.parametrize("language", ["sk", "it"])
def test_every_message_is_translated_and_compiled(language):
    path = ROOT / CATALOGUE.format(language)
    written = messages(path)
    assert {entry.msgid: entry.msgstr for entry in polib.mofile(str(path.with_suffix(".mo")))} == written
    for english, translated in written.items():
        assert translated
        assert sorted(re.findall(r"%\(\w+\)s", english)) == sorted(re.findall(r"%\(\w+\)s", translated))
    for task in builtin_tasks().values():
        assert all(language in part.translations for part in (*task.labels, *task.fields))
        assert language in task.question_translations


@pytest.mark.heavy("gettext")
def test_the_catalogues_hold_every_message_of_the_source(tmp_path):
    for folder in ("tercet", "annotate", "adjudicate", "evaluation", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    subprocess.run([sys.executable, "-m", "tercet", "makemessages", "--all"], cwd=tmp_path, check=True)
    for path in map(CATALOGUE.format, ("sk", "it")):
        assert messages(tmp_path / path).keys() == messages(ROOT / path).keys()


def test_a_volunteer_reads_their_own_language_and_a_lead_english(project, log_in, lead):
    import_rows(project, pairs(1))
    ann = log_in("Ann")
    ann.post("/projects/pairs/manual/", {"version": 1})
    page = ann.get("/projects/pairs/label/", headers={"Accept-Language": "it-IT,it"}).text
    assert all(text in page for text in ('data-label="Contradiction"', "Contraddizione", "Premessa", "Salta"))
    for browser in (ann, lead):
        browser.post("/language/", {"language": "sk"})
    assert "Vyplývanie" in ann.get("/projects/pairs/label/").text
    assert "Vyplývanie" not in lead.get("/projects/pairs/items/").text
