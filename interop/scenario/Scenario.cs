// One short game, written alike in each language. Usage: record|replay FILE AGENTS_JSON

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading;
using Playcall;

internal static class Scenario
{
    private static void Main(string[] args)
    {
        Console.OutputEncoding = new UTF8Encoding(false);
        var options = args[0] == "record" ? new EngineOptions { Record = args[1] } : new EngineOptions { Replay = args[1] };
        using (var engine = new Engine(options))
        using (var guides = new Guides(engine, File.ReadAllText(args[2])))
        {
            Play(engine, guides);
            if (engine.Replay.State != "off" && engine.Replay.State != "finished")
            {
                throw new Exception(engine.Replay.Message);
            }
        }
    }

    private static void Play(Engine engine, Guides guides)
    {
        var questions = new Questions()
            .Choice("lair", "Where?", new Fields { ["ridge"] = "Up high", ["pass"] = "Down low", ["café"] = "Indoors" })
            .YesNo("howl", "Howl?")
            .Score("snow", "How hard?", "Clear", "Whiteout");
        var chooser = new Chooser(engine, "What next?");
        guides.AddPlayer(0, "Zoë");
        guides.AddGuide(7);

        var tickets = new List<Ticket<Result>>();
        Ticket<GoalResult> goal = null;
        for (var frame = 0; frame < 200; frame++)
        {
            engine.Tick(frame, frame / 60.0);
            if (frame % 10 == 0 && frame < 120)
            {
                var state = Json.Write(new Fields { ["frame"] = frame, ["wind"] = 1.5 });
                var ticket = engine.Ask(state, questions, new Fields { ["lair"] = "pass" }, new Rules { Sample = true, DeadlineFrames = 25 });
                if (frame == 20)
                {
                    ticket.Cancel();
                }
                if (frame == 30)
                {
                    ticket.Withdraw("lair", "ridge");
                }
                tickets.Add(ticket);
            }
            if (frame == 125)
            {
                goal = chooser.Ask("\"poor\"", new[] { new Goal("tin", 4, "Dig tin"), new Goal("gold", 9, "Dig gold") { Lore = "It pays" } });
                guides.See(7, Json.Write(new Fields { ["routes"] = new[] { "north-face", "ice-cave" } }));
                var button = guides.Buttons(7).Single(each => each.Text == "Climb the ice cave with me");
                guides.Ask(7, 0, button.Ask, button.Args);
            }
            foreach (var ticket in tickets.FindAll(each => each.Poll() != null))
            {
                var result = ticket.Poll();
                Console.WriteLine(FormattableString.Invariant(
                    $"{frame} {result.By} {result.Choice("lair")} {(result.Yes("howl") ? 1 : 0)} {result.Score("snow"):F2}"));
                tickets.Remove(ticket);
            }
            if (goal?.Poll() != null)
            {
                Console.WriteLine($"{frame} {goal.Poll().By} {goal.Poll().Goal.Id}");
                goal = null;
            }
            foreach (var order in guides.Poll().Concat(guides.Wait()))
            {
                Console.WriteLine($"{frame} {order.Text}");
            }
            Thread.Sleep(5);
        }
    }
}
