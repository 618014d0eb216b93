using System;
using System.Collections.Generic;

namespace Playcall
{
    internal enum ValueKind { Nothing, Bool, Number, String, List, Object }

    /// <summary>Copies what the C library returns into Fields and lists, and frees it.</summary>
    internal static class Values
    {
        internal static T Take<T>(ErrorCode code, ValueHandle value)
        {
            using (value)
            {
                Native.Check(code);
                return (T)Read(value, "");
            }
        }

        internal static IReadOnlyList<T> TakeList<T>(ErrorCode code, ValueHandle value, Converter<object, T> read) =>
            Take<List<object>>(code, value).ConvertAll(read);

        private static object Read(ValueHandle value, string path)
        {
            var at = Native.Utf8(path);
            Native.Check(Native.playcall_value_type(value, at, out var kind));
            switch (kind)
            {
                case ValueKind.Bool:
                    Native.Check(Native.playcall_value_bool(value, at, out var yes));
                    return yes != 0;
                case ValueKind.Number:
                    Native.Check(Native.playcall_value_number(value, at, out var number));
                    return number;
                case ValueKind.String:
                    Native.Check(Native.playcall_value_string(value, at, out var text));
                    return Native.Text(text);
                case ValueKind.List:
                    var items = new List<object>();
                    for (uint index = 0, count = Count(value, at); index < count; index++)
                    {
                        items.Add(Read(value, path + "/" + index));
                    }
                    return items;
                case ValueKind.Object:
                    var fields = new Fields();
                    for (uint index = 0, count = Count(value, at); index < count; index++)
                    {
                        Native.Check(Native.playcall_value_key(value, at, (UIntPtr)index, out var key));
                        var name = Native.Text(key);
                        fields[name] = Read(value, path + "/" + name.Replace("~", "~0").Replace("/", "~1"));
                    }
                    return fields;
                default:
                    return null;
            }
        }

        private static uint Count(ValueHandle value, byte[] path)
        {
            Native.Check(Native.playcall_value_count(value, path, out var count));
            return (uint)count;
        }
    }
}
