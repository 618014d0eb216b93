"""The game with the latest decision beside it, in a window or as a GIF."""

import textwrap
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from .choosing import ModelsPick
from .game import Game, Sight

SIDE = 432
PANEL = 330
FRAME_MS = 100
INK, FAINT, PAPER, PICKED, BAR = "#e8edf2", "#93a1b0", "#151b22", "#6fdc8c", "#3b4b5c"


def draw(game: Game, sight: Sight, doing: str, pick: ModelsPick | None) -> Image.Image:
    frame = Image.new("RGB", (SIDE + PANEL, SIDE), PAPER)
    frame.paste(Image.fromarray(game.picture(SIDE)))
    pen, left = ImageDraw.Draw(frame), SIDE + 16

    def write(top: int, text: str, colour: str = INK, size: int = 14) -> None:
        pen.text((left, top), text, colour, ImageFont.load_default(size))

    write(12, f"Step {sight.step}, with {len(sight.achieved)} of 22 achievements", FAINT)
    write(34, doing, size=18)
    if pick is None or pick.result is None:
        return frame
    result = pick.result
    write(64, f"by {result.by} ({result.why or result.how}) in {result.ms} ms", FAINT)
    chances = list(result.p.get("next", {}).values())
    for row, goal in enumerate(result.offered):
        top, colour = 100 + 54 * row, PICKED if goal is result.goal else INK
        write(top, f"{textwrap.shorten(goal.words, 34)}, {goal.distance:.0f} away", colour)
        if chances:
            length = round(chances[row] * (PANEL - 80))
            bar = PICKED if goal is result.goal else BAR
            pen.rectangle((left, top + 22, left + length, top + 34), bar)
            pen.text((left + length + 6, top + 22), f"{chances[row]:.0%}", FAINT)
    return frame


def save_gif(frames: list[Image.Image], path: Path) -> None:
    frames[0].save(path, "GIF", save_all=True, append_images=frames[1:], duration=FRAME_MS, loop=0)


class Window:
    """It needs pygame, which nothing else here does."""

    def __init__(self) -> None:
        import pygame

        self._pygame: Any = pygame
        pygame.display.set_caption("Crafter, played with Playcall")
        self._screen = pygame.display.set_mode((SIDE + PANEL, SIDE))
        self._clock = pygame.time.Clock()

    def show(self, frame: Image.Image) -> bool:
        """Returns false once the window has been closed."""
        pygame = self._pygame
        self._screen.blit(pygame.image.frombuffer(frame.tobytes(), frame.size, "RGB"), (0, 0))
        pygame.display.flip()
        self._clock.tick(1000 / FRAME_MS)
        return not any(event.type == pygame.QUIT for event in pygame.event.get())
