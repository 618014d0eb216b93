"""Why an understudy favours what it does."""

from dataclasses import dataclass
from typing import Any, TypeVar

from ._json import build


@dataclass(frozen=True, kw_only=True)
class Contribution:
    """One feature's part in a pick's lead over the runner-up."""

    feature: str
    value: float | None
    """None if the request lacks it."""
    runner_up_value: float | None
    """It differs from `value` only for a feature of the options."""
    weight: float
    """Below 0, it spoke for the runner-up."""


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """Each field is by question. No rule has been applied."""

    picks: dict[str, Any]
    runners_up: dict[str, Any]
    p: dict[str, dict[str, float]]
    leads: dict[str, float]
    """The natural logarithm of the pick's probability over the runner-up's."""
    because: dict[str, list[Contribution]]
    """Largest first. The weights add up to the lead."""
    unanswered: dict[str, str]
    """The questions that it leaves to the floor, and why."""


E = TypeVar("E", bound=Explanation)


def read_explanation(shape: type[E], fields: dict[str, Any]) -> E:
    because = {
        question: [build(Contribution, row) for row in rows]
        for question, rows in fields["because"].items()
    }
    return build(shape, fields | {"because": because})
