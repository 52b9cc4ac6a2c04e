from collections import Counter

import pytest
from django.test import Client
from hypothesis import settings as hypothesis_settings

from annotate.people.accounts import create_user
from annotate.people.members import add_member
from annotate.projects import create_project
from annotate.tasks import load_task
from tests.servers import POSTGRES, Redis, Site, new_database
from tests.support import SHARED, Caller

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None
)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the heavy tests, and fail on any skip")


def pytest_report_header():
    return f"database: {'PostgreSQL' if POSTGRES else 'SQLite'}"


def pytest_collection_modifyitems(config, items):
    def belongs_here(item):
        marks = {marker.name for marker in item.iter_markers()}
        if not POSTGRES:
            return "postgres_only" not in marks
        uses_database = "both_databases" in marks or {"db", "transactional_db"} & set(item.fixturenames)
        return uses_database and "sqlite_only" not in marks

    config.hook.pytest_deselected(items=[item for item in items if not belongs_here(item)])
    items[:] = filter(belongs_here, items)
    for item in items:
        needs = [need for marker in item.iter_markers("heavy") for need in marker.args]
        if needs and not config.getoption("--all"):
            item.add_marker(pytest.mark.skip(f"needs {' and '.join(needs)}"))
        elif "the shared data" in needs and not SHARED.is_dir():
            item.add_marker(pytest.mark.skip("needs ../shared/data, which is absent"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--all"):
        report.outcome, report.longrepr = "failed", f"With --all a skip is a failure. {report.longrepr[2]}"
    return report


def pytest_terminal_summary(terminalreporter, config):
    if config.getoption("--all"):
        return
    terminalreporter.section("left to: python manage.py test --all")
    terminalreporter.line("every database test again on PostgreSQL, and two workers on Redis")
    skipped = terminalreporter.stats.get("skipped", [])
    for (test, why), cases in Counter((r.nodeid.partition("[")[0], r.longrepr[2]) for r in skipped).items():
        terminalreporter.line(
            f"{test}{f' ({cases} cases)' if cases > 1 else ''}: {why.removeprefix('Skipped: ')}"
        )


@pytest.fixture
def project(db):
    return create_project(slug="pairs", task=load_task("nli4"), language="sk")


@pytest.fixture
def log_in(project):
    """A browser of a new member of the project."""

    def log_in(name, role="annotator"):
        client = Client()
        client.member = add_member(project, name=name, role=role)
        client.force_login(client.member.user)
        return client

    return log_in


@pytest.fixture
def lead(log_in):
    return log_in("Lea", "lead")


@pytest.fixture
def outsider(db):
    client = Client()
    client.force_login(create_user(name="Oto"))
    return client


@pytest.fixture
def caller(project):
    """An API client of a new member of the project."""
    return lambda name, role="annotator": Caller(add_member(project, name=name, role=role))


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path, DATABASE_URL=new_database(POSTGRES) if POSTGRES else "")
    yield site
    site.stop()


@pytest.fixture
def redis(site):
    server = Redis(site.folder)
    server.start()
    site.environment["REDIS_URL"] = server.url
    yield server
    server.stop()
