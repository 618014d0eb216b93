"""Asks the gateway through the official SDK, which reads its address and key from the environment."""

import json

from typesafe_sdk import Choice, Noul, Score, TypeSafeClient

with TypeSafeClient() as client:
    response = client.system_one(
        # Long enough to be sent as zstd.
        state={"log": "The party climbs on. " * 100},
        questions={
            "lair": Choice(instructions="Where?", criteria={"ridge": "Up high", "pass": None}),
            "howl": Noul(instructions="Howl?"),
            "snow": Score(instructions="How hard?", criteria=["Clear", "Whiteout"]),
        },
    )
    assert response.request_id and client.models.list().models
    picks = [response.choices["lair"].choice, response.nouls["howl"].noul]
    print(json.dumps([*picks, response.scores["snow"].score]))
