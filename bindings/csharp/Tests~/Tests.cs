// Run by interop/csharp.test.js, in a folder whose config names a mock provider that takes 50 ms.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using Playcall;

internal static class Tests
{
    private static readonly Questions Wolves = new Questions()
        .Choice("lair/den", "Where?", new Fields { ["crête ⛰"] = "Up \"high\"\n", ["pass"] = null })
        .YesNo("howl", "Howl?")
        .Score("snow", "How hard?", "Clear", "Whiteout");

    private static readonly Fields Floor = new Fields { ["lair/den"] = "pass", ["howl"] = false, ["snow"] = 1 };

    private static void Equal<T>(T found, T wanted)
    {
        if (!Equals(found, wanted))
        {
            throw new Exception($"found {found}, and not {wanted}");
        }
    }

    private static T Throws<T>(Action call) where T : Exception
    {
        try
        {
            call();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    private static string[] Threads() => Directory.GetDirectories("/proc/self/task")
        .Select(NameOf).Where(name => name != null).ToArray();

    // A thread that has been joined can linger in /proc while it exits, with no memory map left.
    private static string NameOf(string task)
    {
        try
        {
            return File.ReadAllText(task + "/statm").StartsWith("0 ") ? null : File.ReadAllText(task + "/comm").Trim();
        }
        catch (IOException)
        {
            return null;
        }
    }

    private static void AModelAnswersEveryTypeInAnyCulture()
    {
        Thread.CurrentThread.CurrentCulture = new CultureInfo("tr-TR");
        using (var engine = new Engine())
        {
            var state = Json.Write(new Dictionary<string, object> { ["wind"] = 1.5f, ["far"] = double.NaN, ["apiKey"] = "k" });
            Equal(state, "{\"wind\":1.5,\"far\":null,\"apiKey\":\"k\"}");
            var result = engine.Decide(state, Wolves, Floor, new Rules { Priority = Priority.Urgent, LeastProbability = 0.5 });
            Equal($"{result.By} {result.How} {result.Why}", "ai asked ");
            Equal(result.Choice("lair/den"), "crête ⛰");
            Equal(result.Yes("howl"), true);
            Equal(result.Score("snow"), 0.2);
            Equal(result.Probability("lair/den", "pass"), 0.2);
            Equal(result.Dropped.Single(), "apiKey");
            Equal(Engine.TakeWarnings().Single().Contains("apiKey"), true);
            Throws<KeyNotFoundException>(() => result.Yes("snow"));
        }
    }

    private static void PollingCancellingAndWithdrawing()
    {
        using (var engine = new Engine())
        using (var cancelled = engine.Ask("1", Wolves, Floor))
        using (var narrowed = engine.Ask("2", Wolves))
        {
            cancelled.Cancel();
            Equal($"{cancelled.Poll().Why} {cancelled.Poll().Choice("lair/den")}", "stale pass");
            Equal(narrowed.Withdraw("lair/den", "crête ⛰"), true);
            SpinWait.SpinUntil(() => narrowed.Poll() != null);
            Equal($"{narrowed.Poll().By} {narrowed.Wait().Choice("lair/den")}", "ai pass");
        }
    }

    private static void MistakesThrowAndNameTheirCause()
    {
        var error = Throws<PlaycallException>(() => new Engine(new EngineOptions { ConfigText = "sede = 1" }));
        Equal(error.Code == ErrorCode.BadConfig && error.Message.Contains("sede"), true);
        var engine = new Engine();
        Equal(engine.Decide("{", Wolves, Floor).Why, "bad");
        Equal(Throws<PlaycallException>(() => engine.Ask(null, Wolves)).Code, ErrorCode.Null);
        Equal(Throws<PlaycallException>(() => engine.Tick(1, -1)).Code, ErrorCode.BadArgument);
        var (ticket, scope) = (engine.Ask("1", Wolves, Floor), engine.Scope("match"));
        engine.Dispose();
        engine.Dispose();
        Equal(ticket.Poll().Why, "stale");
        Throws<ObjectDisposedException>(() => engine.Tick(1, 1));
        Equal(Throws<PlaycallException>(() => scope.Tick(1, 1)).Code, ErrorCode.Stale);
    }

    private static void DisposeJoinsEveryThread()
    {
        var before = Threads().Length;
        Action<EngineOptions, Action<Engine>> disposedAfter = (options, use) =>
        {
            using (var engine = new Engine(options))
            {
                use(engine);
                Equal(Threads().Length > before, true);
            }
            Equal(string.Join(" ", Threads().Skip(before)), "");
        };
        disposedAfter(new EngineOptions { Record = "run.playcall" }, engine => engine.Scope("kept").Ask("1", Wolves).Wait());
        var embedded = new EngineOptions { Provider = "embedded" };
        disposedAfter(embedded, engine =>
        {
            Equal(engine.Ready().State, "ready");
            Equal(engine.Decide("1", Wolves, Floor, new Rules { DeadlineMs = 60000 }).By, "local");
            engine.Ask("2", Wolves);
        });
        disposedAfter(embedded, engine => Equal(engine.Status.State, "loading"));

        var hubThatNeverAnswers = new TcpListener(IPAddress.Loopback, 0);
        hubThatNeverAnswers.Start();
        Environment.SetEnvironmentVariable("HF_ENDPOINT", $"http://{hubThatNeverAnswers.LocalEndpoint}");
        Environment.SetEnvironmentVariable("HF_HUB_CACHE", "empty-cache");
        disposedAfter(embedded, engine =>
        {
            hubThatNeverAnswers.AcceptSocket();
            Equal(engine.Status.State, "downloading");
        });
    }

    private static void AnUnderstudyExplainsItself()
    {
        var alarm = new Questions().YesNo("alarm", "Alarm?", "Danger");
        using (var engine = new Engine(new EngineOptions { Provider = "guards.understudy" }))
        {
            var why = engine.Explain("{\"me\": {\"x\": 18}, \"foe\": {\"x\": 2}}", alarm);
            Equal(Math.Abs(why.Because("alarm").Sum(row => row.Weight) - why.Lead("alarm").Value) < 1e-9, true);
            Equal(why.Because("alarm").Any(row => row.Feature.Contains("me.x") && row.Value != null), true);
        }
        using (var engine = new Engine())
        {
            Equal(Throws<PlaycallException>(() => engine.Explain("1", alarm)).Code, ErrorCode.BadConfig);
        }
    }

    private static void Main()
    {
        AnUnderstudyExplainsItself();
        AModelAnswersEveryTypeInAnyCulture();
        PollingCancellingAndWithdrawing();
        MistakesThrowAndNameTheirCause();
        DisposeJoinsEveryThread();
    }
}
