namespace Volition.Exported
{
    using global::System;
    using global::System.Runtime.CompilerServices;

    // The operations of formulas for which System.Math treats NaN in another way than Volition does.
    internal static class Ops
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static double Min(double a, double b) => a < b ? a : b;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static double Max(double a, double b) => a > b ? a : b;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static double Clamp(double a) => a > 1.0 ? 1.0 : a > 0.0 ? a : 0.0;

        public static double Pow(double a, double b)
        {
            if (b == 2.0) return a * a;
            return b == 0.0 || a == 1.0 || (a == -1.0 && double.IsInfinity(b)) ? 1.0 : Math.Pow(a, b);
        }

        public static double Finite(double value, string name)
        {
            if (value - value == 0.0) return value;
            throw new ArgumentException(name + " must be a finite number, not " + JsonText.Digits(value) + ".");
        }
    }

    // Helpers of the generated BrainDefinition.Ceilings.
    internal static class Ceiling
    {
        // Returns x * last, rounded. Adding 2^52 leaves that in the lowest bits, and `last` is all ones in binary.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static int Cell(double x, int last)
        {
            return unchecked((int)BitConverter.DoubleToInt64Bits(x * last + 4503599627370496.0)) & last;
        }

        // Stores a ceiling, and keeps the highest so far with its action in the lowest bits.
        // The bits of positive doubles sort as they do, and whole numbers are compared without a branch.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void Store(double[] ceilings, ref long highest, int action, double ceiling)
        {
            ceilings[action] = ceiling;
            long key = (BitConverter.DoubleToInt64Bits(ceiling) & ~0xFFFFFFL) + action;
            highest = key > highest ? key : highest;
        }

        public static int ActionOf(long highest) => (int)(highest & 0xFFFFFF);
    }

    // Random draws, as a function of a seed and the count of earlier draws.
    internal static class RandomDraws
    {
        public static double Draw(long seed, long count)
        {
            unchecked
            {
                return (long)(SplitMix64(SplitMix64((ulong)seed, 0), (ulong)count) >> 11) / 9007199254740992.0;
            }
        }

        public static int UniformIndex(double drawn, int count) => Math.Min((int)(drawn * count), count - 1);

        static ulong SplitMix64(ulong seed, ulong index)
        {
            unchecked
            {
                ulong z = seed + (index + 1) * 0x9E3779B97F4A7C15;
                z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
                z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
                return z ^ (z >> 31);
            }
        }
    }
}
