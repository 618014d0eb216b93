using System.Collections.Generic;

namespace Playcall
{
    /// <summary>One feature's part in a pick's lead over the runner-up.</summary>
    public sealed class Contribution
    {
        private readonly Fields fields;

        internal Contribution(Fields fields) => this.fields = fields;

        /// <summary>The feature's name, such as guard.health.</summary>
        public string Feature => fields.Text("feature");

        /// <summary>Its value for the pick; null if the request lacks it.</summary>
        public double? Value => fields.Number("value");

        /// <summary>Its value for the runner-up, which differs only for a feature of the options.</summary>
        public double? RunnerUpValue => fields.Number("runner_up_value");

        /// <summary>What it adds to the lead. Below 0, it spoke for the runner-up.</summary>
        public double Weight => fields.Number("weight") ?? 0;
    }

    /// <summary>Why an understudy favours what it does. No rule has been applied.</summary>
    public class Explanation
    {
        private readonly Fields fields;

        internal Explanation(Fields fields) => this.fields = fields;

        /// <summary>Its favourite answers, by question.</summary>
        public Fields Picks => fields.Object("picks");

        /// <summary>The answers that came second.</summary>
        public Fields RunnersUp => fields.Object("runners_up");

        /// <summary>The questions that it leaves to the floor, and why.</summary>
        public Fields Unanswered => fields.Object("unanswered");

        /// <summary>The natural logarithm of the pick's probability over the runner-up's; null if it is unanswered.</summary>
        public double? Lead(string question) => fields.Object("leads").Number(question);

        /// <summary>What that lead is made of, largest first. The weights add up to it.</summary>
        public IReadOnlyList<Contribution> Because(string question) =>
            (fields.Object("because")[question] as List<object> ?? new List<object>()).ConvertAll(row => new Contribution((Fields)row));

        /// <summary>The explanation as JSON.</summary>
        public override string ToString() => fields.ToString();
    }

    /// <summary>Why an understudy favours a goal. The question is "next", and its options are letters.</summary>
    public sealed class GoalExplanation : Explanation
    {
        internal GoalExplanation(Fields fields, List<Goal> goals) : base(fields) =>
            Offered = ((List<object>)fields["offered"]).ConvertAll(at => goals[(int)(double)at]);

        /// <summary>The goals that "A", "B" and so on stand for.</summary>
        public IReadOnlyList<Goal> Offered { get; }
    }
}
