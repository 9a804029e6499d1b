namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;

    // What a trace says of a brain that reads memory or a team.
    internal sealed class TrackedInfo
    {
        public readonly string Json;  // The value of each line's "tracked".
        public readonly GroupId[] Team, TargetTeam;  // What it counts in its team, and on each target.

        public TrackedInfo(string json, GroupId[] team, GroupId[] targetTeam)
        {
            Json = json;
            Team = team;
            TargetTeam = targetTeam;
        }
    }

    // The part of a trace's line that holds all that a decision read.
    internal static class TraceSituation
    {
        static readonly string[] selectors = { "best", "weighted", "random" };

        // Returns JSON members. The state must be as it is before the choice.
        public static string Json(MindState state, Inputs inputs, Options options)
        {
            BrainDefinition brain = state.Brain;
            var lists = new List<string>();
            foreach (ListInfo list in brain.Lists)
            {
                lists.Add(JsonText.Pair(list.Name, TargetsJson(state, inputs.lists[list.Index], list.Columns)));
            }
            var supplied = new List<string>();
            foreach (ParamInfo param in brain.Params)
            {
                double value = InputChecks.SuppliedParam(inputs, param);
                if (!double.IsNaN(value)) supplied.Add(JsonText.Pair(param.Name, JsonText.Number(value)));
            }
            int running = Decision.Locate(brain, inputs, ref state.Running).Row;
            int lingering = Decision.Locate(brain, inputs, ref state.Lingering).Row;

            var pairs = new List<string> { JsonText.Pair("inputs", ReadingsJson(brain.Columns, inputs.read)) };
            if (brain.Tracked != null) AddTeam(pairs, state, brain.Tracked.Team, default(TargetId));
            pairs.Add(JsonText.Pair("targets", JsonText.Object(lists)));
            pairs.Add(JsonText.Pair("params", JsonText.Object(supplied)));
            pairs.Add(JsonText.Pair("readers", "[]"));
            pairs.Add(JsonText.Pair("options", OptionsJson(brain, inputs.decision, options)));
            pairs.Add(JsonText.Pair("state", SavedState.Write(state, running, lingering)));
            return string.Join(",", pairs);
        }

        static string TargetsJson(MindState state, TargetList list, ColumnInfo[] columns)
        {
            var rows = new List<string>();
            for (int row = 0; row < list.Count; row++)
            {
                TargetId target = list.IdAt(row);
                var pairs = new List<string>
                {
                    JsonText.Pair("id", target.ToJson()),
                    JsonText.Pair("inputs", ReadingsJson(columns, column => list.Read(row, column))),
                };
                if (state.Brain.Tracked != null)
                {
                    AddTeam(pairs, state, state.Brain.Tracked.TargetTeam, target);
                    if (target.Object != null) AddMemoryOfObject(pairs, state, target);
                }
                rows.Add(JsonText.Object(pairs));
            }
            return JsonText.List(rows);
        }

        // Adds how many other minds are running each group, on this target unless it is none. Zeros are left out.
        static void AddTeam(List<string> pairs, MindState state, GroupId[] groups, TargetId target)
        {
            var counts = new List<string>();
            foreach (GroupId group in groups)
            {
                long count = (long)state.Others(group, target);
                if (count > 0) counts.Add(JsonText.Pair(Brain.NameOfGroup((int)group), JsonText.Whole(count)));
            }
            if (counts.Count > 0) pairs.Add(JsonText.Pair("team", JsonText.Object(counts)));
        }

        // Adds what the saved state cannot say of a target that is known only as an object.
        static void AddMemoryOfObject(List<string> pairs, MindState state, TargetId target)
        {
            if (state.Cells != null)
            {
                string cells = SavedState.WriteCells(state.Cells.Of(target), state.Cells.Layout.OfTarget);
                if (cells != "{}") pairs.Add(JsonText.Pair("memory", cells));
            }
            if (target == state.Running.Target) pairs.Add(JsonText.Pair("current", "true"));
        }

        static string ReadingsJson(ColumnInfo[] columns, Func<int, Reading> read)
        {
            var pairs = new List<string>();
            foreach (ColumnInfo column in columns)
            {
                pairs.Add(JsonText.Pair(column.Name, ReadingJson(read(column.Index), column.OneOf)));
            }
            return JsonText.Object(pairs);
        }

        static string ReadingJson(Reading reading, string[] oneOf)
        {
            if (oneOf != null && !reading.IsMissing)
            {
                return JsonText.Object(JsonText.Pair("name", JsonText.Text(oneOf[(int)reading.Value])));
            }
            string value = JsonText.Number(reading.Value);
            if (!reading.HasRange) return value;
            string range = JsonText.List(new[] { JsonText.Number(reading.Low), JsonText.Number(reading.High) });
            return JsonText.Object(JsonText.Pair("value", value), JsonText.Pair("range", range));
        }

        static string OptionsJson(BrainDefinition brain, Decision decision, Options options)
        {
            string among = "null";
            if (options.Among != null || options.AmongTags != null)
            {
                var names = new List<string>();
                for (int action = 0; action < brain.Actions.Length; action++)
                {
                    if (decision.IsAmong(action)) names.Add(brain.Actions[action].Name);
                }
                names.Sort(StringComparer.Ordinal);
                among = JsonText.List(names.ConvertAll(JsonText.Text));
            }
            return JsonText.Object(
                JsonText.Pair("among", among),
                JsonText.Pair("inertia", JsonText.Flag(!options.IgnoreInertia)),
                JsonText.Pair("select", JsonText.Text(options.Select.HasValue ? selectors[(int)options.Select.Value] : null)),
                JsonText.Pair("top", JsonText.Row(options.Top ?? -1)));
        }
    }
}
