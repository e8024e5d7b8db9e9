import pytest

pytest.register_assert_rewrite("consumers")
from consumers import Hosts  # noqa: E402


@pytest.fixture(scope="session")
def hosts(tmp_path_factory):
    return Hosts(tmp_path_factory.mktemp("hosts"))
