namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Globalization;

    // Reads a decimal as the nearest double. Mono's own parser is sometimes one step off, so that is corrected.
    internal static class Decimals
    {
        static readonly CultureInfo invariant = CultureInfo.InvariantCulture;

        // False for what is no finite number.
        public static bool TryParse(string text, out double number)
        {
            if (!double.TryParse(text, NumberStyles.Float, invariant, out number) || number - number != 0.0)
            {
                return false;
            }
            long bits = BitConverter.DoubleToInt64Bits(number) & long.MaxValue;
            string[] parts = text.TrimStart('-', '+').Split('e', 'E');
            short written = 0;
            if (parts.Length == 1 || short.TryParse(parts[1], NumberStyles.AllowLeadingSign, invariant, out written))
            {
                int point = parts[0].IndexOf('.'), exponent = written - (point < 0 ? 0 : parts[0].Length - point - 1);
                string digits = point < 0 ? parts[0] : parts[0].Remove(point, 1);
                if (RoundsAbove(digits, exponent, bits)) bits++;
                else if (bits > 0 && !RoundsAbove(digits, exponent, bits - 1)) bits--;
            }
            number = BitConverter.Int64BitsToDouble(text[0] == '-' ? bits | long.MinValue : bits);
            return number - number == 0.0;
        }

        // Whether digits * 10^exponent is past halfway from this double to the next. A tie goes to the even one.
        static bool RoundsAbove(string digits, int exponent, long bits)
        {
            int biased = (int)(bits >> 52), twos = Math.Max(biased, 1) - 1076;
            long odd = 2 * ((bits & ((1L << 52) - 1)) | (biased > 0 ? 1L << 52 : 0L)) + 1;
            List<uint> given = new List<uint>(), halfway = new List<uint> { (uint)(odd & uint.MaxValue), (uint)(odd >> 32) };
            foreach (char digit in digits) MultiplyAdd(given, 10, (uint)(digit - '0'));
            for (int i = 0; i < Math.Abs(exponent); i++) MultiplyAdd(exponent > 0 ? given : halfway, 10, 0);
            for (int i = 0; i < Math.Abs(twos); i++) MultiplyAdd(twos > 0 ? halfway : given, 2, 0);
            for (int i = Math.Max(given.Count, halfway.Count) - 1; i >= 0; i--)
            {
                uint a = i < given.Count ? given[i] : 0, b = i < halfway.Count ? halfway[i] : 0;
                if (a != b) return a > b;
            }
            return (bits & 1) == 1;
        }

        // On a whole number of any length, with its lowest 32 bits first.
        static void MultiplyAdd(List<uint> number, uint factor, uint addend)
        {
            ulong carry = addend;
            for (int i = 0; i < number.Count; i++)
            {
                carry += (ulong)number[i] * factor;
                number[i] = (uint)(carry & uint.MaxValue);
                carry >>= 32;
            }
            if (carry > 0) number.Add((uint)carry);
        }
    }
}
