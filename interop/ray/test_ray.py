"""Practice on two nodes of a Ray cluster on this computer, one of which is killed midway."""

import json
import os
import secrets
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

BUILT = Path(__file__).parents[2] / os.environ.get("CARGO_TARGET_DIR", "target") / "debug"
ENV = os.environ | {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
}


def start_node(*flags):
    command = ["ray", "start", "--block", "--num-cpus=1", "--node-ip-address=127.0.0.1", *flags]
    command += ["--object-store-memory=100000000"]
    return subprocess.Popen(command, env=ENV, stdout=subprocess.DEVNULL, start_new_session=True)


def wait_for_processors(address, count):
    code = f"import ray; ray.init({address!r}); assert ray.cluster_resources()['CPU'] == {count}"
    started = time.monotonic()
    while subprocess.run(
        ["python", "-c", code], env=ENV, capture_output=True, check=False
    ).returncode:
        assert time.monotonic() - started < 60


@pytest.fixture
def cluster():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"127.0.0.1:{port}"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        head = ["--head", f"--port={port}", "--include-dashboard=false", f"--temp-dir={folder}"]
        nodes = [start_node(*head)]
        try:
            wait_for_processors(address, 1)
            nodes.append(start_node(f"--address={address}"))
            wait_for_processors(address, 2)
            yield address, nodes[1]
        finally:
            for node in nodes:
                os.killpg(node.pid, signal.SIGKILL)
                node.wait()


def practice(out, *flags):
    command = [BUILT / "playcall", "practice", "--out", out, "--episodes", "3000", "--json", *flags]
    command += ["--", BUILT / "small-games", "doors"]
    return subprocess.Popen(
        command, env=ENV, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def test_losing_a_node_changes_nothing_but_the_time(cluster, tmp_path):
    address, second = cluster
    on_ray = practice(tmp_path / "ray.understudy", "--ray", address)
    assert json.loads(on_ray.stdout.readline())["round"] == 1
    os.killpg(second.pid, signal.SIGKILL)
    printed, warned = on_ray.communicate()
    assert json.loads(printed.splitlines()[-1])["verdict"] == "better"
    assert "lost 1 of the workers, and 1 are left" in warned

    practice(tmp_path / "here.understudy").communicate()
    assert (tmp_path / "ray.understudy").read_bytes() == (tmp_path / "here.understudy").read_bytes()
