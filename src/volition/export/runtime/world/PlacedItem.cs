namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;

    /// <summary>One item in the world. Change it only through its Market.</summary>
    public sealed class PlacedItem
    {
        /// <summary>Its kind's name, or name#1, name#2 and so on when there are several.</summary>
        public readonly string Id;

        public readonly ItemKind Kind;

        internal readonly List<object> Holders = new List<object>();
        internal readonly double[] Worn = new double[Scenario.Needs.Length];
        internal double RecoversAt;
        internal double? RestocksAt;

        internal PlacedItem(string id, ItemKind kind, double x, double y)
        {
            Id = id;
            Kind = kind;
            X = x;
            Y = y;
            Stock = Item.Stock;
        }

        public Item Item => Scenario.ItemOf(Kind);

        /// <summary>False for an item that is at hand everywhere. Its X and Y are then NaN.</summary>
        public bool HasPlace => !double.IsNaN(X);

        public double X { get; internal set; }

        public double Y { get; internal set; }

        public IReadOnlyList<object> Users => Holders;

        /// <summary>The uses left, reserved ones included, or null for no limit.</summary>
        public int? Stock { get; internal set; }

        /// <summary>Whether one more user can reserve it: it has a slot, and a use that nobody has reserved.</summary>
        public bool IsFree => Holders.Count < Item.Slots && HasSpareUse;

        internal bool HasSpareUse => Stock == null || Holders.Count < Stock;

        /// <summary>What a use would give now, after wear.</summary>
        public Dictionary<NeedId, double> Gives(double now)
        {
            var gives = new Dictionary<NeedId, double>();
            foreach (NeedId need in Item.Gives.Keys) gives[need] = Gives(need, now);
            return gives;
        }

        internal double Gives(NeedId need, double now)
        {
            return Item.Amount(Item.Gives, need) - (HasRested(now) ? 0.0 : Worn[(int)need]);
        }

        internal void UseOne(double now)
        {
            Restock(now);
            Stock--;
            Restock(now);
        }

        // Adds the uses that are due by now, and notes when the next one is, if it lacks any.
        internal void Restock(double now)
        {
            if (Item.Restocks == null) return;
            int full = Item.Stock.Value;
            double interval = Item.Restocks.Value;
            double due = Ops.Min(now + interval, RestocksAt ?? 1e300);  // Game time may have gone back.
            if (now >= due - 1e-9)
            {
                double regained = Math.Floor(Ops.Min(Ops.Max(now - due + 1e-9, 0.0) / interval, full)) + 1.0;
                Stock = (int)Ops.Min(Stock.Value + regained, full);
                due += regained * interval;
            }
            RestocksAt = Stock < full ? due : (double?)null;
        }

        internal void Recover(double now)
        {
            if (HasRested(now)) Array.Clear(Worn, 0, Worn.Length);
        }

        bool HasRested(double now) => Holders.Count == 0 && !(now < RecoversAt - 1e-9);
    }
}
