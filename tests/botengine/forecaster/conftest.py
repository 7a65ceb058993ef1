from contextlib import ExitStack

import pytest

from tests.botengine.forecaster.servers import local_server, scripted


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda answer: servers.enter_context(local_server(answer))


@pytest.fixture
def chat(serve):
    return serve(scripted())
