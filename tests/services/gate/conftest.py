import pytest

from tests.support.gate_lab import Lab


@pytest.fixture
def lab(admin, caller, repository, project):
    return Lab(admin, caller("runner"), repository, project)
