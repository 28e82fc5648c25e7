import pytest

from tests.support.trees import PlantedTree


@pytest.fixture
def planted(tmp_path):
    return PlantedTree(tmp_path / "tree with spaces")
