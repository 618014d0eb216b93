namespace Playcall
{
    /// <summary>The goal that a guide is on.</summary>
    public class Act
    {
        internal Act(Fields fields) => Fields = fields;

        /// <summary>The goal's id in agents.json. In an order it is null when a line alone answers an ask.</summary>
        public string Goal => Fields.Text("goal");

        /// <summary>The goal's arguments.</summary>
        public Fields Args => Fields.Object("args");

        internal Fields Fields { get; }
    }

    /// <summary>What a guide is to do and say now.</summary>
    public sealed class Order : Act
    {
        internal Order(Fields fields) : base(fields) { }

        /// <summary>The guide's seat.</summary>
        public int Seat => (int)(Fields.Number("seat") ?? 0);

        /// <summary>The line's id, or null for silence.</summary>
        public string Say => Fields.Text("say");

        /// <summary>The line's arguments.</summary>
        public Fields SayArgs => Fields.Object("sayArgs");

        /// <summary>The line as players read it.</summary>
        public string Text => Fields.Text("text");
    }

    /// <summary>An ask that a player can press.</summary>
    public sealed class AskButton
    {
        private readonly Fields fields;

        internal AskButton(Fields fields) => this.fields = fields;

        /// <summary>The ask's id.</summary>
        public string Ask => fields.Text("ask");

        /// <summary>Its arguments.</summary>
        public Fields Args => fields.Object("args");

        /// <summary>What the button says.</summary>
        public string Text => fields.Text("text");
    }
}
