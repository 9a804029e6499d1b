namespace Volition.Exported
{
    using global::System;

    /// <summary>The definition that all minds share.</summary>
    public static partial class Brain
    {
        /// <summary>The action's name in the brain's file, or null for ActionId.None.</summary>
        public static string NameOf(ActionId action) => action == ActionId.None ? null : RulesOf(action).Name;

        /// <summary>The param's name in the brain's file.</summary>
        public static string NameOf(ParamId param) => Params[(int)param].Name;

        internal static ActionRules RulesOf(ActionId action)
        {
            if (action >= 0 && (int)action < Actions.Length) return Actions[(int)action];
            throw new ArgumentException("This brain has no action " + action + ".");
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

        public bool IsZero => !IsParam && Constant == 0.0;

        public static implicit operator Number(double constant) => new Number(constant, 0, false);

        public static Number Of(ParamId param) => new Number(0.0, (int)param, true);

        public double In(double[] values) => IsParam ? values[Param] : Constant;
    }

    // What an action's preconditions say.
    internal enum Gate { Open, Missing, Failed }

    internal sealed class ActionRules
    {
        public readonly string Name;
        public readonly int List, Rank;  // List is -1 without targets.
        public readonly Number RankFrom, Inertia, Hold, Cooldown;
        public readonly bool UntilFinished, Linger;

        public ActionRules(
            string name, int list = -1, int rank = 0, Number rankFrom = default(Number),
            Number inertia = default(Number), Number hold = default(Number), Number cooldown = default(Number),
            bool untilFinished = false, bool linger = false)
        {
            Name = name;
            List = list;
            Rank = rank;
            RankFrom = rankFrom;
            Inertia = inertia;
            Hold = hold;
            Cooldown = cooldown;
            UntilFinished = untilFinished;
            Linger = linger;
        }
    }

    internal sealed class ParamRules
    {
        public readonly string Name;
        public readonly double Value, Low, High;
        public readonly bool HasRange;
        public readonly int Column;  // Where Inputs supplies it, or -1.

        public ParamRules(string name, double value, double low, double high, bool hasRange, int column = -1)
        {
            Name = name;
            Value = value;
            Low = low;
            High = high;
            HasRange = hasRange;
            Column = column;
        }

        public double Limit(double value) => value < Low ? Low : value > High ? High : value;
    }

    // The names of a list of targets, and of the inputs that are read from each.
    internal sealed class ListNames
    {
        public readonly string Name;
        public readonly string[] Columns;

        public ListNames(string name, params string[] columns)
        {
            Name = name;
            Columns = columns;
        }
    }
}
