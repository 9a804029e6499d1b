namespace Volition.Exported
{
    using global::System;
    using global::System.Globalization;
    using global::System.Runtime.CompilerServices;

    /// <summary>
    /// What makes a target the same from one decision to the next: a whole number, a string or an object.
    /// </summary>
    public struct TargetId : IEquatable<TargetId>
    {
        // Foreign is an id that only Python can make, such as a tuple. It is kept as its JSON.
        enum Kind : byte { None, Number, Text, Object, Foreign }

        readonly Kind kind;
        readonly long number;
        readonly object reference;

        TargetId(Kind kind, long number, object reference)
        {
            this.kind = reference == null && kind != Kind.Number ? Kind.None : kind;
            this.number = number;
            this.reference = reference;
        }

        public bool IsNone => kind == Kind.None;

        /// <summary>The id if it is a number, and otherwise 0.</summary>
        public long Number => number;

        /// <summary>The id if it is a string, and otherwise null.</summary>
        public string Text => kind == Kind.Text ? (string)reference : null;

        /// <summary>What was given to Of, and otherwise null.</summary>
        public object Object => kind == Kind.Object ? reference : null;

        /// <summary>A target known only as this very object. It is gone after a mind is restored.</summary>
        public static TargetId Of<T>(T target) where T : class
        {
            return new TargetId(target is string ? Kind.Text : Kind.Object, 0, target);
        }

        public static implicit operator TargetId(long id) => new TargetId(Kind.Number, id, null);

        public static implicit operator TargetId(string id) => new TargetId(Kind.Text, 0, id);

        public static bool operator ==(TargetId a, TargetId b) => a.Equals(b);

        public static bool operator !=(TargetId a, TargetId b) => !a.Equals(b);

        public bool Equals(TargetId other)
        {
            if (kind != other.kind || number != other.number) return false;
            return kind == Kind.Object ? reference == other.reference : (string)reference == (string)other.reference;
        }

        public override bool Equals(object other) => other is TargetId && Equals((TargetId)other);

        public override int GetHashCode()
        {
            if (kind == Kind.Object) return RuntimeHelpers.GetHashCode(reference);
            return reference == null ? number.GetHashCode() : reference.GetHashCode();
        }

        public override string ToString()
        {
            return kind == Kind.Number
                ? JsonText.Whole(number)
                : Convert.ToString(reference, CultureInfo.InvariantCulture);
        }

        internal string ToJson()
        {
            return kind == Kind.Number || kind == Kind.Foreign ? ToString() : JsonText.Text(Text);
        }

        internal static TargetId FromJson(ParsedJson json)
        {
            long whole;
            if (json.IsNull) return default(TargetId);
            if (json.Text != null) return json.Text;
            if (json.TryWhole(out whole)) return whole;
            return new TargetId(Kind.Foreign, 0, json.ToString());
        }
    }
}
