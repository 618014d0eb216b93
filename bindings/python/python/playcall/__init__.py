"""A decision engine for games: ask a model typed questions, and always get a legal answer."""

from ._engine import Engine, Replay, Status, Totals
from ._episode import Episode
from ._explanation import Contribution, Explanation
from ._goals import Chooser, Goal, GoalExplanation, GoalResult
from ._guides import Act, Button, Guides, Order
from ._native import ConfigError
from ._questions import Rules, choice, score, yes_no
from ._ticket import Result, Ticket

__all__ = [
    "Act",
    "Button",
    "Chooser",
    "ConfigError",
    "Contribution",
    "Engine",
    "Episode",
    "Explanation",
    "Goal",
    "GoalExplanation",
    "GoalResult",
    "Guides",
    "Order",
    "Replay",
    "Result",
    "Rules",
    "Status",
    "Ticket",
    "Totals",
    "choice",
    "score",
    "yes_no",
]
