import json
import os
import subprocess
import urllib.request
from pathlib import Path

import pytest

import playcall

ROOT = Path(__file__).parents[3]
BINARY = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/playcall"


@pytest.fixture(scope="session")
def mock():
    command = [BINARY, "mock", "--listen", "127.0.0.1:0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        yield json.loads(server.stdout.readline())["url"]
        server.kill()


@pytest.fixture(autouse=True)
def script(mock, tmp_path, monkeypatch):
    """Works in a folder whose config names the mock, and returns a way to script it."""
    for name in [name for name in os.environ if name.startswith(("PLAYCALL_", "TYPESAFE_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PLAYCALL_HOME", str(tmp_path))
    monkeypatch.setenv("TYPESAFE_API_KEY", "any")
    monkeypatch.chdir(tmp_path)
    Path("playcall.toml").write_text(
        f"provider = 'typesafe'\nproviders.typesafe.base_url = '{mock}'\nasks.deadline_ms = 60000"
    )
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def set_script(**step):
        direct.open(f"{mock}/mock/script", json.dumps(step).encode()).close()

    set_script()
    return set_script


@pytest.fixture
def engine():
    with playcall.Engine(config="playcall.toml") as engine:
        yield engine
