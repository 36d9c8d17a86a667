"""What the default does to its first plan: a moment's search for a cheaper one."""

from goalward.planners.portfolio import Setting

# The search around the plan gets this much work, and a twentieth of what the plan took.
LEAST_POLISH = 5_000_000
POLISH_SHARE = 20


def polish(setting: Setting, work_so_far: int) -> None:
    """Improve `setting.best`."""
    transitions, best = setting.transitions, setting.best
    assert best
    best.offer(transitions, best.actions)
    best.look_nearby(transitions, LEAST_POLISH + work_so_far // POLISH_SHARE)
