namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;
    using Entry = global::System.Collections.Generic.KeyValuePair<string, double>;

    // A mind's state as JSON, and back.
    internal static partial class SavedState
    {
        const int Version = 2;  // It adds "memory". A mind without any is still saved as version 1.

        static readonly string[] manners = { "chosen", "fallback", "forced" };
        static readonly SavedFields fields = new SavedFields("mind");

        public static string Write(MindState state, int runningRow, int lingeringRow)
        {
            BrainDefinition brain = state.Brain;
            Func<int, string> paramName = param => brain.Params[param].Name;
            List<string> own = Pairs(state.OwnParams, double.NaN, paramName);
            if (state.ForeignParams != null)
            {
                own.AddRange(state.ForeignParams.ConvertAll(each => JsonText.Pair(each.Key, JsonText.Number(each.Value))));
            }
            List<string> timers = Pairs(state.Timers, MindState.NeverWritten, timer => brain.Timers[timer]);
            var pairs = new List<string>
            {
                JsonText.Pair("volition", JsonText.Whole(state.Cells == null ? 1 : Version)),
                JsonText.Pair("seed", state.LongSeed ?? JsonText.Whole(state.Seed)),
                JsonText.Pair("draws", JsonText.Whole(state.Draws)),
                JsonText.Pair("params", JsonText.Object(own)),
                JsonText.Pair("context_params", JsonText.Object(Pairs(state.ContextParams, double.NaN, paramName))),
                JsonText.Pair("cooldowns", JsonText.Object(timers)),
                JsonText.Pair("running", Write(
                    brain,
                    state.Running,
                    runningRow,
                    JsonText.Pair("started_at", JsonText.Number(state.StartedAt)),
                    JsonText.Pair("rank", JsonText.Whole(state.Rank)),
                    JsonText.Pair("manner", JsonText.Text(manners[(int)state.Manner])))),
                JsonText.Pair("lingering", Write(brain, state.Lingering, lingeringRow)),
                JsonText.Pair("announce", JsonText.Flag(state.Announce)),
            };
            bool hasTime = !double.IsNaN(state.Now) && (state.Running.Action < 0 || state.Now != state.StartedAt);
            if (hasTime) pairs.Add(JsonText.Pair("now", JsonText.Number(state.Now)));
            if (state.Cells != null) pairs.Add(JsonText.Pair("memory", WriteMemory(state.Cells)));
            return JsonText.Object(pairs);
        }

        // What this brain has no place for is forgotten, except for a mind's own params.
        public static MindState Read(BrainDefinition brain, string json)
        {
            ParsedJson data = fields.Open(json, Version, "seed", "draws");
            var state = new MindState(brain)
            {
                Draws = fields.Whole(data, "draws"), Announce = fields.Flag(data, "announce"),
            };
            ReadSeed(data["seed"], state);
            foreach (Entry each in fields.Numbers(data, "params"))
            {
                int param = ParamNamed(brain, each.Key);
                if (param >= 0) state.OwnParams[param] = each.Value;
                else if (state.ForeignParams == null) state.ForeignParams = new List<Entry> { each };
                else state.ForeignParams.Add(each);
            }
            foreach (Entry each in fields.Numbers(data, "context_params"))
            {
                int param = ParamNamed(brain, each.Key);
                if (param >= 0) state.ContextParams[param] = each.Value;
            }
            foreach (Entry each in fields.Numbers(data, "cooldowns"))
            {
                int timer = Array.IndexOf(brain.Timers, each.Key);
                if (timer >= 0) state.Timers[timer] = each.Value;
            }
            if (fields.Has(data, "lingering"))
            {
                RememberedCandidate lingering = ReadCandidate(brain, data["lingering"]);
                if (lingering.Action >= 0 && brain.Actions[lingering.Action].Lingers) state.Lingering = lingering;
            }
            if (fields.Has(data, "running")) ReadRunning(data["running"], state);
            if (fields.Has(data, "memory")) ReadMemory(data["memory"], state.Cells);
            // The key is left out when it would repeat the time of the start.
            state.Now = data["now"].IsNull ? state.StartedAt : fields.Number("now", data["now"]);
            return state;
        }

        // Returns a JSON member for each number that is not `unset`.
        static List<string> Pairs(double[] numbers, double unset, Func<int, string> nameOf)
        {
            var pairs = new List<string>();
            for (int i = 0; i < numbers.Length; i++)
            {
                if (!numbers[i].Equals(unset)) pairs.Add(FinitePair(nameOf(i), numbers[i]));
            }
            return pairs;
        }

        static string FinitePair(string key, double number)
        {
            return JsonText.Pair(key, JsonText.Number(Ops.Max(Ops.Min(number, double.MaxValue), double.MinValue)));
        }

        static string Write(BrainDefinition brain, RememberedCandidate candidate, int row, params string[] more)
        {
            if (candidate.Action < 0) return "null";
            var pairs = new List<string>
            {
                JsonText.Pair("action", JsonText.Text(brain.Actions[candidate.Action].Name)),
                JsonText.Pair("targeted", JsonText.Flag(candidate.Targeted)),
                JsonText.Pair("target", candidate.Target.ToJson()),
                JsonText.Pair("row", JsonText.Row(row)),
            };
            pairs.AddRange(more);
            return JsonText.Object(pairs);
        }

        // A seed from Python may be of any length, and only its lowest 64 bits matter.
        static void ReadSeed(ParsedJson seed, MindState state)
        {
            if (seed.TryWhole(out state.Seed)) return;
            state.LongSeed = seed.ToString();
            bool negative = state.LongSeed[0] == '-';
            foreach (char digit in state.LongSeed.Substring(negative ? 1 : 0))
            {
                if (digit < '0' || digit > '9') throw fields.Damaged("seed", "a whole number");
                state.Seed = unchecked(state.Seed * 10 + (negative ? '0' - digit : digit - '0'));
            }
        }

        static void ReadRunning(ParsedJson running, MindState state)
        {
            int manner = running["manner"].IsNull ? 0 : Array.IndexOf(manners, running["manner"].Text);
            if (manner < 0) throw fields.Damaged("manner", "chosen, fallback or forced");
            RememberedCandidate candidate = ReadCandidate(state.Brain, running);
            if (candidate.Action < 0)
            {
                state.Announce = true;
                return;
            }
            state.Running = candidate;
            state.Manner = (Manner)manner;
            state.Rank = fields.Whole(running, "rank");
            if (!running["started_at"].IsNull) state.StartedAt = fields.Number("started_at", running["started_at"]);
        }

        static RememberedCandidate ReadCandidate(BrainDefinition brain, ParsedJson data)
        {
            if (data["action"].Text == null) throw fields.Damaged("action", "a name");
            var candidate = new RememberedCandidate
            {
                Action = ActionNamed(brain, data["action"].Text), Row = -1, Targeted = fields.Flag(data, "targeted"),
            };
            if (!candidate.Targeted) return candidate;
            candidate.Target = TargetId.FromJson(data["target"]);
            if (!data["row"].IsNull) candidate.Row = (int)Math.Min(fields.Whole(data, "row"), int.MaxValue);
            return candidate;
        }

        static int ActionNamed(BrainDefinition brain, string name) => Array.FindIndex(brain.Actions, each => each.Name == name);

        static int ParamNamed(BrainDefinition brain, string name) => Array.FindIndex(brain.Params, each => each.Name == name);
    }
}
