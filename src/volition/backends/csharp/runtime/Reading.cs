namespace Volition.Exported
{
    using global::System;
    using global::System.Runtime.CompilerServices;

    /// <summary>An input's value. Assign a number or a bool. It is missing until then, and when it is NaN.</summary>
    public struct Reading
    {
        readonly double value;
        internal readonly double Low, High;
        internal readonly bool IsSet, HasRange;
        readonly bool isPresent;

        Reading(double value)
        {
            this.value = value;
            Low = High = 0.0;
            IsSet = true;
            HasRange = false;
            isPresent = !double.IsNaN(value);
        }

        /// <summary>
        /// A value whose range replaces the declared one. It is missing if that is empty or not finite.
        /// </summary>
        public Reading(double value, double low, double high)
        {
            this.value = value;
            Low = low;
            High = high;
            IsSet = true;
            HasRange = isPresent = !double.IsNaN(value) && high - low > 0.0 && high - low < double.PositiveInfinity;
        }

        /// <summary>A value that the game does not have. Actions that need it are left out.</summary>
        public static Reading Missing => new Reading(double.NaN);

        /// <summary>In game units, or NaN when it is missing.</summary>
        public double Value => isPresent ? value : double.NaN;

        public bool IsMissing => !isPresent;

        public static implicit operator Reading(double value) => new Reading(value);

        public static implicit operator Reading(bool value) => new Reading(value ? 1.0 : 0.0);

        public override string ToString() => IsMissing ? "missing" : JsonText.Digits(value);

        // Returns the reading of an input that is one of `count` names.
        internal static Reading OfPosition(int? position, int count, string input)
        {
            if (position == null) return Missing;
            if (position >= 0 && position < count) return position.Value;
            throw new ArgumentException(
                "The input " + JsonText.Text(input) + " cannot be " + JsonText.Whole(position.Value) + ": its enum has no such member.");
        }

        // Returns where it lies in its own range, or else in the declared one, from 0 to 1.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal double Normalised(double low, double high)
        {
            return HasRange ? Brain.Normalise(value, Low, High) : Brain.Normalise(value, low, high);
        }

        // Returns the same, measured from the range's high end.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal double Inverted(double low, double high)
        {
            return HasRange ? Brain.Invert(value, Low, High) : Brain.Invert(value, low, high);
        }
    }
}
