namespace Volition.Exported
{
    using global::System.Collections.Generic;

    // How the running action came to run.
    internal enum Manner { Chosen, Fallback, Forced }

    // A candidate as a mind remembers it.
    internal struct Remembered
    {
        public static readonly Remembered Nothing = new Remembered { Action = -1, Row = -1 };

        public int Action, Row;
        public bool Targeted;
        public TargetId Target;
    }

    // All that a mind remembers, and how that changes. NaN stands for a number that is not there.
    internal sealed class MindState
    {
        public long Seed, Draws;
        public string LongSeed;  // The digits of a restored seed that a long cannot hold.
        public readonly double[] OwnParams = Unset(Brain.Params.Length);
        public readonly double[] ContextParams = Unset(Brain.Params.Length);
        public List<KeyValuePair<string, double>> ForeignParams;  // Those of another brain, kept for it.
        public readonly double[] Cooldowns = Unset(Brain.Actions.Length);  // When each is over.
        public Remembered Running = Remembered.Nothing, Lingering = Remembered.Nothing;
        public double StartedAt = double.NaN;
        public long Rank;
        public Manner Manner;
        public bool Announce;  // The next choice reports Changed, whatever it is.

        // A param's value: the one supplied, else this mind's, else the brain's.
        public double Param(int param, double supplied)
        {
            ParamRules rules = Brain.Params[param];
            double own = double.IsNaN(OwnParams[param]) ? rules.Value : OwnParams[param];
            return rules.Limit(double.IsNaN(supplied) ? own : supplied);
        }

        // Begins a candidate, and its hold. A change of target within one action starts no cooldown.
        public void Start(ref Remembered candidate, double now, long rank, Manner manner)
        {
            if (candidate.Action != Running.Action) CoolDown(now);
            Running.Action = candidate.Action;
            Running.Row = candidate.Row;
            Running.Targeted = candidate.Targeted;
            Running.Target = candidate.Target;
            StartedAt = now;
            Rank = rank;
            Manner = manner;
            if (candidate.Action >= 0 && Lingering.Action >= 0) Lingering = Remembered.Nothing;
        }

        // Ends the running action, and starts its cooldown.
        public void Stop(double now)
        {
            Remembered nothing = Remembered.Nothing;
            Start(ref nothing, now, 0, Manner.Chosen);
        }

        void CoolDown(double now)
        {
            if (Running.Action < 0 || Manner == Manner.Fallback) return;
            Number cooldown = Brain.Actions[Running.Action].Cooldown;
            double seconds = cooldown.IsParam
                ? Param(cooldown.Param, ContextParams[cooldown.Param])
                : cooldown.Constant;
            if (seconds == 0.0) return;
            for (int action = 0; action < Cooldowns.Length; action++)
            {
                if (Cooldowns[action] <= now) Cooldowns[action] = double.NaN;
            }
            Cooldowns[Running.Action] = now + seconds;
        }

        static double[] Unset(int count)
        {
            var numbers = new double[count];
            for (int i = 0; i < count; i++) numbers[i] = double.NaN;
            return numbers;
        }
    }
}
