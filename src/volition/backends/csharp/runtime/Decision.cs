namespace Volition.Exported
{
    using global::System;
    using global::System.Diagnostics;
    using global::System.Runtime.CompilerServices;

    // A candidate: an action, and a row of its targets or -1.
    internal struct Place
    {
        public static readonly Place Nowhere = new Place(-1, -1);

        public readonly int Action, Row;

        public Place(int action, int row)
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

    // The rules of deciding. Each Inputs keeps one of these to work in, so that a decision allocates nothing.
    internal sealed partial class Decision
    {
        readonly Inputs inputs;
        readonly double[] param = new double[Brain.Params.Length];
        readonly double[] ceilings = new double[Brain.Actions.Length];
        readonly bool[] among = new bool[Brain.Actions.Length];
        Candidate[] shortlist = new Candidate[Brain.Actions.Length];

        MindState state;
        double now, deadline;  // NaN without one.
        bool limited;
        Selector select;
        int top;
        Place running, favoured;

        public Decision(Inputs inputs)
        {
            this.inputs = inputs;
        }

        public void MakeRoom(int candidates)
        {
            shortlist = new Candidate[shortlist.Length + candidates];
        }

        public double[] GatherParams(MindState of)
        {
            for (int i = 0; i < param.Length; i++) param[i] = of.Param(i, Senses.Supplied(inputs, i));
            return param;
        }

        public void Begin(MindState of, double time, ref Options options)
        {
            double budget = options.Budget ?? double.PositiveInfinity;
            deadline = double.IsPositiveInfinity(budget) ? double.NaN : Clock() + Ops.Finite(budget, "Budget");
            select = options.Select ?? Brain.Select;
            top = options.Top ?? Brain.Top;
            if (top < 1) throw new ArgumentException("Top must be at least 1.");
            limited = options.Among != null;
            if (limited)
            {
                Array.Clear(among, 0, among.Length);
                for (int i = 0; i < options.Among.Count; i++)
                {
                    Brain.RulesOf(options.Among[i]);
                    among[(int)options.Among[i]] = true;
                }
            }
            state = of;
            now = time;
            GatherParams(of);
            running = Locate(inputs, ref of.Running);
            if (options.IgnoreInertia) favoured = Place.Nowhere;
            else favoured = of.Lingering.Action < 0 ? running : Locate(inputs, ref of.Lingering);
        }

        // Where a remembered candidate is now. It is nowhere when its target is gone.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Place Locate(Inputs inputs, ref Remembered candidate)
        {
            if (candidate.Action < 0) return Place.Nowhere;
            int list = Brain.Actions[candidate.Action].List;
            if (candidate.Targeted != list >= 0) return Place.Nowhere;
            if (list < 0) return new Place(candidate.Action, -1);
            int row = inputs.lists[list].Find(candidate.Target, candidate.Row);
            return row < 0 ? Place.Nowhere : new Place(candidate.Action, row);
        }

        public Outcome Settle()
        {
            if (running.Action >= 0 && state.Manner == Manner.Forced)
            {
                double score = Brain.Score((ActionId)running.Action, inputs, running.Row, param);
                return new Outcome
                {
                    Action = running.Action, Row = running.Row, Score = Ops.Max(score, 0.0), Manner = Manner.Forced,
                };
            }
            Candidate winner;
            bool drew = false;
            if (!IsHeld(out winner))
            {
                int likeliest = Brain.Ceilings(inputs, param, ceilings);
                winner = new Candidate { Action = -1, Counted = Brain.Threshold };
                drew = select != Selector.Best;
                if (drew) winner = Drawn();
                else Best(likeliest, ref winner);
            }
            if (IsLate()) return OutOfTime();
            if (winner.Action < 0) return NothingLeft();
            return new Outcome
            {
                Action = winner.Action, Row = winner.Row, Score = winner.Score, Rank = winner.Rank, Drew = drew,
            };
        }

        bool IsAmong(int action) => !limited || among[action];

        bool IsAllowed(int action) => IsAmong(action) && !(now < state.Cooldowns[action]);

        bool IsLate() => !double.IsNaN(deadline) && Clock() >= deadline;

        [MethodImpl(MethodImplOptions.NoInlining)]  // Or every decision pays to prepare a call into the system.
        static double Clock() => Stopwatch.GetTimestamp() / (double)Stopwatch.Frequency;

        // An action's rows run from First up to End. Without targets there is one, which is -1.
        static int First(ActionRules rules) => rules.List < 0 ? -1 : 0;

        int End(ActionRules rules) => rules.List < 0 ? 0 : inputs.lists[rules.List].Count;

        double Boost(ActionRules rules) => 1.0 + Ops.Clamp(rules.Inertia.In(param));

        // Scores a candidate, with its inertia and its rank. A missing input makes the score 0.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        Gate Examine(int action, int row, out Candidate candidate)
        {
            ActionRules rules = Brain.Actions[action];
            Gate gate = Brain.Requires((ActionId)action, inputs, row);
            double score = gate == Gate.Open ? Ops.Max(Brain.Score((ActionId)action, inputs, row, param), 0.0) : 0.0;
            candidate.Action = action;
            candidate.Row = row;
            candidate.Score = score;
            candidate.Counted = favoured.Is(action, row) ? score * Boost(rules) : score;
            candidate.Rank = candidate.Counted >= rules.RankFrom.In(param) ? rules.Rank : 0;
            candidate.Kept = false;
            return gate;
        }

        // Whether a candidate of an allowed action passes its preconditions and the threshold.
        bool Passes(int action, int row, out Candidate candidate)
        {
            Examine(action, row, out candidate);
            return candidate.Counted > Brain.Threshold;
        }

        bool IsHeld(out Candidate held)
        {
            held = default(Candidate);
            if (running.Action < 0 || state.Manner != Manner.Chosen) return false;
            ActionRules own = Brain.Actions[running.Action];
            bool within = own.UntilFinished || (!own.Hold.IsZero && now < state.StartedAt + own.Hold.In(param));
            if (!within || !IsAllowed(running.Action)) return false;
            if (Examine(running.Action, running.Row, out held) == Gate.Failed) return false;

            long rank = Math.Max(state.Rank, held.Rank);
            for (int action = 0; action < Brain.Actions.Length; action++)
            {
                ActionRules rules = Brain.Actions[action];
                if (action == running.Action || rules.Rank <= rank || !IsAllowed(action)) continue;
                for (int row = First(rules), end = End(rules); row < end && !IsLate(); row++)
                {
                    Candidate rival;
                    if (Passes(action, row, out rival) && rival.Rank > rank) return false;
                }
            }
            return true;
        }

        static Outcome NothingLeft()
        {
            Manner manner = Brain.Fallback == ActionId.None ? Manner.Chosen : Manner.Fallback;
            return new Outcome { Action = (int)Brain.Fallback, Row = -1, Manner = manner };
        }

        // The running action, else the fallback, else any action that needs no target.
        Outcome OutOfTime()
        {
            if (running.Action >= 0 && IsAmong(running.Action))
            {
                return new Outcome
                {
                    Action = running.Action, Row = running.Row, Rank = state.Rank, Manner = state.Manner, TimedOut = true,
                };
            }
            int free = 0;
            for (int action = 0; action < Brain.Actions.Length; action++)
            {
                if (Brain.Actions[action].List < 0 && IsAllowed(action)) shortlist[free++].Action = action;
            }
            Outcome outcome = NothingLeft();
            outcome.TimedOut = true;
            if (outcome.Action < 0 && free > 0)
            {
                outcome.Action = shortlist[Chance.Evenly(Chance.Draw(state.Seed, state.Draws), free)].Action;
                outcome.Drew = true;
            }
            return outcome;
        }
    }
}
