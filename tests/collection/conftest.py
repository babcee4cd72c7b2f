import pytest

from tests.support.campaigns import Study, small_campaign, stored_in


@pytest.fixture
def study(tmp_path, database):
    with stored_in(tmp_path) as (store, clock):
        yield Study(store, clock, small_campaign())
