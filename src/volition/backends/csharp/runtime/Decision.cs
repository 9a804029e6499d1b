namespace Volition.Exported
{
    using global::System;
    using global::System.Diagnostics;
    using global::System.Runtime.CompilerServices;

    // A candidate: an action, and a row of its targets or -1.
    internal struct CandidateIndex
    {
        public static readonly CandidateIndex None = new CandidateIndex(-1, -1);

        public readonly int Action, Row;

        public CandidateIndex(int action, int row)
        {
            Action = action;
            Row = row;
        }

        public bool Is(int action, int row) => Action == action && Row == row;
    }

    internal struct Candidate
    {
        public int Action, Row, Rank;
        public double Score, Counted;  // Without inertia, and with it.
        public bool Kept;
    }

    // What a decision found. It has changed nothing yet.
    internal struct Outcome
    {
        public int Action, Row;
        public long Rank;
        public double Score;
        public Manner Manner;
        public bool Drew, TimedOut;
    }

    // The selection procedure. It calls the mind's brain for each action's conditions, score and rank.
    // Each Inputs keeps one of these to work in, so that a decision allocates nothing.
    internal sealed partial class Decision
    {
        public readonly double[] Folds = new double[Brain.MostFolds];  // Each fold's result in this decision.

        readonly Inputs inputs;
        readonly double[] param = new double[Brain.ParamCount];
        readonly double[] ceilings = new double[Brain.ActionCount];
        readonly bool[] among = new bool[Brain.ActionCount];
        Candidate[] shortlist = new Candidate[Brain.ActionCount];

        BrainDefinition brain;
        MindState state;
        double now, deadline;  // NaN without one.
        bool hasAmong;
        Selector select;
        int top;
        CandidateIndex running, favoured;

        public Decision(Inputs inputs)
        {
            this.inputs = inputs;
        }

        public void GrowShortlist(int candidates)
        {
            shortlist = new Candidate[shortlist.Length + candidates];
        }

        // Returns a candidate's score whatever its conditions say, or NaN when an input is missing.
        public double ForcedScore(int action, int row)
        {
            if (!brain.IsComplete(action, inputs, row, param, state, now)) return double.NaN;
            return brain.RawScore(action, inputs, row, param, state, now);
        }

        // Returns whether this is the running candidate. A run as the fallback is none.
        public bool IsRunning(int action, int row) => running.Is(action, row) && state.Active >= 0;

        // Returns whether the options of this decision allow an action.
        public bool IsAmong(int action) => !hasAmong || among[action];

        // Checks the options, and finds the params, the folds, and the running and favoured candidates.
        public void Begin(MindState mind, double time, ref Options options)
        {
            if (brain != mind.Brain) brain = mind.Brain;  // Storing a reference costs more than comparing one.
            double budget = options.Budget ?? double.PositiveInfinity;
            deadline = double.IsPositiveInfinity(budget) ? double.NaN : Clock() + Ops.Finite(budget, "Budget");
            select = options.Select ?? brain.Select;
            top = options.Top ?? brain.Top;
            if (top < 1) throw new ArgumentException("Top must be at least 1.");
            hasAmong = options.Among != null || options.AmongTags != null;
            if (hasAmong) MarkAllowed(ref options);
            state = mind;
            now = time;
            ParamInfo[] infos = brain.Params;
            for (int i = 0; i < infos.Length; i++) param[i] = mind.Param(i, InputChecks.SuppliedParam(inputs, infos[i]));
            brain.Fold(inputs, param, Folds);
            running = Locate(brain, inputs, ref mind.Running);
            if (options.IgnoreInertia) favoured = CandidateIndex.None;
            else favoured = mind.Lingering.Action < 0 ? running : Locate(brain, inputs, ref mind.Lingering);
        }

        void MarkAllowed(ref Options options)
        {
            Array.Clear(among, 0, among.Length);
            for (int i = 0; i < options.Among?.Count; i++) among[brain.IndexOf(options.Among[i])] = true;
            for (int i = 0; i < options.AmongTags?.Count; i++)
            {
                int group = brain.GroupOf(options.AmongTags[i]);
                for (int action = 0; action < brain.Actions.Length; action++) among[action] |= brain.Actions[action].IsIn(group);
            }
        }

        // Returns a remembered candidate's present row, or None when its target is gone.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static CandidateIndex Locate(BrainDefinition brain, Inputs inputs, ref RememberedCandidate candidate)
        {
            if (candidate.Action < 0) return CandidateIndex.None;
            int list = brain.Actions[candidate.Action].List;
            if (candidate.Targeted != list >= 0) return CandidateIndex.None;
            if (list < 0) return new CandidateIndex(candidate.Action, -1);
            int row = inputs.lists[list].Find(candidate.Target, candidate.Row);
            return row < 0 ? CandidateIndex.None : new CandidateIndex(candidate.Action, row);
        }

        // Returns what is to run. It does not change the mind.
        public Outcome Choose()
        {
            if (running.Action >= 0 && state.Manner == Manner.Forced)
            {
                double score = ForcedScore(running.Action, running.Row);
                return new Outcome
                {
                    Action = running.Action, Row = running.Row, Score = Ops.Max(score, 0.0), Manner = Manner.Forced,
                };
            }
            Candidate winner;
            bool drew = false;
            if (!IsHeld(out winner))
            {
                int highestCeiling = brain.Ceilings(inputs, param, ceilings);
                winner = new Candidate { Action = -1, Counted = brain.Threshold };
                drew = select != Selector.Best;
                if (drew) winner = DrawCandidate();
                else FindBest(highestCeiling, ref winner);
            }
            if (IsPastDeadline()) return TimeoutOutcome();
            if (winner.Action < 0) return FallbackOutcome();
            return new Outcome
            {
                Action = winner.Action, Row = winner.Row, Score = winner.Score, Rank = winner.Rank, Drew = drew,
            };
        }

        bool IsAllowed(int action) => IsAmong(action) && brain.Ready(action, param, state, now);

        bool IsPastDeadline() => !double.IsNaN(deadline) && Clock() >= deadline;

        [MethodImpl(MethodImplOptions.NoInlining)]  // Or every decision pays to prepare a call into the system.
        static double Clock() => Stopwatch.GetTimestamp() / (double)Stopwatch.Frequency;

        // An action's rows run from FirstRow up to EndRow. Without targets there is one, which is -1.
        static int FirstRow(ActionInfo info) => info.List < 0 ? -1 : 0;

        int EndRow(ActionInfo info) => info.List < 0 ? 0 : inputs.lists[info.List].Count;

        double FavouredBoost() => brain.Boost(favoured.Action, inputs, favoured.Row, param, state, now);

        // Scores and ranks a candidate. One that may not start scores 0.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        void Evaluate(int action, int row, out Candidate candidate)
        {
            bool mayStart = brain.MayStart(action, inputs, row, param, state, now);
            double score = mayStart ? Ops.Max(brain.RawScore(action, inputs, row, param, state, now), 0.0) : 0.0;
            double counted = favoured.Is(action, row) ? score * FavouredBoost() : score;
            candidate.Action = action;
            candidate.Row = row;
            candidate.Score = score;
            candidate.Counted = counted;
            candidate.Rank = brain.HasRanks ? (int)brain.Rank(action, inputs, row, param, state, now, counted) : 0;
            candidate.Kept = false;
        }

        // Evaluates a candidate, and returns whether it counts for more than the threshold.
        bool PassesThreshold(int action, int row, out Candidate candidate)
        {
            Evaluate(action, row, out candidate);
            return candidate.Counted > brain.Threshold;
        }

        // Returns whether the running candidate is within a hold that only a higher rank can end.
        bool IsWithinHold()
        {
            return state.Manner == Manner.Chosen && brain.InHold(running.Action, param, state, now)
                && brain.MayContinue(running.Action, inputs, running.Row, param, state, now);
        }

        // Returns whether the running candidate is kept. If so, `held` is its evaluation.
        bool IsHeld(out Candidate held)
        {
            held = default(Candidate);
            if (running.Action < 0 || !IsAmong(running.Action) || !IsWithinHold()) return false;
            Evaluate(running.Action, running.Row, out held);

            long rank = Math.Max(state.Rank, held.Rank);
            for (int action = 0; action < brain.Actions.Length; action++)
            {
                ActionInfo info = brain.Actions[action];
                if (action == running.Action || info.TopRank <= rank || !IsAllowed(action)) continue;
                for (int row = FirstRow(info), end = EndRow(info); row < end && !IsPastDeadline(); row++)
                {
                    Candidate rival;
                    if (PassesThreshold(action, row, out rival) && rival.Rank > rank) return false;
                }
            }
            return true;
        }

        Outcome FallbackOutcome()
        {
            Manner manner = brain.Fallback < 0 ? Manner.Chosen : Manner.Fallback;
            return new Outcome { Action = brain.Fallback, Row = -1, Manner = manner };
        }

        // Returns the running candidate if it could be chosen, else the fallback, else one drawn evenly from
        // those that could be chosen and need no target.
        Outcome TimeoutOutcome()
        {
            deadline = double.NaN;
            Candidate candidate;
            if (running.Action >= 0 && IsAmong(running.Action)
                && (PassesThreshold(running.Action, running.Row, out candidate) || IsWithinHold()))
            {
                return new Outcome
                {
                    Action = running.Action, Row = running.Row, Rank = state.Rank, Manner = state.Manner, TimedOut = true,
                };
            }
            Outcome outcome = FallbackOutcome();
            outcome.TimedOut = true;
            if (outcome.Action >= 0) return outcome;
            brain.Ceilings(inputs, param, ceilings);
            int count = FillShortlist(withTargets: false);
            if (count == 0) return outcome;
            candidate = shortlist[RandomDraws.UniformIndex(RandomDraws.Draw(state.Seed, state.Draws), count)];
            outcome.Action = candidate.Action;
            outcome.Rank = candidate.Rank;
            outcome.Drew = true;
            return outcome;
        }

        // Calls all that a decision may call, so that compiling it just in time is not counted in a budget.
        public static void WarmUp(BrainDefinition brain)
        {
            var inputs = new Inputs();
            foreach (TargetList list in inputs.lists) list.AddBlank();
            Decision decision = inputs.decision;
            var mind = new MindState(brain);
            double[] param = decision.param;
            for (int action = 0; action < brain.Actions.Length; action++)
            {
                var options = new Options { Budget = 3600.0 };
                decision.Begin(mind, 0.0, ref options);
                int row = FirstRow(brain.Actions[action]);
                decision.running = decision.favoured = new CandidateIndex(action, row);
                Candidate candidate;
                decision.IsHeld(out candidate);
                decision.PassesThreshold(action, row, out candidate);
                decision.Beats(ref candidate, ref candidate);
                decision.FavouredBoost();
                brain.MayContinue(action, inputs, row, param, mind, 0.0);
                brain.RawScore(action, inputs, row, param, mind, 0.0);
            }
            foreach (Selector way in new[] { Selector.Best, Selector.Weighted })
            {
                var options = new Options { Select = way, Budget = 3600.0 };
                decision.Begin(mind, 0.0, ref options);
                decision.Choose();
            }
            RandomDraws.UniformIndex(RandomDraws.Draw(0, 0), 1);
        }
    }
}
