// Two doors, each with a prize. The script takes the left one.
using System;
using Playcall;

internal static class Doors
{
    private static void Main()
    {
        var questions = new Questions().YesNo("right", "Take the right door?");
        var floor = new Fields { ["right"] = false };
        using (var engine = new Engine())
        {
            foreach (var episode in engine.Episodes())
            {
                var dice = new Random((int)episode.Seed);
                var score = 0;
                for (var room = 0; room < 4; room++)
                {
                    int left = dice.Next(10), right = dice.Next(10);
                    var facts = new Fields { ["left"] = left, ["right"] = right };
                    var result = engine.Decide("\"a room\"", questions, floor, facts: facts, agent: "hero");
                    var prize = result.Yes("right") ? right : left;
                    episode.Reward(prize, "hero");
                    score += prize;
                }
                episode.End(score);
            }
        }
    }
}
