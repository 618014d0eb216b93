import json
import os
import subprocess
import sys

import pytest
from conftest import BINARY

GAME = """
import os, sys, playcall

def answered(engine, asks):
    questions = {"howl": playcall.yes_no("Howl?")}
    return sum(engine.decide(n, questions).by == "ai" for n in range(asks))

parent = playcall.Engine(record="run.playcall")
print("parent", answered(parent, 3), flush=True)
(child_ready, say_ready), (parent_gone, say_gone) = os.pipe(), os.pipe()
if pid := os.fork():
    os.read(child_ready, 1)
    parent.close()
    os.write(say_gone, b".")
    sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))

print(parent.decide(0, {"howl": playcall.yes_no("Howl?")}).message)
own = playcall.Engine()
before = answered(own, 1)
os.write(say_ready, b".")
os.read(parent_gone, 1)
print("child", before + answered(own, 12))
sys.exit()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows has no fork")
def test_a_forked_child_plays_on_and_all_that_it_spends_is_counted(script):
    script(input_tokens=100_000)
    command = [sys.executable, "-W", "ignore", "-c", GAME]
    ran = subprocess.run(command, check=False, capture_output=True, text=True, timeout=100)
    assert (ran.returncode, ran.stderr) == (0, "")
    parent, inherited, child = ran.stdout.splitlines()
    assert (parent, child) == ("parent 3", "child 13")
    assert "forked" in inherited

    spend = subprocess.run([BINARY, "spend", "--json"], capture_output=True, check=True)
    spent = {line["guard"]: line["spent"] for line in map(json.loads, spend.stdout.splitlines())}
    assert (spent["asks_today"], spent["usd_per_hour"]) == (16, pytest.approx(16 * 0.0042))
    with open("run.playcall") as recording:
        assert recording.read().count('"asked"') == 2 * 3
