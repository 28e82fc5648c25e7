import pytest

from tests.support.browser import chromium, firefox


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=[chromium, pytest.param(firefox, marks=pytest.mark.full)])
def browser(request, downloads):
    with request.param(downloads_path=downloads) as browser:
        yield browser
