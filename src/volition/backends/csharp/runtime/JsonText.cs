namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Globalization;
    using global::System.Text;

    // Writes JSON as Python does, whatever the culture of the process.
    internal static class JsonText
    {
        public const string Escaped = "\"\\\b\f\n\r\t", Escapes = "\"\\bfnrt";

        static readonly CultureInfo invariant = CultureInfo.InvariantCulture;
        static readonly string[] precisions = { "E14", "E15", "E16" };

        public static string Pair(string key, string json) => Text(key) + ":" + json;

        public static string Object(params string[] pairs) => Object((IEnumerable<string>)pairs);

        public static string Object(IEnumerable<string> pairs) => "{" + string.Join(",", pairs) + "}";

        public static string List(IEnumerable<string> items) => "[" + string.Join(",", items) + "]";

        public static string Flag(bool flag) => flag ? "true" : "false";

        public static string Whole(long number) => number.ToString(invariant);

        public static string Row(int row) => row < 0 ? "null" : Whole(row);

        public static string Text(string text)
        {
            if (text == null) return "null";
            var json = new StringBuilder("\"");
            foreach (char c in text)
            {
                int escape = Escaped.IndexOf(c);
                if (escape >= 0) json.Append('\\').Append(Escapes[escape]);
                else if (c < ' ' || c > '~') json.Append("\\u").Append(((int)c).ToString("x4", invariant));
                else json.Append(c);
            }
            return json.Append('"').ToString();
        }

        // As strict JSON can hold it: null for NaN, and "inf" or "-inf".
        public static string Number(double number)
        {
            if (double.IsNaN(number)) return "null";
            return double.IsInfinity(number) ? Text(Digits(number)) : Digits(number);
        }

        // The fewest digits that read back as the same number.
        public static string Digits(double number)
        {
            if (double.IsNaN(number)) return "nan";
            long bits = BitConverter.DoubleToInt64Bits(number);
            if (bits < 0) return "-" + Digits(BitConverter.Int64BitsToDouble(bits & long.MaxValue));
            if (double.IsInfinity(number)) return "inf";
            if (number == 0.0) return "0.0";
            string text = "";
            foreach (string precision in precisions)
            {
                double back;
                text = number.ToString(precision, invariant);
                if (Decimals.TryParse(text, out back) && back == number) break;
            }
            int e = text.IndexOf('E'), exponent = int.Parse(text.Substring(e + 1), invariant);
            string digits = text.Substring(0, e).Remove(1, 1).TrimEnd('0');
            if (exponent < -4 || exponent >= 16)
            {
                return digits.Insert(1, ".").TrimEnd('.') + "e" + exponent.ToString("+00;-00", invariant);
            }
            if (exponent < 0) return "0." + new string('0', -exponent - 1) + digits;
            return digits.PadRight(exponent + 2, '0').Insert(exponent + 1, ".");
        }
    }
}
