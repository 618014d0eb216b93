using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;

namespace Playcall
{
    /// <summary>Names with values, in the order added: a state, a choice's options, a floor's picks or arguments.</summary>
    public sealed class Fields : IEnumerable<KeyValuePair<string, object>>
    {
        private readonly List<KeyValuePair<string, object>> fields = new List<KeyValuePair<string, object>>();

        /// <summary>A field's value, or null if there is none. A number that Playcall gave is a double.</summary>
        public object this[string name]
        {
            get => fields.Find(field => field.Key == name).Value;
            set
            {
                var at = fields.FindIndex(field => field.Key == name);
                if (at < 0)
                {
                    fields.Add(Field(name, value));
                }
                else
                {
                    fields[at] = Field(name, value);
                }
            }
        }

        /// <summary>Sets a field.</summary>
        public void Add(string name, object value) => this[name] = value;

        /// <summary>The fields as JSON.</summary>
        public override string ToString() => Json.Write(this);

        /// <summary>Each field in turn.</summary>
        public IEnumerator<KeyValuePair<string, object>> GetEnumerator() => fields.GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        internal static KeyValuePair<string, object> Field(object name, object value) =>
            new KeyValuePair<string, object>(Convert.ToString(name, CultureInfo.InvariantCulture), value);

        internal string Text(string name) => this[name] as string;

        internal double? Number(string name) => this[name] as double?;

        internal Fields Object(string name) => this[name] as Fields ?? new Fields();

        internal IReadOnlyList<string> Texts(string name) =>
            (this[name] as List<object>)?.ConvertAll(item => (string)item) ?? new List<string>();
    }
}
