namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;

    /// <summary>An action's data, or a part of it. It never changes, and reading it allocates nothing.</summary>
    public sealed class ActionData
    {
        internal static readonly ActionData None = new ActionData(new ParsedJson());

        readonly ParsedJson json;
        readonly string[] keys = new string[0];
        readonly ActionData[] parts = new ActionData[0];

        internal ActionData(ParsedJson json)
        {
            this.json = json;
            double number;
            if (json.TryNumber(out number)) Number = number;
            if (json.Word == "true" || json.Word == "false") Bool = json.Word == "true";
            if (json.Items != null) parts = json.Items.ConvertAll(each => new ActionData(each)).ToArray();
            if (json.Members == null) return;
            keys = json.Members.ConvertAll(each => each.Key).ToArray();
            parts = json.Members.ConvertAll(each => new ActionData(each.Value)).ToArray();
        }

        /// <summary>Whether there is nothing here: no data, no such key or index, or null.</summary>
        public bool IsNone => json.IsNull;

        /// <summary>The value if it is text, and otherwise null.</summary>
        public string Text => json.Text;

        /// <summary>The value if it is a number, and otherwise null.</summary>
        public double? Number { get; }

        /// <summary>The value if it is true or false, and otherwise null.</summary>
        public bool? Bool { get; }

        /// <summary>The size of a list or a mapping, and otherwise 0.</summary>
        public int Count => parts.Length;

        /// <summary>The keys of a mapping, in the file's order.</summary>
        public IReadOnlyList<string> Keys => keys;

        /// <summary>A mapping's value. It IsNone without that key.</summary>
        public ActionData this[string key] => this[Array.IndexOf(keys, key)];

        /// <summary>A list's item, or the value of Keys[index]. It IsNone past the end.</summary>
        public ActionData this[int index] => index >= 0 && index < parts.Length ? parts[index] : None;

        /// <summary>As JSON, which an engine can read into a type of your own.</summary>
        public override string ToString() => json.ToString();
    }
}
