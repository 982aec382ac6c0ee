import os
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from tests.installation import ROOT, Installation, migrated_home

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        uses = {"db", "transactional_db", "django_db_setup", "_migrated_database"} & set(item.fixturenames)
        if uses or item.get_closest_marker("django_db"):
            item.add_marker("any_database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def _quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def _parlasent_dir():
    return Path(os.environ.get("PARLASENT_DIR", ROOT.parent / "shared" / "parlasent"))


@pytest.fixture(scope="session")
def parlasent_dir():
    if not (_parlasent_dir() / "ParlaSent_BCS.jsonl").exists():
        pytest.skip("ParlaSent is not here; set PARLASENT_DIR to its folder")
    return _parlasent_dir()


@pytest.fixture(scope="session")
def multicoder_csv():
    path = _parlasent_dir().parent / "multicoder" / "sentimp_uk.csv"
    if not path.exists():
        pytest.skip("SentiMP-21 is not here; it belongs in multicoder/, beside PARLASENT_DIR")
    return path


@pytest.fixture(scope="session")
def postgres_url():
    url = os.environ.get("TEST_POSTGRES_URL") or os.environ.get("DATABASE_URL")
    if not url:
        pytest.skip("PostgreSQL is not here; set TEST_POSTGRES_URL to a server that tests may use")
    return url


@pytest.fixture
def desk(db):
    """A small corpus with the whole cast as members."""
    from tests.desk import Desk

    return Desk.with_small_corpus()


@pytest.fixture(scope="session")
def _migrated_home(tmp_path_factory):
    return migrated_home(tmp_path_factory.mktemp("migrated"))


@pytest.fixture(scope="session")
def _migrated_database(_migrated_home):
    with Installation(_migrated_home, os.environ.get("DATABASE_URL")) as made:
        yield made


@pytest.fixture
def installation(tmp_path, _migrated_home, _migrated_database):
    """An empty installation for real processes, on the kind of database that the suite runs on."""
    url = os.environ.get("DATABASE_URL")
    with Installation(tmp_path / "home", url, like=_migrated_home, template=_migrated_database) as made:
        yield made


@pytest.fixture
def embedded(tmp_path, _migrated_home):
    """An empty installation on SQLite, whatever the suite runs on."""
    with Installation(tmp_path / "embedded", like=_migrated_home) as made:
        yield made
