import pytest

from tests.browser.main_job import do_the_main_job

pytestmark = pytest.mark.heavy("Chromium")


@pytest.mark.both_databases
def test_from_an_empty_folder_to_the_gold_csv(site, new_page):
    do_the_main_job(site, new_page)
