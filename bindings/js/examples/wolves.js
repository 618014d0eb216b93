// Asks a room one question. First run `playcall serve --config examples/mountain/playcall.toml`.

import { join } from "playcall";

const server = process.argv[2] ?? "ws://127.0.0.1:7420";
const room = join(`${server}/rooms/mountain/first`, { name: "Zelda" });
const questions = {
  lair: {
    type: "choice",
    instructions: "Where do the wolves wait?",
    criteria: { ridge: "On the ridge, since the party climbs", camp: "By the camp, since the party rests" },
  },
};

room.on("open", async () => {
  const floor = { lair: "ridge" };
  const { picks, by } = await room.decide({ party: "resting at camp" }, questions, { floor });
  console.log(`${picks.lair}, by ${by}`);
  room.close();
});
