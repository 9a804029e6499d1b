namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Globalization;
    using global::System.Text;

    // Parsed JSON. At most one of the four fields is set, and none for null.
    internal sealed class ParsedJson
    {
        const int Deepest = 64;

        public string Text;
        public string Word;  // A number as it was written, or true or false.
        public List<ParsedJson> Items;
        public List<KeyValuePair<string, ParsedJson>> Members;

        public bool IsNull => Text == null && Word == null && Items == null && Members == null;

        // An object's member, which is null when it is absent.
        public ParsedJson this[string key] => Members.FindLast(member => member.Key == key).Value ?? new ParsedJson();

        public bool TryNumber(out double number) => Decimals.TryParse(Word, out number);

        // Some engines write every number as a float, so 5.0 will do.
        public bool TryWhole(out long whole)
        {
            if (long.TryParse(Word, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out whole))
            {
                return true;
            }
            double number;
            if (!TryNumber(out number) || Math.Floor(number) != number || Math.Abs(number) > 9007199254740992.0)
            {
                return false;
            }
            whole = (long)number;
            return true;
        }

        public override string ToString()
        {
            if (Items != null) return JsonText.List(Items.ConvertAll(item => item.ToString()));
            if (Members != null)
            {
                return JsonText.Object(Members.ConvertAll(m => JsonText.Pair(m.Key, m.Value.ToString())));
            }
            return Word ?? JsonText.Text(Text);
        }

        public static ParsedJson Parse(string json)
        {
            int at = 0;
            Accept(json, ref at, '\ufeff');
            ParsedJson value = ParseValue(json, ref at, 0);
            SkipWhitespace(json, ref at);
            if (at < json.Length) throw SyntaxError(at);
            return value;
        }

        static ParsedJson ParseValue(string json, ref int at, int depth)
        {
            if (depth > Deepest) throw SyntaxError(at);
            var value = new ParsedJson();
            if (Accept(json, ref at, '"')) value.Text = ParseString(json, ref at);
            else if (Accept(json, ref at, '['))
            {
                value.Items = new List<ParsedJson>();
                if (Accept(json, ref at, ']')) return value;
                do value.Items.Add(ParseValue(json, ref at, depth + 1));
                while (Accept(json, ref at, ','));
                Expect(json, ref at, ']');
            }
            else if (Accept(json, ref at, '{'))
            {
                value.Members = new List<KeyValuePair<string, ParsedJson>>();
                if (Accept(json, ref at, '}')) return value;
                do
                {
                    Expect(json, ref at, '"');
                    string key = ParseString(json, ref at);
                    Expect(json, ref at, ':');
                    value.Members.Add(new KeyValuePair<string, ParsedJson>(key, ParseValue(json, ref at, depth + 1)));
                }
                while (Accept(json, ref at, ','));
                Expect(json, ref at, '}');
            }
            else
            {
                int start = at;
                while (at < json.Length && (char.IsLetterOrDigit(json[at]) || "+-.".IndexOf(json[at]) >= 0)) at++;
                string word = json.Substring(start, at - start);
                double number;
                value.Word = word == "null" ? null : word;
                if (word != "null" && word != "true" && word != "false" && !value.TryNumber(out number))
                {
                    throw SyntaxError(start);
                }
            }
            return value;
        }

        static string ParseString(string json, ref int at)
        {
            var text = new StringBuilder();
            while (at < json.Length)
            {
                char c = json[at++];
                if (c == '"') return text.ToString();
                if (c == '\\' && at < json.Length)
                {
                    c = json[at++];
                    ushort code;
                    if (JsonText.Escapes.IndexOf(c) >= 0) c = JsonText.Escaped[JsonText.Escapes.IndexOf(c)];
                    else if (c == 'u' && at + 4 <= json.Length && ushort.TryParse(
                        json.Substring(at, 4), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out code))
                    {
                        c = (char)code;
                        at += 4;
                    }
                    else if (c != '/') break;
                }
                text.Append(c);
            }
            throw SyntaxError(at);
        }

        static void SkipWhitespace(string json, ref int at)
        {
            while (at < json.Length && char.IsWhiteSpace(json[at])) at++;
        }

        static bool Accept(string json, ref int at, char wanted)
        {
            SkipWhitespace(json, ref at);
            if (at == json.Length || json[at] != wanted) return false;
            at++;
            return true;
        }

        static void Expect(string json, ref int at, char wanted)
        {
            if (!Accept(json, ref at, wanted)) throw SyntaxError(at);
        }

        static FormatException SyntaxError(int at)
        {
            return new FormatException("This is not valid JSON, at character " + JsonText.Whole(at + 1) + ".");
        }
    }
}
