using System;
using Playcall;

/// <summary>A guard decides what to do while the frames go on. It runs in Unity, and as a program.</summary>
public sealed class Guard
#if UNITY_5_3_OR_NEWER
    : UnityEngine.MonoBehaviour
#endif
{
    private static readonly Questions Tactic = new Questions().Choice("tactic", "What does the guard do?", new Fields
    {
        ["fight"] = "Attack, since he is healthy and well armed",
        ["flee"] = "Run for help, since he is hurt",
    });

    private Engine engine;
    private Ticket<Result> ticket;

    private void OnEnable() => engine = new Engine();

    private void OnDisable()
    {
        ticket?.Dispose();
        ticket = null;
        engine.Dispose();
    }

    private Result Think(long frame, double seconds)
    {
        engine.Tick(frame, seconds);
        // Waiting for the model is optional: until it loads, the floor answers.
        if (ticket == null && engine.Status.State != "downloading" && engine.Status.State != "loading")
        {
            var guard = new Fields { ["health"] = "badly wounded", ["weapon"] = "broken" };
            ticket = engine.Ask(Json.Write(new Fields { ["guard"] = guard }), Tactic, new Fields { ["tactic"] = "fight" });
        }
        return ticket?.Poll();
    }

#if UNITY_5_3_OR_NEWER
    private void Update()
    {
        var result = Think(UnityEngine.Time.frameCount, UnityEngine.Time.timeAsDouble);
        if (result != null)
        {
            UnityEngine.Debug.Log($"{result.Choice("tactic")}, by {result.By}");
            enabled = false;
        }
    }
#else
    private static void Main()
    {
        var guard = new Guard();
        guard.OnEnable();
        Result result;
        for (var frame = 0; (result = guard.Think(frame, frame / 60.0)) == null; frame++)
        {
            System.Threading.Thread.Sleep(16); // The rest of your frame.
        }
        Console.WriteLine($"{result.Choice("tactic")}, by {result.By}");
        guard.OnDisable();
    }
#endif
}
