using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Playcall
{
    /// <summary>Writes JSON with no reflection, which IL2CPP may strip.</summary>
    public static class Json
    {
        private const int DeepestNesting = 128;

        /// <summary>Writes nulls, strings, booleans, numbers, enums, and dictionaries and lists of them.</summary>
        public static string Write(object value)
        {
            var json = new StringBuilder(256);
            Write(json, value, 0);
            return json.ToString();
        }

        private static void Write(StringBuilder json, object value, int depth)
        {
            if (depth > DeepestNesting)
            {
                throw new ArgumentException("the value is nested too deeply, or holds itself");
            }
            if (value == null)
            {
                json.Append("null");
            }
            else if (value is string || value is char || value is Enum)
            {
                Quote(json, value.ToString());
            }
            else if (value is bool yes)
            {
                json.Append(yes ? "true" : "false");
            }
            else if (value is double || value is float)
            {
                var number = Convert.ToDouble(value, CultureInfo.InvariantCulture);
                var isFinite = !double.IsNaN(number) && !double.IsInfinity(number);
                json.Append(isFinite ? ((IFormattable)value).ToString("R", CultureInfo.InvariantCulture) : "null");
            }
            else if (value.GetType().IsPrimitive || value is decimal)
            {
                json.Append(Convert.ToString(value, CultureInfo.InvariantCulture));
            }
            else if (value is Fields fields)
            {
                WriteAll(json, "{}", fields, field => WriteField(json, (KeyValuePair<string, object>)field, depth));
            }
            else if (value is IDictionary entries)
            {
                WriteAll(json, "{}", entries.Keys, key => WriteField(json, Fields.Field(key, entries[key]), depth));
            }
            else if (value is IEnumerable items)
            {
                WriteAll(json, "[]", items, item => Write(json, item, depth + 1));
            }
            else
            {
                throw new ArgumentException($"a {value.GetType().Name} cannot be written; use JsonUtility.ToJson");
            }
        }

        private static void WriteAll(StringBuilder json, string brackets, IEnumerable items, Action<object> write)
        {
            var separator = "";
            json.Append(brackets[0]);
            foreach (var item in items)
            {
                json.Append(separator);
                write(item);
                separator = ",";
            }
            json.Append(brackets[1]);
        }

        private static void WriteField(StringBuilder json, KeyValuePair<string, object> field, int depth)
        {
            Quote(json, field.Key);
            Write(json.Append(':'), field.Value, depth + 1);
        }

        private static void Quote(StringBuilder json, string text)
        {
            json.Append('"');
            foreach (var letter in text)
            {
                if (letter < ' ' || letter == '"' || letter == '\\')
                {
                    json.Append("\\u").Append(((int)letter).ToString("x4", CultureInfo.InvariantCulture));
                }
                else
                {
                    json.Append(letter);
                }
            }
            json.Append('"');
        }
    }
}
