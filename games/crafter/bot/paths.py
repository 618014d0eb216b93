"""The cheapest way to every cell, digging where the bot has the pickaxe for it."""

import heapq
from collections.abc import Iterator

from .game import Cell, Sight

MOVES: dict[Cell, str] = {
    (-1, 0): "move_left",
    (1, 0): "move_right",
    (0, -1): "move_up",
    (0, 1): "move_down",
}
GROUND = frozenset({"grass", "path", "sand"})
PICKAXE_FOR = {
    "stone": "wood_pickaxe",
    "coal": "wood_pickaxe",
    "iron": "stone_pickaxe",
    "diamond": "iron_pickaxe",
}
FARTHEST = 60
DIGGING_STEPS = 3


def beside(cell: Cell) -> Iterator[Cell]:
    return ((cell[0] + dx, cell[1] + dy) for dx, dy in MOVES)


def can_dig(sight: Sight, thing: str) -> bool:
    return thing == "tree" or (thing in PICKAXE_FOR and sight.has[PICKAXE_FOR[thing]] > 0)


class Paths:
    """It searches only as far as it is asked to, since most errands are near."""

    def __init__(self, sight: Sight) -> None:
        self._sight = sight
        self.steps: dict[Cell, int] = {sight.at: 0}
        """To each cell found so far that the bot can stand beside."""
        self._before: dict[Cell, Cell] = {}
        self._frontier = [(0, sight.at)]
        self._search_further()

    def nearest_first(self) -> Iterator[Cell]:
        yield from list(self.steps)
        while self._frontier:
            yield from self._search_further()

    def _search_further(self) -> list[Cell]:
        """Returns the new cells beside the nearest one that has not been searched from."""
        sight, found = self._sight, []
        steps, cell = heapq.heappop(self._frontier)
        for near in beside(cell):
            if near in self.steps or (thing := sight.cells.get(near)) is None:
                continue
            self.steps[near], self._before[near] = steps + 1, cell
            found.append(near)
            if steps < FARTHEST and (thing in GROUND or can_dig(sight, thing)):
                cost = 1 if thing in GROUND else DIGGING_STEPS
                heapq.heappush(self._frontier, (steps + cost, near))
        return found

    def first_step(self, goal: Cell) -> Cell:
        while self._before[goal] != self._sight.at:
            goal = self._before[goal]
        return goal
