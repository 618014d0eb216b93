import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

PLAY = Path(__file__).with_name("play.py")


@pytest.fixture
def play(tmp_path):
    env = {name: value for name, value in os.environ.items() if not name.startswith("PLAYCALL_")}
    env |= {"PLAYCALL_HOME": str(tmp_path), "SDL_VIDEODRIVER": "dummy"}

    def run(line):
        command = [sys.executable, PLAY, *line.split()]
        return json.loads(subprocess.check_output(command, cwd=tmp_path, env=env).splitlines()[-1])

    return run


@pytest.mark.parametrize("seed", [1, 2])
def test_with_no_model_the_bot_acts_as_it_does_with_no_chooser(play, seed):
    floor = play(f"--provider none --seed {seed} --steps 250")
    assert floor["actions"] == play(f"--no-chooser --seed {seed} --steps 250")["actions"]
    assert (floor["choices"] > 5, floor["differing"]) == (True, 0)
    assert floor["score"] >= 8


def test_a_game_with_the_model_replays_and_watching_it_changes_nothing(play, tmp_path):
    recorded = play("--provider embedded --seed 3 --steps 30 --record run")
    assert play("--replay run --steps 30 --gif run.gif --window") == recorded
    assert Image.open(tmp_path / "run.gif").n_frames == 30
