"""The time that symbolic search gets in the optimal portfolio."""

from goalward.planners.portfolio import Reports
from goalward.planners.symbolic import AHEAD, HOPELESS, ON_TRIAL, TRIAL, promise
from goalward.symbolic.search import Outlook


def share(bound, gain, work=TRIAL):
    bounds = {"symbolic": bound, "one": 19, "other": 29}
    return promise(Reports(bounds, {"symbolic": Outlook(work, bound, gain)}), "symbolic")


def test_its_share_falls_with_the_doublings_that_it_lags():
    shares = [share(bound, gain=2) for bound in (35, 30, 28, 26)]
    assert shares == [AHEAD, AHEAD, AHEAD / 2, AHEAD / 5]


def test_it_gets_little_once_it_has_shown_no_promise():
    assert promise(Reports({}, {}), "symbolic") == ON_TRIAL
    assert share(0, gain=0, work=TRIAL - 1) == ON_TRIAL
    assert share(0, gain=0) == share(10, gain=1) == HOPELESS
