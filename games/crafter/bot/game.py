"""Crafter, made repeatable, and what the bot may know of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import crafter
import numpy

Cell = tuple[int, int]

CREATURES = ["player", "cow", "zombie", "skeleton", "arrow", "plant"]
NAMES = numpy.array(["void", *crafter.constants.materials, *CREATURES], dtype=object)


@dataclass(frozen=True)
class Sight:
    """One step of the game. The bot sees the whole map."""

    step: int
    at: Cell
    facing: Cell
    cells: Mapping[Cell, str]
    """The creature on each cell, or else its material."""
    has: Mapping[str, int]
    achieved: frozenset[str]
    is_asleep: bool
    is_night: bool


class _Env(crafter.Env):  # type: ignore[misc]
    def _balance_chunk(self, chunk: object, objs: Iterable[Any]) -> None:
        # They come as a set, whose order changes from run to run.
        super()._balance_chunk(chunk, sorted(objs, key=lambda obj: tuple(obj.pos)))

    def _obs(self) -> None:
        """The bot reads no pixels."""


class Game:
    def __init__(self, seed: int, steps: int) -> None:
        self._env = _Env(seed=seed, length=steps)
        self._env.reset()
        self._cells = [(x, y) for x, y in numpy.ndindex(self._env._sem_view().shape)]
        self.is_over = False

    def do(self, action: str) -> None:
        _, _, self.is_over, _ = self._env.step(self._env.action_names.index(action))

    def sight(self) -> Sight:
        env, player = self._env, self._env._player
        return Sight(
            step=env._step,
            at=(int(player.pos[0]), int(player.pos[1])),
            facing=player.facing,
            cells=dict(zip(self._cells, NAMES[env._sem_view()].flat, strict=True)),
            has=dict(player.inventory),
            achieved=frozenset(name for name, times in player.achievements.items() if times),
            is_asleep=player.sleeping,
            is_night=env._world.daylight < 0.5,
        )

    def picture(self, side: int) -> Any:
        # The night's noise is drawn from the world's generator, so looking would change the game.
        generator = self._env._world.random
        state = generator.get_state()
        pixels = self._env.render((side, side))
        generator.set_state(state)
        return pixels
