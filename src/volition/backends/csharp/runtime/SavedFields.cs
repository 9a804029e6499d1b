namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;
    using Entry = global::System.Collections.Generic.KeyValuePair<string, double>;

    // Reads the fields of a saved state, and throws FormatException for one that is damaged.
    internal sealed class SavedFields
    {
        readonly string subject;

        // The subject is what was saved, as messages name it.
        public SavedFields(string subject)
        {
            this.subject = subject;
        }

        // Parses a state, which must have these keys and a version that is no later than the given one.
        public ParsedJson Open(string json, int version, params string[] keys)
        {
            if (json == null) throw new ArgumentNullException(nameof(json));
            ParsedJson data = ParsedJson.Parse(json);
            if (data.Members == null || Array.Exists(keys, key => data[key].IsNull))
            {
                throw new FormatException("This is not a saved " + subject + ". Pass what its State() gave.");
            }
            if (Whole(data, "volition") > version)
            {
                throw new FormatException(
                    "This " + subject + " was saved in a later format. Export the brain with a newer Volition.");
            }
            return data;
        }

        // Returns whether the key holds an object that is not empty.
        public bool Has(ParsedJson data, string key)
        {
            if (!data[key].IsNull && data[key].Members == null) throw Damaged(key, "an object");
            return !data[key].IsNull && data[key].Members.Count > 0;
        }

        public List<Entry> Numbers(ParsedJson data, string key)
        {
            if (!Has(data, key)) return new List<Entry>();
            return data[key].Members.ConvertAll(each => new Entry(each.Key, Number(each.Key, each.Value)));
        }

        public double Number(string key, ParsedJson value)
        {
            double number;
            if (!value.TryNumber(out number)) throw Damaged(key, "a finite number");
            return number;
        }

        public long Whole(ParsedJson data, string key)
        {
            long whole = 0;
            if (!data[key].IsNull && !(data[key].TryWhole(out whole) && whole >= 0))
            {
                throw Damaged(key, "a whole number from 0");
            }
            return whole;
        }

        public bool Flag(ParsedJson data, string key)
        {
            string word = data[key].ToString();
            if (word != "true" && word != "false" && word != "null") throw Damaged(key, "true or false");
            return word == "true";
        }

        public FormatException Damaged(string key, string wanted)
        {
            return new FormatException(
                "This saved " + subject + " is damaged: " + JsonText.Text(key) + " must be " + wanted + ".");
        }
    }
}
