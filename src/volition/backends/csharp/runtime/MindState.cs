namespace Volition.Exported
{
    using global::System.Collections.Generic;

    // How the running action came to run.
    internal enum Manner { Chosen, Fallback, Forced }

    // How a run stops.
    internal enum RunEnding { Interrupted, Finished, Failed }

    // A candidate as a mind remembers it.
    internal struct RememberedCandidate
    {
        public static readonly RememberedCandidate Nothing = new RememberedCandidate { Action = -1, Row = -1 };

        public int Action, Row;
        public bool Targeted;
        public TargetId Target;
    }

    // All that a mind remembers, and how that changes. NaN stands for a number that is not there.
    internal sealed partial class MindState
    {
        public const double NeverWritten = double.NegativeInfinity;

        static readonly double[] noNumbers = new double[0];

        public readonly BrainDefinition Brain;
        public long Seed, Draws;
        public string LongSeed;  // The digits of a restored seed that a long cannot hold.
        public readonly double[] OwnParams, ContextParams;
        public List<KeyValuePair<string, double>> ForeignParams;  // Those of another brain, kept for it.
        public readonly double[] Timers;  // Game times, in the order of Brain.Timers.
        public readonly MemoryCells Cells;  // Null when the brain has none.
        public RememberedCandidate Running = RememberedCandidate.Nothing, Lingering = RememberedCandidate.Nothing;
        public double StartedAt = double.NaN;
        public double Now = double.NaN;  // The last game time that it was given.
        public long Rank;
        public Manner Manner;
        public bool Announce;  // The next choice reports Changed, whatever it is.

        public MindState(BrainDefinition brain)
        {
            Brain = brain;
            OwnParams = Filled(brain.Params.Length, double.NaN);
            ContextParams = Filled(brain.Params.Length, double.NaN);
            Timers = Filled(brain.Timers.Length, NeverWritten);
            Cells = brain.Memory == null ? null : new MemoryCells(brain.Memory);
        }

        // The running action, or -1 when it runs as the fallback, which leaves no trace in timers or cells.
        public int Active => Manner == Manner.Fallback ? -1 : Running.Action;

        public bool IsRunning(ref RememberedCandidate candidate)
        {
            return candidate.Action == Running.Action && candidate.Targeted == Running.Targeted
                && candidate.Target == Running.Target;
        }

        // Returns a param's value: the one supplied, else this mind's, else the brain's.
        public double Param(int param, double supplied)
        {
            ParamInfo info = Brain.Params[param];
            double own = double.IsNaN(OwnParams[param]) ? info.Value : OwnParams[param];
            return info.Limit(double.IsNaN(supplied) ? own : supplied);
        }

        // Returns a param's value with what the inputs of the last decision supplied.
        public double LastParam(int param) => Param(param, ContextParams[param]);

        // Returns how many other minds of its team are running the group, on this target unless it is none.
        public double Others(GroupId group, TargetId target = default(TargetId))
        {
            int count = 0;
            CountOthers(group, target, ref count);
            return count;
        }

        // This is in Team.cs. In an export without it, the call compiles to nothing.
        partial void CountOthers(GroupId group, TargetId target, ref int count);

        // Takes note of the game time. A step back counts as no time passing, so all times move with it.
        public void SetTime(double now)
        {
            if (now < Now)
            {
                if (Brain.WhyTimed != null) InputChecks.WarnOfStepBack(Now, now);
                for (int i = 0; i < Timers.Length; i++) Timers[i] = now + (Timers[i] - Now);
                Cells?.MoveTimes(Now, now);
                StartedAt = now + (StartedAt - Now);
            }
            if (!double.IsNaN(now)) Now = now;
        }

        // Makes a candidate the running one. A change of target ends a run, but does not stop its action.
        public void Start(
            ref RememberedCandidate candidate, double now, long rank, Manner manner,
            RunEnding ending = RunEnding.Interrupted)
        {
            if (Active >= 0)
            {
                if (Cells != null && !IsRunning(ref candidate)) Brain.WriteCells(Running.Action, this, now, (int)ending);
                if (candidate.Action != Running.Action) Brain.OnStop(Running.Action, this, now);
            }
            Running.Action = candidate.Action;
            Running.Row = candidate.Row;
            Running.Targeted = candidate.Targeted;
            Running.Target = candidate.Target;
            StartedAt = now;
            Rank = rank;
            Manner = manner;
            if (candidate.Action >= 0 && Lingering.Action >= 0) Lingering = RememberedCandidate.Nothing;
        }

        // Ends the running action, and leaves none running.
        public void Stop(double now, RunEnding ending)
        {
            RememberedCandidate nothing = RememberedCandidate.Nothing;
            Start(ref nothing, now, 0, Manner.Chosen, ending);
        }

        // Clears an action's cells, and the timer of its name.
        public void Forget(int action)
        {
            int timer = Brain.TimerOf(action);
            if (timer >= 0) Timers[timer] = NeverWritten;
            Cells?.Forget(action);
        }

        public void ForgetAll()
        {
            for (int i = 0; i < Timers.Length; i++) Timers[i] = NeverWritten;
            Cells?.ForgetAll();
        }

        // Sets a timer, and forgets those that have run out, which keeps a saved state short.
        public void WriteTimer(int timer, double time, double now)
        {
            for (int i = 0; i < Timers.Length; i++)
            {
                if (Timers[i] <= now) Timers[i] = NeverWritten;
            }
            Timers[timer] = time;
        }

        static double[] Filled(int count, double value)
        {
            if (count == 0) return noNumbers;
            var numbers = new double[count];
            for (int i = 0; i < count; i++) numbers[i] = value;
            return numbers;
        }
    }
}
