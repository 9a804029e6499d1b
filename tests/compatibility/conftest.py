from pathlib import Path

import pytest

RELEASES = sorted((Path(__file__).parent.parent / "fixtures" / "releases").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path, monkeypatch):
    """The folder that `make_fixtures.py` wrote for each release in turn. The test runs in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return request.param
