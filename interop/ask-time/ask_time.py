"""Prints the median microseconds of an ask, writing the dict as JSON included. Usage: STATE_JSON"""

import json
import statistics
import sys
import time

from playcall import Engine, choice, yes_no

state, engine, times = json.loads(sys.argv[1]), Engine(), []
questions = {
    "act": choice("What next?", {"flee": "Run", "fight": "Attack"}),
    "alarm": yes_no("Raise the alarm?"),
}
for _ in range(3000):
    time.sleep(0.0005)
    started = time.perf_counter()
    ticket = engine.ask(state, questions, {"act": "flee"})
    times.append(time.perf_counter() - started)
    ticket.wait()
    del ticket
print(statistics.median(times) * 1e6)
