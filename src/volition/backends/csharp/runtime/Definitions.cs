namespace Volition.Exported
{
    using global::System;

    /// <summary>The definition that all minds share.</summary>
    public static partial class Brain
    {
        /// <summary>The action's name in the brain's file, or null for ActionId.None.</summary>
        public static string NameOf(ActionId action) => action == ActionId.None ? null : InfoOf(action).Name;

        /// <summary>The param's name in the brain's file.</summary>
        public static string NameOf(ParamId param) => Params[(int)param].Name;

        internal static ActionInfo InfoOf(ActionId action)
        {
            if (action >= 0 && (int)action < Actions.Length) return Actions[(int)action];
            throw new ArgumentException("This brain has no action " + action + ".");
        }
    }

    // What selection needs to know of an action besides its generated methods.
    internal sealed class ActionInfo
    {
        public readonly string Name;
        public readonly int List;  // Its targets' index in Inputs.lists, or -1 without targets.
        public readonly int TopRank;  // The highest that Brain.Rank can return.
        public readonly bool Lingers;  // It stays favoured after it finishes, until another action starts.

        public ActionInfo(string name, int list = -1, int topRank = 0, bool lingers = false)
        {
            Name = name;
            List = list;
            TopRank = topRank;
            Lingers = lingers;
        }
    }

    internal sealed class ParamInfo
    {
        public readonly string Name;
        public readonly double Value, Low, High;
        public readonly bool HasRange;
        public readonly int Column;  // Where Inputs supplies it, or -1.

        public ParamInfo(string name, double value, double low, double high, bool hasRange, int column = -1)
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
