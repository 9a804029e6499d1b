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

        /// <summary>
        /// Whether the preconditions of a kind of item hold for a character. Pass the inputs if those test any.
        /// </summary>
        public static bool IsOpen(ItemKind kind, Needs needs, double now, Params character = null, Inputs inputs = null)
        {
            return Allows(kind, needs, Ops.Finite(now, "now"), character, inputs);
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

        /// <summary>Changes a second that replace the needs' own during a use. Pass them to Needs.Advance.</summary>
        public readonly Amounts Rates;

        /// <summary>The uses that each placed one starts with, or null for no limit.</summary>
        public readonly int? Stock;

        /// <summary>Seconds to regain one use, or null for never.</summary>
        public readonly double? Restocks;

        /// <summary>Metres around its place that are solid, for the game's path finder. 0 without a size.</summary>
        public readonly double Width, Height;

        internal readonly Amounts Advertises, Costs;
        internal readonly NeedId[] NeedsToFill;  // A use ends early once these are full, if there are any.
        internal readonly Number Liking;
        internal readonly double[] Wear;  // The lowest and the highest, or null.
        internal readonly double[] Places;  // Each x and y in turn. They are NaN for an item that has no place.

        internal Item(
            string name, ActionId action, double takes, double reach, double recovers, int slots, Number liking,
            Amounts gives, Amounts rates, Amounts advertises, Amounts costs, NeedId[] needsToFill, double[] places,
            double[] wear = null, int? stock = null, double? restocks = null, double width = 0.0, double height = 0.0)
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
            Rates = rates;
            Costs = costs;
            NeedsToFill = needsToFill;
            Stock = stock;
            Restocks = restocks;
            Width = width;
            Height = height;
        }

        /// <summary>Whether a use should end early: it has rates, and all that it restores is full.</summary>
        public bool HasFilled(Needs needs)
        {
            foreach (NeedId need in NeedsToFill)
            {
                if (needs[need] < Scenario.Needs[(int)need].High - 1e-9) return false;
            }
            return NeedsToFill.Length > 0;
        }

        internal static double Amount(Amounts amounts, NeedId need)
        {
            double amount;
            return amounts.TryGetValue(need, out amount) ? amount : 0.0;
        }
    }
}
