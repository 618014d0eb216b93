"""Plays one life of Crafter, and prints its score as JSON."""

import argparse
import hashlib
import json
import os
from pathlib import Path

from PIL.Image import Image

import playcall
from bot import show
from bot.choosing import ModelsPick
from bot.game import Game
from bot.script import Bot, cheapest

STEPS_A_SECOND = 5
LONGEST_GIF = 1000


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--provider", help='who chooses goals; with "none", the script does')
    parser.add_argument("--no-chooser", action="store_true", help="leave Playcall out")
    parser.add_argument("--seed", type=int, help="of the world and of every draw")
    parser.add_argument("--steps", type=int, default=600, help="the longest life (600)")
    parser.add_argument("--window", action="store_true", help="watch it; this needs pygame")
    parser.add_argument("--gif", type=Path, help=f"save the first {LONGEST_GIF} steps here")
    parser.add_argument("--record", type=Path, help="record the decisions here")
    parser.add_argument("--replay", type=Path, help="take the decisions from this recording")
    args = parser.parse_args()
    if (args.seed or 0) < 0 or (args.record and args.replay):
        parser.error("give a --seed from 0 up, and only one of --record and --replay")
    if args.steps < 1:
        parser.error("--steps must be 1 or more")
    if args.gif and not os.access(args.gif.parent, os.W_OK):
        parser.error(f"--gif: cannot write in {args.gif.parent}")
    return args


def play(args: argparse.Namespace, engine: playcall.Engine, episode: playcall.Episode) -> None:
    window = show.Window() if args.window else None
    engine.ready()
    pick = None if args.no_chooser else ModelsPick(engine)
    game, bot = Game(episode.seed, args.steps), Bot(pick or cheapest)
    actions = hashlib.sha256()
    frames: list[Image] = []
    achieved = 0
    while not game.is_over:
        sight = game.sight()
        episode.reward(len(sight.achieved) - achieved)
        achieved = len(sight.achieved)
        engine.tick(sight.step, sight.step / STEPS_A_SECOND)
        action = bot.act(sight)
        if args.gif and len(frames) < LONGEST_GIF:
            frames.append(show.draw(game, sight, bot.doing, pick).quantize())
        if window and not window.show(show.draw(game, sight, bot.doing, pick)):
            break
        actions.update(action.encode())
        game.do(action)
    if args.gif:
        show.save_gif(frames, args.gif)
    if (replay := engine.replay()).state == "diverged":
        raise SystemExit(f"error: {replay.message}")
    engine.save_recording()
    end = game.sight()
    summary = {
        "score": len(end.achieved),
        "seconds": end.step / STEPS_A_SECOND,
        "choices": pick.choices if pick else 0,
        "differing": pick.differing if pick else 0,
        "actions": actions.hexdigest()[:16],
        "achieved": sorted(end.achieved),
    }
    print(json.dumps(summary), flush=True)
    episode.end(len(end.achieved))


def main() -> None:
    args = arguments()
    provider = "none" if args.no_chooser else args.provider
    try:
        with playcall.Engine(
            provider=provider,
            seed=args.seed,
            game="crafter",
            record=args.record,
            replay=args.replay,
        ) as engine:
            for episode in engine.episodes():
                play(args, engine, episode)
    except (playcall.ConfigError, OSError, ModuleNotFoundError) as error:
        raise SystemExit(f"error: {error}") from None


if __name__ == "__main__":
    main()
