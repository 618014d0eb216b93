"""Practice beside Stable-Baselines3's PPO, at equal decisions and at equal time.

Usage: against_ppo.py [GAME…]. PPO has the settings that its zoo tuned for each game, and practice
its defaults. Both are then marked on the same seeds, which neither has seen.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

HERE = Path(__file__).parent
PLAYCALL = HERE.parents[1] / os.environ.get("CARGO_TARGET_DIR", "target") / "release/playcall"
SEEDS = range(1, 201)
GAMES: dict[str, dict[str, Any]] = {
    "LunarLander-v3": {
        "episodes": 4000,
        "normalise": False,
        "ppo": {"n_steps": 1024, "gae_lambda": 0.98, "gamma": 0.999, "ent_coef": 0.01},
    },
    "Acrobot-v1": {
        "episodes": 3800,
        "normalise": True,
        "ppo": {"n_steps": 256, "gae_lambda": 0.94, "gamma": 0.99},
    },
}


def playcall(game: str, *arguments: str) -> list[Any]:
    command = [
        str(PLAYCALL),
        *arguments,
        "--json",
        "--",
        sys.executable,
        str(HERE / "play.py"),
        game,
    ]
    printed = subprocess.run(command, stdout=subprocess.PIPE, check=True, text=True).stdout
    return [json.loads(line) for line in printed.splitlines()]


def report(name: str, scores: list[float]) -> None:
    reach = 1.96 * statistics.stdev(scores) / len(scores) ** 0.5
    print(f"  {name}: {statistics.mean(scores):.1f} ± {reach:.1f}", flush=True)


def mark(game: str, model: Any) -> list[float]:
    env, normaliser, scores = gymnasium.make(game), model.get_vec_normalize_env(), []
    for seed in SEEDS:
        (seen, _), score, is_over = env.reset(seed=seed), 0.0, False
        while not is_over:
            given = normaliser.normalize_obs(seen) if normaliser else seen
            with torch.no_grad():
                action = model.policy._predict(torch.as_tensor(given).float()[None], True)
            seen, reward, has_ended, is_cut_off, _ = env.step(int(action))
            score, is_over = score + float(reward), has_ended or is_cut_off
        scores.append(score)
    return scores


def measure(game: str, file: str) -> None:
    settings = GAMES[game]
    result = playcall(game, "practice", "--out", file, "--episodes", str(settings["episodes"]))[-1]
    print(f"{game}: {json.dumps(result)}", flush=True)
    runs = playcall(game, "compare", "--providers", f"none,{file}", "--seeds", str(len(SEEDS)))[:-1]
    for name, provider in {"the script": "none", "practice": file}.items():
        report(name, [run["score"] for run in runs if run["provider"] == provider])

    envs = make_vec_env(game, n_envs=16, seed=10_000)
    envs = VecNormalize(envs) if settings["normalise"] else envs
    model = PPO("MlpPolicy", envs, batch_size=64, n_epochs=4, seed=0, **settings["ppo"])
    limits = {"time": result["seconds"], "decisions": result["decisions"]}
    seconds = 0.0
    while limits:
        started = time.monotonic()
        model.learn(1, reset_num_timesteps=False)
        seconds += time.monotonic() - started
        used = {"time": seconds, "decisions": model.num_timesteps}
        for name in [name for name, limit in limits.items() if used[name] >= limit]:
            del limits[name]
            label = f"PPO at equal {name} ({model.num_timesteps} decisions, {seconds:.0f} s)"
            report(label, mark(game, model))


def main() -> None:
    # Its networks are so small that a second thread only slows it.
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        for game in sys.argv[1:] or GAMES:
            measure(game, f"{folder}/practised.understudy")


if __name__ == "__main__":
    main()
