import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

PLAY = [sys.executable, Path(__file__).with_name("play.py")]
BINARY = Path(__file__).parents[2] / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/playcall"


@pytest.fixture
def run(tmp_path):
    env = {name: value for name, value in os.environ.items() if not name.startswith("PLAYCALL_")}
    env["PLAYCALL_HOME"] = str(tmp_path)
    return lambda *command: subprocess.run(
        command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False
    )


def last_line(ran):
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout.splitlines()[-1])


def test_the_scripts_play(run):
    assert last_line(run(*PLAY, "LunarLander-v3", "--seed", "1"))["score"] > 150
    assert last_line(run(*PLAY, "Acrobot-v1", "--seed", "1"))["score"] > -200
    assert "no discrete actions" in run(*PLAY, "Pendulum-v1").stderr


def test_a_script_of_ones_own_is_made_better(run, tmp_path):
    (tmp_path / "mine.py").write_text("def stand(env, seen): return 0")
    flags = ["--out", "cards.understudy", "--episodes", "4000", "--json"]
    game = [*PLAY, "Blackjack-v1", "--script", "mine:stand"]
    assert last_line(run(BINARY, "practice", *flags, "--", *game))["verdict"] == "better"
