namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;

    /// <summary>
    /// The placed items: what each advertises now, how worn it is, its stock, and who holds its slots.
    /// A user is any object, and holds one slot at most.
    /// </summary>
    public sealed partial class Market
    {
        List<PlacedItem> items = new List<PlacedItem>();
        List<PlacedItem>[] byKind = new List<PlacedItem>[Scenario.Items.Length];
        int[] counts = new int[Scenario.Items.Length];  // How many ids each kind has used.
        Dictionary<string, PlacedItem> byId = new Dictionary<string, PlacedItem>();
        Dictionary<object, PlacedItem> held = new Dictionary<object, PlacedItem>();
        long seed, draws;

        /// <summary>Places the scenario's items. The seed draws their wear.</summary>
        public Market(long seed = 0) : this(seed, 0)
        {
            for (int kind = 0; kind < byKind.Length; kind++) PlaceAsListed(kind);
        }

        // Makes a market with no items.
        Market(long seed, long draws)
        {
            this.seed = seed;
            this.draws = draws;
            for (int kind = 0; kind < byKind.Length; kind++) byKind[kind] = new List<PlacedItem>();
        }

        /// <summary>In the order in which they were placed.</summary>
        public IReadOnlyList<PlacedItem> Items => items;

        public PlacedItem this[string id]
        {
            get
            {
                PlacedItem placed;
                if (id != null && byId.TryGetValue(id, out placed)) return placed;
                throw new ArgumentException("There is no placed item with the id " + JsonText.Text(id) + ".");
            }
        }

        /// <summary>
        /// Puts a character's needs, the time and every advertisement into the inputs. Set any other input first.
        /// The distance is in metres, and null for an item that cannot be reached. The slot that the user holds
        /// counts as free. The speed is in metres a second.
        /// </summary>
        public void Fill(
            Inputs inputs, Needs needs, double now, Func<PlacedItem, double?> distance = null,
            Params character = null, object user = null, double speed = 1.4)
        {
            Ops.Finite(now, "now");
            if (Ops.Finite(speed, "speed") <= 0.0) throw new ArgumentException("speed must be above 0.");
            Restock(now);
            Scenario.Reset(inputs, needs, now);
            needs.FindEffects(now, character, inputs);
            for (int kind = 0; kind < byKind.Length; kind++)
            {
                Item item = Scenario.Items[kind];
                if (item.Action == ActionId.None) continue;
                double liking = Ops.Min(Ops.Max(Scenario.ValueFor(character, item.Liking), 0.0), Scenario.MostLiking);
                bool open = Scenario.IsOpen((ItemKind)kind, needs, now, character, inputs);
                foreach (PlacedItem placed in byKind[kind])
                {
                    double metres = distance == null ? 0.0 : distance(placed) ?? double.PositiveInfinity;
                    if (!(metres >= 0.0))
                    {
                        throw new ArgumentException(
                            "The distance to " + JsonText.Text(placed.Id) + " must be a number from 0, or null.");
                    }
                    // Game time may have gone back, and no item rests for longer than it needs.
                    placed.RecoversAt = Ops.Min(placed.RecoversAt, now + item.Recovers);
                    placed.Recover(now);
                    bool reachable = !double.IsInfinity(metres), isHeld = placed.Holders.Contains(user);
                    Scenario.Advertise(inputs, new Offer
                    {
                        Placed = placed,
                        Free = placed.IsFree || isHeld,
                        Stocked = placed.HasSpareUse || isHeld,
                        Open = open,
                        Reachable = reachable,
                        Nearness = reachable ? 1.0 / (1.0 + Scenario.DistancePenalty * metres) : 0.0,
                        Liking = liking,
                        Trip = metres / speed,
                        Now = now,
                        Needs = needs,
                        Character = character,
                    });
                }
            }
        }

        /// <summary>
        /// Takes a slot of an item and one use of its stock, and gives up any other item. False, with nothing
        /// changed, when it is full or has no use to spare.
        /// </summary>
        public bool Reserve(string id, object user, double now)
        {
            PlacedItem placed = this[id];
            Restock(Ops.Finite(now, "now"));
            if (placed.Holders.Contains(user)) return true;
            if (!placed.IsFree) return false;
            Release(user, now);
            placed.Recover(now);
            placed.Holders.Add(user);
            held[user] = placed;
            return true;
        }

        /// <summary>
        /// Gives up a slot with nothing gained. Harmless when the user holds none. If it was used, as an item
        /// with rates is from its first moment, the stock falls by one.
        /// </summary>
        public void Release(object user, double now, bool used = false)
        {
            Ops.Finite(now, "now");
            PlacedItem placed = HeldBy(user);
            if (placed == null) return;
            held.Remove(user);
            placed.Holders.Remove(user);
            placed.RecoversAt = now + placed.Item.Recovers;
            if (used) placed.UseOne(now);
        }

        /// <summary>
        /// Ends a use: frees the slot, wears the item and lowers its stock. Returns what it gives, or nothing
        /// without a slot.
        /// </summary>
        public Dictionary<NeedId, double> Finish(object user, double now)
        {
            PlacedItem placed = HeldBy(user);
            if (placed == null) return new Dictionary<NeedId, double>();
            Dictionary<NeedId, double> gives = placed.Gives(Ops.Finite(now, "now"));
            double[] range = placed.Item.Wear;
            if (range != null)
            {
                double wear = range[0] + RandomDraws.Draw(seed, draws++) * (range[1] - range[0]);
                foreach (KeyValuePair<NeedId, double> gain in gives)
                {
                    placed.Worn[(int)gain.Key] = gain.Value - wear > 1e-9 ? placed.Worn[(int)gain.Key] + wear : 0.0;
                }
            }
            Release(user, now, used: true);
            return gives;
        }

        /// <summary>Places one more item of a kind.</summary>
        public PlacedItem Add(ItemKind kind, double x, double y)
        {
            return Place((int)kind, Ops.Finite(x, "x"), Ops.Finite(y, "y"), true);
        }

        /// <summary>Places one more item of a kind, at hand everywhere.</summary>
        public PlacedItem Add(ItemKind kind) => Place((int)kind, double.NaN, double.NaN, true);

        /// <summary>Puts an item elsewhere. It keeps its wear and its users.</summary>
        public void Move(string id, double x, double y)
        {
            PlacedItem placed = this[id];
            Ops.Finite(y, "y");
            placed.X = Ops.Finite(x, "x");
            placed.Y = y;
        }

        /// <summary>Takes an item away. Its users lose their slots.</summary>
        public void Remove(string id)
        {
            PlacedItem placed = this[id];
            while (placed.Holders.Count > 0) Release(placed.Holders[0], 0.0);
            items.Remove(placed);
            byKind[(int)placed.Kind].Remove(placed);
            byId.Remove(id);
        }

        void Restock(double now)
        {
            foreach (PlacedItem placed in items) placed.Restock(now);
        }

        PlacedItem HeldBy(object user)
        {
            if (user == null) throw new ArgumentNullException(nameof(user));
            PlacedItem placed;
            return held.TryGetValue(user, out placed) ? placed : null;
        }

        void PlaceAsListed(int kind)
        {
            double[] places = Scenario.Items[kind].Places;
            for (int i = 0; i < places.Length; i += 2) Place(kind, places[i], places[i + 1], places.Length == 2);
        }

        PlacedItem Place(int kind, double x, double y, bool alone)
        {
            string name = Scenario.Items[kind].Name, id;
            do id = ++counts[kind] == 1 && alone ? name : name + "#" + JsonText.Whole(counts[kind]);
            while (byId.ContainsKey(id) || (id != name && Array.IndexOf(Scenario.TakenIds, id) >= 0));
            return Register(new PlacedItem(id, (ItemKind)kind, x, y));
        }

        PlacedItem Register(PlacedItem placed)
        {
            items.Add(placed);
            byKind[(int)placed.Kind].Add(placed);
            return byId[placed.Id] = placed;
        }
    }
}
