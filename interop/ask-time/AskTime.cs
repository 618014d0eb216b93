// Prints the median microseconds of an ask. Usage: STATE_JSON

using System;
using System.Diagnostics;
using System.Globalization;
using System.Threading;
using Playcall;

internal static class AskTime
{
    private static void Main(string[] args)
    {
        var questions = new Questions()
            .Choice("act", "What next?", new Fields { ["flee"] = "Run", ["fight"] = "Attack" })
            .YesNo("alarm", "Raise the alarm?");
        var times = new double[3000];
        using (var engine = new Engine())
        {
            for (var at = 0; at < times.Length; at++)
            {
                Thread.Sleep(1);
                var watch = Stopwatch.StartNew();
                using (var ticket = engine.Ask(args[0], questions, new Fields { ["act"] = "flee" }))
                {
                    times[at] = watch.Elapsed.TotalMilliseconds * 1000;
                    ticket.Wait();
                }
            }
        }
        Array.Sort(times);
        Console.WriteLine(times[times.Length / 2].ToString(CultureInfo.InvariantCulture));
    }
}
