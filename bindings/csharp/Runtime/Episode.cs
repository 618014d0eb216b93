namespace Playcall
{
    /// <summary>One whole game, from a seed to a score. Only `playcall practice` and `playcall compare` hear the score.</summary>
    public sealed class Episode
    {
        private readonly Engine engine;

        internal Episode(Engine engine)
        {
            this.engine = engine;
            Seed = engine.Seed;
        }

        /// <summary>What to seed the world from. Under practice it fits an int.</summary>
        public ulong Seed { get; }

        /// <summary>Says that part of the score has just been earned: by the character that asks as this agent, or else by all.</summary>
        public void Reward(double amount, string agent = null)
        {
            if (engine.RunningEpisode == this)
            {
                Native.Check(Native.playcall_reward(engine.Handle, amount, Native.Utf8(agent)));
            }
        }

        /// <summary>Gives the score. In every scope, open tickets are cancelled, and draws, reuse and frames start afresh.</summary>
        public void End(double score)
        {
            if (engine.RunningEpisode == this)
            {
                engine.RunningEpisode = null;
                Native.Check(Native.playcall_end_episode(engine.Handle, score));
            }
        }
    }
}
