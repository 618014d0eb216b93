"""A decision engine for games: ask a model typed questions, and always get a legal answer."""

from ._engine import Engine, Replay, Status, Totals
from ._episode import Episode
from ._goals import Chooser, Goal, GoalResult
from ._guides import Act, Button, Guides, Order
from ._native import ConfigError
from ._questions import Rules, choice, score, yes_no
from ._ticket import Result, Ticket

__all__ = [
    "Act",
    "Button",
    "Chooser",
    "ConfigError",
    "Engine",
    "Episode",
    "Goal",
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
