namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Globalization;
    using Entry = global::System.Collections.Generic.KeyValuePair<string, double>;

    // A market's state as JSON, and back.
    public sealed partial class Market
    {
        const int Version = 1;

        static readonly SavedFields fields = new SavedFields("market");

        /// <summary>
        /// Every item's place, wear, stock and users, as JSON. A user that is not a string is saved under the name
        /// that nameOf gives it.
        /// </summary>
        public string State(Func<object, string> nameOf = null)
        {
            var idsUsed = new List<string>();
            for (int kind = 0; kind < counts.Length; kind++)
            {
                idsUsed.Add(JsonText.Pair(Scenario.Items[kind].Name, JsonText.Whole(counts[kind])));
            }
            return JsonText.Object(
                JsonText.Pair("volition", JsonText.Whole(Version)),
                // As text, since some engines read every number as a float.
                JsonText.Pair("seed", JsonText.Text(JsonText.Whole(seed))),
                JsonText.Pair("draws", JsonText.Whole(draws)),
                JsonText.Pair("ids_used", JsonText.Object(idsUsed)),
                JsonText.Pair("items", JsonText.List(items.ConvertAll(placed => WriteItem(placed, nameOf)))));
        }

        /// <summary>
        /// Takes up a saved state, by name. Every PlacedItem is replaced, so look each up again by its id. userNamed
        /// gives the user of a saved name, or null for one that has gone; without it, the user is the name. On a
        /// FormatException the market is left as it was.
        /// </summary>
        public void Restore(string json, Func<string, object> userNamed = null)
        {
            Market saved = Read(json, userNamed ?? (name => name));
            items = saved.items;
            byKind = saved.byKind;
            counts = saved.counts;
            byId = saved.byId;
            held = saved.held;
            seed = saved.seed;
            draws = saved.draws;
        }

        static string WriteItem(PlacedItem placed, Func<object, string> nameOf)
        {
            var worn = new List<string>();
            for (int need = 0; need < placed.Worn.Length; need++)
            {
                if (placed.Worn[need] == 0.0) continue;
                worn.Add(JsonText.Pair(Scenario.Needs[need].Name, JsonText.Number(placed.Worn[need])));
            }
            int? used = placed.Item.Stock - placed.Stock;
            return JsonText.Object(
                JsonText.Pair("id", JsonText.Text(placed.Id)),
                JsonText.Pair("kind", JsonText.Text(placed.Item.Name)),
                JsonText.Pair("x", JsonText.Number(placed.X)),
                JsonText.Pair("y", JsonText.Number(placed.Y)),
                JsonText.Pair("worn", JsonText.Object(worn)),
                JsonText.Pair("recovers_at", JsonText.Number(Ops.Min(placed.RecoversAt, double.MaxValue))),
                JsonText.Pair("stock_used", JsonText.Whole(used ?? 0)),
                JsonText.Pair("restocks_at", JsonText.Number(placed.RestocksAt ?? double.NaN)),
                JsonText.Pair("users", JsonText.List(placed.Holders.ConvertAll(user => WriteUser(user, nameOf)))));
        }

        static string WriteUser(object user, Func<object, string> nameOf)
        {
            string name = nameOf == null ? user as string : nameOf(user);
            if (name == null) throw new ArgumentException("A user has no name. Pass a nameOf that gives it one.");
            return JsonText.Text(name);
        }

        // A kind that the scenario has lost is left out, and one that it has gained is placed as it lists it.
        static Market Read(string json, Func<string, object> userNamed)
        {
            ParsedJson data = fields.Open(json, Version, "seed", "ids_used", "items");
            long seed;
            if (!long.TryParse(data["seed"].Text, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out seed))
            {
                throw fields.Damaged("seed", "a whole number, as text");
            }
            if (data["ids_used"].Members == null) throw fields.Damaged("ids_used", "an object");
            if (data["items"].Items == null) throw fields.Damaged("items", "a list");

            var market = new Market(seed, fields.Whole(data, "draws"));
            foreach (ParsedJson item in data["items"].Items) market.ReadItem(item, userNamed);
            for (int kind = 0; kind < Scenario.Items.Length; kind++)
            {
                string name = Scenario.Items[kind].Name;
                if (data["ids_used"][name].IsNull) market.PlaceAsListed(kind);
                else market.counts[kind] = (int)Math.Min(fields.Whole(data["ids_used"], name), int.MaxValue / 2);
            }
            return market;
        }

        void ReadItem(ParsedJson data, Func<string, object> userNamed)
        {
            if (data.Members == null || data["id"].Text == null || data["kind"].Text == null)
            {
                throw fields.Damaged("items", "a list of objects, each with an id and a kind");
            }
            if (byId.ContainsKey(data["id"].Text)) throw fields.Damaged("id", "different for each item");
            int kind = Array.FindIndex(Scenario.Items, each => each.Name == data["kind"].Text);
            if (kind < 0) return;

            bool hasPlace = !data["x"].IsNull;
            double x = hasPlace ? fields.Number("x", data["x"]) : double.NaN;
            double y = hasPlace ? fields.Number("y", data["y"]) : double.NaN;
            PlacedItem placed = Register(new PlacedItem(data["id"].Text, (ItemKind)kind, x, y));
            foreach (Entry worn in fields.Numbers(data, "worn"))
            {
                int need = Array.FindIndex(Scenario.Needs, each => each.Name == worn.Key);
                if (need >= 0) placed.Worn[need] = worn.Value;
            }
            placed.RecoversAt = fields.Number("recovers_at", data["recovers_at"]);
            long used = fields.Whole(data, "stock_used");
            if (placed.Stock != null) placed.Stock = (int)Math.Max(placed.Stock.Value - used, 0);
            if (!data["restocks_at"].IsNull) placed.RestocksAt = fields.Number("restocks_at", data["restocks_at"]);
            ReadUsers(data["users"], placed, userNamed);
        }

        // A user for whom the item no longer has a slot or a use is left out.
        void ReadUsers(ParsedJson names, PlacedItem placed, Func<string, object> userNamed)
        {
            if (names.Items == null || names.Items.Exists(name => name.Text == null))
            {
                throw fields.Damaged("users", "a list of names");
            }
            foreach (ParsedJson name in names.Items)
            {
                object user = userNamed(name.Text);
                if (user == null || !placed.IsFree) continue;
                if (held.ContainsKey(user)) throw fields.Damaged("users", "different for each slot");
                placed.Holders.Add(user);
                held[user] = placed;
            }
        }
    }
}
