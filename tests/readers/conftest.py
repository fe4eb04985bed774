import pytest


@pytest.fixture
def path(tmp_path):
    """A file name that says nothing about the format."""
    return tmp_path / "export"
