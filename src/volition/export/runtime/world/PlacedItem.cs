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

        internal PlacedItem(string id, ItemKind kind, double x, double y)
        {
            Id = id;
            Kind = kind;
            X = x;
            Y = y;
        }

        public Item Item => Scenario.ItemOf(Kind);

        /// <summary>False for an item that is at hand everywhere. Its X and Y are then NaN.</summary>
        public bool HasPlace => !double.IsNaN(X);

        public double X { get; internal set; }

        public double Y { get; internal set; }

        public IReadOnlyList<object> Users => Holders;

        public bool IsFree => Holders.Count < Item.Slots;

        /// <summary>What a use would give now, after wear.</summary>
        public Dictionary<NeedId, double> Gives(double now)
        {
            var gives = new Dictionary<NeedId, double>();
            foreach (KeyValuePair<NeedId, double> each in Item.Gives)
            {
                gives[each.Key] = each.Value - (HasRested(now) ? 0.0 : Worn[(int)each.Key]);
            }
            return gives;
        }

        internal void Recover(double now)
        {
            if (HasRested(now)) Array.Clear(Worn, 0, Worn.Length);
        }

        bool HasRested(double now) => Holders.Count == 0 && !(now < RecoversAt - 1e-9);
    }
}
