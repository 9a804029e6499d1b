namespace Volition.Exported
{
    using global::System;
    using Amounts = global::System.Collections.Generic.IReadOnlyDictionary<NeedId, double>;

    /// <summary>The scenario's needs, activities and kinds of item.</summary>
    public static partial class Scenario
    {
        /// <summary>The need's name in the scenario's file.</summary>
        public static string NameOf(NeedId need) => Needs[(int)need].Name;

        public static Item ItemOf(ItemKind kind) => Items[(int)kind];

        /// <summary>What an action does on the spot, or null when it is no activity.</summary>
        public static Activity ActivityOf(ActionId action)
        {
            Activity activity;
            return activities.TryGetValue(action, out activity) ? activity : null;
        }

        // Returns a number's value with one character's params, or with the brain's when that is null.
        internal static double ValueFor(Params character, Number number)
        {
            if (!number.IsParam) return number.Constant;
            return character == null ? Brain.Definitions[0].Params[number.Param].Value : character[(ParamId)number.Param];
        }
    }

    // A fixed number, or a param that stands for one.
    internal struct Number
    {
        public readonly double Constant;
        public readonly int Param;
        public readonly bool IsParam;

        Number(double constant, int param, bool isParam)
        {
            Constant = constant;
            Param = param;
            IsParam = isParam;
        }

        public static implicit operator Number(double constant) => new Number(constant, 0, false);

        public static Number Of(ParamId param) => new Number(0.0, (int)param, true);
    }

    internal sealed class NeedInfo
    {
        public readonly string Name;
        public readonly double Low, High, StartLow, StartHigh;
        public readonly double Critical;  // NaN without one.
        public readonly Number Rate, RateScale;
        public readonly bool Fatal;

        public NeedInfo(
            string name, double low, double high, double startLow, double startHigh, Number rate, Number rateScale,
            double critical = double.NaN, bool fatal = false)
        {
            Name = name;
            Low = low;
            High = high;
            StartLow = startLow;
            StartHigh = startHigh;
            Rate = rate;
            RateScale = rateScale;
            Critical = critical;
            Fatal = fatal;
        }

        // How near a level a falling need counts as there, since many small steps do not add up exactly.
        public double Tolerance => 1e-9 * Math.Min(High - Low, 1.0);
    }

    /// <summary>
    /// An action done on the spot: Rates replace the needs' own for Takes seconds, and then it Gives.
    /// </summary>
    public sealed class Activity
    {
        public readonly double Takes;
        public readonly Amounts Rates, Gives;

        internal Activity(double takes, Amounts rates, Amounts gives)
        {
            Takes = takes;
            Rates = rates;
            Gives = gives;
        }
    }

    /// <summary>A kind of thing to use.</summary>
    public sealed class Item
    {
        public readonly string Name;

        /// <summary>The action that it is a target of, or ActionId.None.</summary>
        public readonly ActionId Action;

        /// <summary>
        /// Seconds that a use takes, metres from which it can be used, and seconds until its wear is gone.
        /// </summary>
        public readonly double Takes, Reach, Recovers;

        public readonly int Slots;

        /// <summary>Without wear. Negative amounts are costs.</summary>
        public readonly Amounts Gives;

        internal readonly Amounts Advertises;
        internal readonly Number Liking;
        internal readonly double[] Wear;  // The lowest and the highest, or null.
        internal readonly double[] Places;  // Each x and y in turn. They are NaN for an item that has no place.

        internal Item(
            string name, ActionId action, double takes, double reach, double recovers, int slots, Number liking,
            Amounts gives, Amounts advertises, double[] places, double[] wear = null)
        {
            Name = name;
            Action = action;
            Takes = takes;
            Reach = reach;
            Recovers = recovers;
            Slots = slots;
            Liking = liking;
            Gives = gives;
            Advertises = advertises;
            Places = places;
            Wear = wear;
        }
    }

    // A placed item as one character sees it.
    internal struct Offer
    {
        public PlacedItem Placed;
        public bool Free, Reachable;
        public double Nearness, Liking;

        public double Gain(NeedId need)
        {
            double gain;
            return Placed.Item.Advertises.TryGetValue(need, out gain)
                ? Ops.Max(gain - Placed.Worn[(int)need], 0.0)
                : 0.0;
        }
    }
}
