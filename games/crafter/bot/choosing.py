"""Playcall's part: the choice among the script's goals."""

from playcall import Chooser, Engine, Goal, GoalResult

from .errands import RECIPES
from .game import Sight
from .script import FAILURE_PENALTY, cheapest

QUESTION = "A survivor wants to stay alive and climb the technology tree. What is best to do next?"
NEEDS = {"drink": "thirsty", "food": "hungry", "energy": "tired", "health": "wounded"}


class ModelsPick:
    """A picker for the bot. It keeps its latest decision, and counts those that differ."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._chooser = Chooser(engine, QUESTION, failure_penalty=FAILURE_PENALTY)
        self.result: GoalResult | None = None
        self.choices = 0
        self.differing = 0

    def __call__(self, sight: Sight, goals: list[Goal]) -> Goal | None:
        self._engine.wait_for_rate_guard()
        result = self._chooser.choose(_state(sight), goals, facts=_facts(sight))
        if len(result.offered) > 1:
            self.choices += 1
            self.differing += result.goal is not cheapest(sight, goals)
        self.result = result
        return result.goal


def _facts(sight: Sight) -> dict[str, object]:
    """The numbers, which only an understudy reads."""
    return {"step": sight.step, "achieved": len(sight.achieved), "has": sight.has}


def _state(sight: Sight) -> dict[str, object]:
    """In words, since models read numbers badly."""
    feels = [word for need, word in NEEDS.items() if sight.has[need] <= 4]
    tools = [tool.replace("_", " ") for tool in RECIPES if sight.has[tool]]
    next_tool = next((tool.replace("_", " ") for tool in RECIPES if not sight.has[tool]), "diamond")
    return {
        "feels": ", ".join(feels) or "well",
        "time": "night" if sight.is_night else "day",
        "tools": ", ".join(tools) or "none",
        "wants": next_tool,
    }
