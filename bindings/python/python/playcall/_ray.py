"""The bridge between `playcall practice --ray` and a Ray cluster. That command starts it.

It makes an actor for each worker, and carries messages between the two without reading them.
"""

import contextlib
import logging
import os
import socket
import sys
import threading
from typing import Any

from . import _native

PROTOCOL = 1
SECONDS_TO_PLACE = 30


class Worker:
    """Runs the game on one node."""

    def __init__(self) -> None:
        self._remote = _native.Remote()

    def play(self, request: bytes) -> bytes:
        return self._remote.play(request)

    def stop_game(self) -> None:
        self._remote = _native.Remote()


def _message(body: bytes) -> bytes:
    return len(body).to_bytes(4, "little") + body


def _relay(actor: Any, workers: int) -> None:
    """Ends when the practice does, or the actor. Its episodes then go to the other workers."""
    import ray

    address, token = os.environ["PLAYCALL_RAY_BRIDGE"].split()
    host, port = address.split(":")
    with (
        socket.create_connection((host, int(port))) as connection,
        connection.makefile("rb") as requests,
        contextlib.suppress(ray.exceptions.RayError, OSError),
    ):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(_message(bytes([PROTOCOL, len(token)]) + token.encode()))
        connection.sendall(_message(workers.to_bytes(4, "little")))
        while length := requests.read(4):
            request = length + requests.read(int.from_bytes(length, "little"))
            connection.sendall(ray.get(actor.play.remote(request)))
        ray.get(actor.stop_game.remote())


def _bridge(address: str, jobs: str | None = None) -> None:
    import ray

    ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    free = int(ray.available_resources().get("CPU", 0))
    remote: Any = ray.remote(num_cpus=1, scheduling_strategy="SPREAD")(Worker)
    actors = [remote.remote() for _ in range(min(int(jobs or free), free))]
    starting = {actor.stop_game.remote(): actor for actor in actors}
    ready, _ = ray.wait(list(starting), num_returns=len(actors), timeout=SECONDS_TO_PLACE)
    if not ready:
        raise SystemExit("the cluster has no processor free")
    ray.get(ready)
    relays = [threading.Thread(target=_relay, args=(starting[each], len(ready))) for each in ready]
    for relay in relays:
        relay.start()
    for relay in relays:
        relay.join()


def main() -> None:
    try:
        _bridge(*sys.argv[1:])
    except (ImportError, ConnectionError, ValueError) as error:
        raise SystemExit(f"error: {error}") from None
