"""A guard decides what to do while the frames go on."""

import time

import playcall

STATE = {"guard": {"health": "badly wounded", "weapon": "broken"}}
TACTICS = {
    "fight": "Attack, since he is healthy and well armed",
    "flee": "Run for help, since he is hurt",
}

with playcall.Engine() as engine:
    engine.ready()  # Optional: without it, the floor answers until the model loads.
    questions = {"tactic": playcall.choice("What does the guard do?", TACTICS)}
    ticket = engine.ask(STATE, questions, floor={"tactic": "fight"})
    while (result := ticket.poll()) is None:
        time.sleep(1 / 60)  # The rest of your frame.
    print(f"{result.picks['tactic']}, by {result.by}")
