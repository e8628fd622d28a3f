import datetime

import pytest

from tests.fake_site import FakeSite
from verifier import environment


@pytest.fixture
def site():
    with FakeSite().served() as served:
        yield served


@pytest.fixture
def clock(monkeypatch):
    """Sets the day, which is 2026-07-10 to begin with."""

    def set_day(day):
        moment = datetime.datetime.fromisoformat(f"{day}T12:00+00:00")
        monkeypatch.setattr(environment, "now", lambda: moment)

    set_day("2026-07-10")
    return set_day
