// Written against the release c0443a5. It may not change.

import { join } from "../../bindings/js/src/index.js";

const room = join(`${process.argv[2]}/rooms/peak/first`, { name: "Zelda" });
const questions = {
  lair: { type: "choice", instructions: "Where?", criteria: { ridge: "Up high", pass: "Down low" } },
};
const ask = () => room.decide({ party: "resting" }, questions, { floor: { lair: "pass" }, ms: 5000 });

room.on("open", async ({ seat }) => {
  console.log(seat, room.isHost, room.policy.decide);
  for (const { by, why, picks } of [await ask(), await ask()]) console.log(by, why, picks.lair);
  room.say("hello there");
});
room.on("line", ({ name, text }) => {
  console.log(name, text, room.stats().decides.asked);
  room.close();
});
