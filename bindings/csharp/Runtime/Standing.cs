namespace Playcall
{
    /// <summary>How a model or a replay stands.</summary>
    public sealed class Standing
    {
        private readonly Fields fields;

        internal Standing(Fields fields) => this.fields = fields;

        /// <summary>For a model: downloading, loading, ready or unavailable. For a replay: off, playing, finished or diverged.</summary>
        public string State => fields.Text("state");

        /// <summary>The same in words for a model, and for a replay that diverged the first decision that differs.</summary>
        public string Message => fields.Text("message");

        /// <summary>How much of a download is done, from 0 to 1.</summary>
        public double? Progress => fields.Number("done") / fields.Number("total");

        /// <summary>The message, or else the state.</summary>
        public override string ToString() => Message ?? State;
    }
}
