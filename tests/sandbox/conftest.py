import pytest

from autograder.sandbox.session import Sandbox
from labkit.running.limits import Limits
from tests.sandbox.helpers import GAP


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox(Limits(), confined=GAP is None) as sandbox:
        yield sandbox


@pytest.fixture
def session(sandbox):
    with sandbox.session() as session:
        yield session
