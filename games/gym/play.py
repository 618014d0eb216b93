"""Plays any Gymnasium game that has discrete actions, and prints each episode's score."""

import argparse
import importlib
import json
import sys
from collections.abc import Callable, Mapping
from typing import Any

import gymnasium

import playcall

Script = Callable[[Any, Any], int]
"""From the environment and an observation to an action."""


def lander(env: Any, observation: Any) -> int:
    """Gymnasium's own heuristic."""
    from gymnasium.envs.box2d.lunar_lander import heuristic

    script: Script = heuristic
    return int(script(env, observation))


def acrobot(_: Any, observation: Any) -> int:
    """Pushes the way that the second joint turns."""
    return 2 if observation[5] > 0 else 0


def first_action(env: Any, _: Any) -> int:
    return int(env.action_space.start)


SCRIPTS: dict[str, Script] = {"LunarLander": lander, "Acrobot": acrobot}


def load_script(name: str | None, game: str) -> Script:
    if name is None:
        return SCRIPTS.get(game.split("-")[0], first_action)
    module, _, function = name.partition(":")
    sys.path.insert(0, "")
    script: Script = getattr(importlib.import_module(module), function)
    return script


def state(observation: Any) -> object:
    """Numbers go by their places, as `o0`, `o1` and so on, since Gymnasium gives them no names."""
    plain = observation.tolist() if hasattr(observation, "tolist") else observation
    if isinstance(plain, Mapping):
        return {key: state(value) for key, value in plain.items()}
    if isinstance(plain, list | tuple):
        return {f"o{place}": state(value) for place, value in enumerate(plain)}
    return plain


def play(env: Any, script: Script, engine: playcall.Engine) -> None:
    first = int(env.action_space.start)
    actions = [str(action) for action in range(first, first + int(env.action_space.n))]
    questions = {"action": playcall.choice("Which action?", actions)}
    for episode in engine.episodes():
        observation, _ = env.reset(seed=episode.seed)
        score, is_over = 0.0, False
        while not is_over:
            floor = {"action": str(script(env, observation))}
            picks = engine.decide(state(observation), questions, floor).picks
            observation, reward, has_ended, is_cut_off, _ = env.step(int(picks["action"]))
            episode.reward(float(reward))
            score, is_over = score + float(reward), has_ended or is_cut_off
        print(json.dumps({"score": score}), flush=True)
        episode.end(score)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", help="its id, such as LunarLander-v3")
    parser.add_argument("--script", metavar="MODULE:FUNCTION", help="takes (env, observation)")
    parser.add_argument("--provider", help="such as a practised file; by default the script plays")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--window", action="store_true", help="watch it; this needs pygame")
    args = parser.parse_args()
    try:
        env = gymnasium.make(args.game, render_mode="human" if args.window else None)
        script = load_script(args.script, args.game)
        if not isinstance(env.action_space, gymnasium.spaces.Discrete):
            parser.error(f"{args.game} has no discrete actions, but {env.action_space}")
        # A pretrained model can make nothing of bare numbers, so it is not the default here.
        config = 'provider = "none"'
        with playcall.Engine(
            config_text=config, provider=args.provider, seed=args.seed, game=args.game
        ) as engine:
            play(env, script, engine)
    except (gymnasium.error.Error, playcall.ConfigError, ImportError, AttributeError) as error:
        raise SystemExit(f"error: {error}") from None


if __name__ == "__main__":
    main()
