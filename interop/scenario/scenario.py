"""One short game, written alike in each language. Usage: record|replay FILE AGENTS_JSON"""

import sys
import time
from pathlib import Path

from playcall import Chooser, Engine, Goal, Guides, Rules, choice, score, yes_no

mode, file, agents = sys.argv[1:]
engine = Engine(record=file) if mode == "record" else Engine(replay=file)
questions = {
    "lair": choice("Where?", {"ridge": "Up high", "pass": "Down low", "café": "Indoors"}),
    "howl": yes_no("Howl?"),
    "snow": score("How hard?", ["Clear", "Whiteout"]),
}
chooser = Chooser(engine, "What next?")
guides = Guides(engine, Path(agents).read_text(encoding="utf-8"))
guides.add_player(0, "Zoë")
guides.add_guide(7)

tickets, goal = [], None
for frame in range(200):
    engine.tick(frame, frame / 60)
    if frame % 10 == 0 and frame < 120:
        rules = Rules(sample=True, deadline_frames=25)
        ticket = engine.ask({"frame": frame, "wind": 1.5}, questions, {"lair": "pass"}, rules=rules)
        if frame == 20:
            ticket.cancel()
        if frame == 30:
            ticket.withdraw("lair", "ridge")
        tickets.append(ticket)
    if frame == 125:
        goals = [Goal("tin", 4, "Dig tin"), Goal("gold", 9, "Dig gold", lore="It pays")]
        goal = chooser.ask("poor", goals)
        guides.see(7, {"routes": ["north-face", "ice-cave"]})
        guides.ask(7, 0, "climb", {"route": "ice-cave"})
    for ticket in list(tickets):
        if result := ticket.poll():
            picks = result.picks
            print(frame, result.by, picks["lair"], int(picks["howl"]), f"{picks['snow']:.2f}")
            tickets.remove(ticket)
    if goal and (chosen := goal.poll()):
        print(frame, chosen.by, chosen.goal.id)
        goal = None
    for order in guides.poll() + guides.wait():
        print(frame, order.text)
    time.sleep(0.005)
assert engine.replay().state in ("off", "finished"), engine.replay()
