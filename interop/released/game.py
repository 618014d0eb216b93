"""Written against the release c0443a5. It may not change."""

import playcall

questions = {
    "lair": playcall.choice("Where?", {"ridge": "Up high", "pass": "Down low"}),
    "howl": playcall.yes_no("Howl?"),
    "snow": playcall.score("How hard?", ["Clear", "Whiteout"]),
}
patient = playcall.Rules(deadline_ms=60_000)


def play(engine):
    engine.tick(0, 0.0)
    result = engine.decide({"wind": 1.5}, questions, {"lair": "pass"}, rules=patient)
    print(result.by, result.picks["lair"], result.p["lair"]["ridge"], engine.inputs(["w"]))
    ticket = engine.ask({"wind": 2}, questions, floor={"lair": "pass"})
    ticket.cancel()
    print(ticket.poll().why, ticket.poll().picks["lair"])
    goals = [playcall.Goal("tin", 4, "Dig tin"), playcall.Goal("gold", 9, "Dig gold")]
    print(playcall.Chooser(engine, "What next?").ask("poor", goals).wait().goal.id)


with playcall.Engine(seed=3, game="peak", record="run.playcall") as recording:
    print(recording.ready().state, recording.seed)
    play(recording)
    print(recording.totals().asked)
with playcall.Engine(replay="run.playcall") as replaying:
    play(replaying)
    print(replaying.replay().state)
try:
    playcall.Engine(config_text="provider = 'nobody'")
except playcall.ConfigError:
    print("refused")
