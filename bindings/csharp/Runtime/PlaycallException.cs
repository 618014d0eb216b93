using System;

namespace Playcall
{
    /// <summary>Why a call failed.</summary>
    public enum ErrorCode
    {
        /// <summary>An argument that is required was null.</summary>
        Null = 1,
        /// <summary>The engine has been disposed.</summary>
        Stale = 2,
        /// <summary>Text was not Unicode.</summary>
        NotUtf8 = 3,
        /// <summary>An argument is wrong.</summary>
        BadArgument = 4,
        /// <summary>The config is wrong, or a file that it or the options name.</summary>
        BadConfig = 5,
        /// <summary>The system refused something.</summary>
        System = 6,
        /// <summary>A result could not be read.</summary>
        NotFound = 7,
        /// <summary>A fault in Playcall itself.</summary>
        Internal = 8,
    }

    /// <summary>A call did nothing. A model that fails is no exception: the floor answers.</summary>
    public sealed class PlaycallException : Exception
    {
        internal PlaycallException(ErrorCode code, string message) : base(message) => Code = code;

        /// <summary>The sort of failure.</summary>
        public ErrorCode Code { get; }
    }
}
