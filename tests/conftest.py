import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from tests.processes import environment_of_test_database, serving
from tests.requirements import shared_folder

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    return shared_folder()


@pytest.fixture
def server(transactional_db, settings):
    """The real server, with beat ticking, on the test's own database."""
    with serving(environment_of_test_database()) as running:
        settings.SITE_URL = running.url
        yield running
