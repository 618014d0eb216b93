"""The bot: it scores the errands that it can reach, has one picked, walks there and acts."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

from playcall import Goal

from .errands import Errand, errands
from .game import Cell, Sight
from .paths import GROUND, MOVES, Paths, beside, can_dig

FAILURE_PENALTY = 25
SPARE_STEPS = 25
URGENT = 2

Picker = Callable[[Sight, list[Goal]], Goal | None]


def cheapest(_: Sight, goals: list[Goal]) -> Goal | None:
    """The bot's own pick."""
    return min(goals, key=lambda goal: goal.distance + FAILURE_PENALTY * goal.failures)


@dataclass
class _Doing:
    errand: Errand
    gives_up_at: int


class Bot:
    def __init__(self, pick: Picker) -> None:
        self._pick = pick
        self._doing: _Doing | None = None
        self._failures: Counter[str] = Counter()

    @property
    def doing(self) -> str:
        return self._doing.errand.words if self._doing else "Nothing"

    def act(self, sight: Sight) -> str:
        if sight.is_asleep:
            return "noop"
        zombie = next(
            (cell for cell in beside(sight.at) if sight.cells.get(cell) == "zombie"), None
        )
        if zombie:
            return _face_and_do(sight, zombie, "do")
        paths = Paths(sight)
        wanted = list(errands(sight))
        # While an errand goes on, only a need can interrupt it, so no other is searched for.
        doing = self._doing.errand if self._doing else None
        pressing = [errand for errand in wanted if errand == doing or _is_urgent(sight, errand)]
        reachable = _reachable(pressing, sight, paths)
        self._review(sight, reachable)
        if self._doing is None:
            reachable = _reachable(wanted, sight, paths) | reachable
            if reachable:
                self._choose(sight, paths, reachable)
        if self._doing is None:
            return "noop"
        errand = self._doing.errand
        return _step(sight, paths, errand, reachable.get(errand) or sight.at)

    def _review(self, sight: Sight, reachable: dict[Errand, Cell]) -> None:
        """Ends the errand if it is no longer wanted, or has taken too long."""
        if self._doing is None:
            return
        errand = self._doing.errand
        if errand.name == "drink" and sight.has["drink"] < 9 and _faced(sight) == "water":
            reachable.setdefault(errand, _ahead(sight))
        if sight.step > self._doing.gives_up_at:
            self._failures[errand.name] += 1
            self._doing = None
        elif errand not in _urgent(sight, reachable):
            self._doing = None

    def _choose(self, sight: Sight, paths: Paths, reachable: dict[Errand, Cell]) -> None:
        by_name = {errand.name: errand for errand in _urgent(sight, reachable)}
        goals = [
            Goal(
                name,
                paths.steps[reachable[each]],
                each.words,
                self._failures[name],
                each.lore,
                facts={"errand": name},
            )
            for name, each in by_name.items()
        ]
        if goal := self._pick(sight, goals):
            self._doing = _Doing(
                by_name[goal.id], sight.step + 2 * int(goal.distance) + SPARE_STEPS
            )


def _urgent(sight: Sight, reachable: dict[Errand, Cell]) -> list[Errand]:
    """Only the needs, if one is about to cost health."""
    return [each for each in reachable if _is_urgent(sight, each)] or list(reachable)


def _is_urgent(sight: Sight, errand: Errand) -> bool:
    return errand.count in ("drink", "food", "energy") and sight.has[errand.count] <= URGENT


def _reachable(wanted: list[Errand], sight: Sight, paths: Paths) -> dict[Errand, Cell]:
    return {errand: cell for errand in wanted if (cell := _place(errand, sight, paths))}


def _place(errand: Errand, sight: Sight, paths: Paths) -> Cell | None:
    """Where an errand is done. A plot is ground beside a table, and a forge is a cell by both."""

    def is_near(cell: Cell, thing: str) -> bool:
        around = ((cell[0] + dx, cell[1] + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1))
        return any(sight.cells.get(near) == thing for near in around)

    def fits(cell: Cell) -> bool:
        thing = sight.cells[cell]
        if errand.target == "plot":
            return thing in GROUND and is_near(cell, "table")
        if errand.target == "forge":
            is_free = thing in GROUND or cell == sight.at
            return is_free and is_near(cell, "table") and is_near(cell, "furnace")
        return thing == errand.target

    faced = [_ahead(sight)] if _ahead(sight) in paths.steps and errand.target != "forge" else []
    return next((cell for cell in chain(faced, paths.nearest_first()) if fits(cell)), None)


def _step(sight: Sight, paths: Paths, errand: Errand, place: Cell) -> str:
    if place == sight.at:
        return errand.action
    cell = paths.first_step(place)
    if cell == place and errand.target != "forge":
        return _face_and_do(sight, cell, errand.action)
    if can_dig(sight, sight.cells[cell]):
        return _face_and_do(sight, cell, "do")
    return _toward(sight, cell)


def _face_and_do(sight: Sight, cell: Cell, action: str) -> str:
    """The player turns only by trying to move."""
    return action if _ahead(sight) == cell else _toward(sight, cell)


def _toward(sight: Sight, cell: Cell) -> str:
    return MOVES[cell[0] - sight.at[0], cell[1] - sight.at[1]]


def _ahead(sight: Sight) -> Cell:
    return sight.at[0] + sight.facing[0], sight.at[1] + sight.facing[1]


def _faced(sight: Sight) -> str | None:
    return sight.cells.get(_ahead(sight))
