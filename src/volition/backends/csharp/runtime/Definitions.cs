namespace Volition.Exported
{
    using global::System;

    /// <summary>What all minds share.</summary>
    public static partial class Brain
    {
        /// <summary>The action's name in the brain's file, or null for ActionId.None.</summary>
        public static string NameOf(ActionId action)
        {
            if (action == ActionId.None) return null;
            if (action >= 0 && (int)action < ActionCount) return groupNames[(int)action];
            throw new ArgumentException("This brain has no action " + action + ".");
        }

        /// <summary>The param's name in the brain's file.</summary>
        public static string NameOf(ParamId param) => paramNames[(int)param];

        /// <summary>The tag's name in the brain's file.</summary>
        public static string NameOf(TagId tag) => groupNames[GroupOf(tag)];

        // A group is the actions that one name stands for. That of an action's name has its ActionId's number.
        internal static int GroupOf(TagId tag)
        {
            if (tag >= 0 && (int)tag < tagGroups.Length) return (int)tagGroups[(int)tag];
            throw new ArgumentException("This brain has no tag " + tag + ".");
        }

        internal static string NameOfGroup(int group) => groupNames[group];

        internal static int GroupCount => groupNames.Length;

        internal static int ParamCount => paramNames.Length;
    }

    // One brain's tables. Its methods are generated: into this class for a lone brain, which spares virtual
    // calls, and otherwise into a subclass for each brain.
    // ActionId and ParamId span all brains of an export. The runtime goes by an index into these tables.
    internal partial class BrainDefinition
    {
        public readonly string Name;  // Null for a lone brain.
        public readonly Selector Select;
        public readonly int Top;
        public readonly double Threshold;
        public readonly int Fallback;  // -1 without one.
        public readonly string WhyTimed;  // What makes it need the game time, or null.
        public readonly bool HasRanks, HasNamedInputs;
        public readonly ActionInfo[] Actions;
        public readonly ParamInfo[] Params;
        public readonly string[] Timers;
        public readonly ColumnInfo[] Columns;
        public readonly ListInfo[] Lists;
        public readonly MemoryLayout Memory;  // Null when its minds have no cells.
        public readonly TrackedInfo Tracked;  // Null when it reads neither memory nor a team.

        readonly int[] actionIndices, paramIndices;  // By id, and -1 for those of other brains.

        internal BrainDefinition(
            string name, Selector select, int top, double threshold, int fallback, string whyTimed,
            ActionInfo[] actions, ParamInfo[] parameters, string[] timers, ColumnInfo[] columns, ListInfo[] lists,
            MemoryLayout memory = null, TrackedInfo tracked = null)
        {
            Name = name;
            Select = select;
            Top = top;
            Threshold = threshold;
            Fallback = fallback;
            WhyTimed = whyTimed;
            HasRanks = Array.Exists(actions, each => each.TopRank > 0);
            Actions = actions;
            Params = parameters;
            Timers = timers;
            Columns = columns;
            Lists = lists;
            Memory = memory;
            Tracked = tracked;
            HasNamedInputs = HasNames(columns) || Array.Exists(lists, list => HasNames(list.Columns));
            actionIndices = Indices(Array.ConvertAll(actions, each => (int)each.Id), Brain.ActionCount);
            paramIndices = Indices(Array.ConvertAll(parameters, each => (int)each.Id), Brain.ParamCount);
        }

        public ActionId IdOf(int action) => action < 0 ? ActionId.None : Actions[action].Id;

        // Returns the timer that has an action's name, or -1.
        public int TimerOf(int action) => Array.IndexOf(Timers, Actions[action].Name);

        public bool Has(ActionId action) => Lookup(actionIndices, (int)action) >= 0;

        public bool Has(ParamId param) => Lookup(paramIndices, (int)param) >= 0;

        public bool Has(TagId tag)
        {
            int group = Brain.GroupOf(tag);
            foreach (ActionInfo action in Actions)
            {
                if (action.IsIn(group)) return true;
            }
            return false;
        }

        public int GroupOf(TagId tag)
        {
            if (Has(tag)) return Brain.GroupOf(tag);
            throw Lacks("tag " + tag);
        }

        public int IndexOf(ActionId action)
        {
            if (Has(action)) return actionIndices[(int)action];
            throw Lacks("action " + action);
        }

        public int IndexOf(ParamId param)
        {
            if (Has(param)) return paramIndices[(int)param];
            throw Lacks("param " + param);
        }

        ArgumentException Lacks(string what)
        {
            string brain = Name == null ? "This brain" : "The brain " + JsonText.Text(Name);
            return new ArgumentException(brain + " has no " + what + ".");
        }

        static bool HasNames(ColumnInfo[] columns) => Array.Exists(columns, each => each.OneOf != null);

        static int Lookup(int[] indices, int id) => id >= 0 && id < indices.Length ? indices[id] : -1;

        static int[] Indices(int[] ids, int count)
        {
            var indices = new int[count];
            for (int id = 0; id < count; id++) indices[id] = Array.IndexOf(ids, id);
            return indices;
        }
    }

    // What selection needs to know of an action besides its generated methods.
    internal sealed class ActionInfo
    {
        public readonly ActionId Id;
        public readonly int List;  // Its targets' index in Inputs.lists, or -1 without targets.
        public readonly int TopRank;  // The highest that Rank can return.
        public readonly bool Lingers;  // It stays favoured after it finishes, until another action starts.
        public readonly int[] Groups;  // That of its own name, and those of its tags.
        public readonly ActionData Data;  // Null without any.

        public ActionInfo(
            ActionId id, int list = -1, int topRank = 0, bool lingers = false, TagId[] tags = null, string data = null)
        {
            Id = id;
            List = list;
            TopRank = topRank;
            Lingers = lingers;
            Groups = new int[1 + (tags?.Length ?? 0)];
            Groups[0] = (int)id;
            for (int i = 1; i < Groups.Length; i++) Groups[i] = Brain.GroupOf(tags[i - 1]);
            if (data != null) Data = new ActionData(ParsedJson.Parse(data));
        }

        public bool IsIn(int group) => Array.IndexOf(Groups, group) >= 0;

        public string Name => Brain.NameOf(Id);
    }

    internal sealed class ParamInfo
    {
        public readonly ParamId Id;
        public readonly double Value, Low, High;
        public readonly bool HasRange;
        public readonly int Column;  // Where Inputs supplies it, or -1.

        public ParamInfo(ParamId id, double value, double low, double high, bool hasRange, int column = -1)
        {
            Id = id;
            Value = value;
            Low = low;
            High = high;
            HasRange = hasRange;
            Column = column;
        }

        public string Name => Brain.NameOf(Id);

        public double Limit(double value) => value < Low ? Low : value > High ? High : value;
    }

    // An input that a brain declares, and its place among the fields of Inputs or of a target.
    internal sealed class ColumnInfo
    {
        public readonly string Name;
        public readonly int Index;
        public readonly string[] OneOf;  // The names that its value is the position of, or null for a number.

        public ColumnInfo(string name, int index, string[] oneOf = null)
        {
            Name = name;
            Index = index;
            OneOf = oneOf;
        }
    }

    // A list of targets that a brain uses, its place in Inputs.lists, and the inputs that it reads from each.
    internal sealed class ListInfo
    {
        public readonly string Name;
        public readonly int Index;
        public readonly ColumnInfo[] Columns;

        public ListInfo(string name, int index, params ColumnInfo[] columns)
        {
            Name = name;
            Index = index;
            Columns = columns;
        }
    }
}
