"""One whole game, from a seed to a score."""

from . import _native


class Episode:
    """Only `playcall practice` and `playcall compare` hear its rewards and its score."""

    def __init__(self, native: _native.Engine, seed: int) -> None:
        self._native = native
        self._is_running = True
        self.seed = seed
        """What to seed the world from."""

    def reward(self, amount: float, agent: str | None = None) -> None:
        """Says that part of the score has just been earned, by one character or else by all.

        It is optional. What rewards leave out of the score is credited at the end.
        """
        if self._is_running:
            self._native.reward(amount, agent)

    def end(self, score: float) -> None:
        """Gives the score, cancels open tickets, and starts every scope afresh."""
        if self._is_running:
            self._is_running = False
            self._native.end_episode(score)
