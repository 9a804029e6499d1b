namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;

    /// <summary>The levels of one character's needs, each kept within its range.</summary>
    public sealed class Needs
    {
        const int Version = 1;

        static readonly SavedFields fields = new SavedFields("set of needs");

        readonly double[] levels = new double[Scenario.Needs.Length];
        readonly double[] effects = new double[Scenario.Needs.Length];  // What they add to each rate.

        /// <summary>The seed draws the levels of needs that start within a range.</summary>
        public Needs(long seed = 0)
        {
            for (int i = 0; i < levels.Length; i++)
            {
                NeedInfo need = Scenario.Needs[i];
                levels[i] = need.StartLow + RandomDraws.Draw(~seed, i) * (need.StartHigh - need.StartLow);
            }
        }

        public double this[NeedId need]
        {
            get { return levels[(int)need]; }
            set
            {
                NeedInfo info = Scenario.Needs[(int)need];
                levels[(int)need] = Ops.Min(Ops.Max(Ops.Finite(value, info.Name), info.Low), info.High);
            }
        }

        /// <summary>The mean of the needs, each scaled to 0..100.</summary>
        public double Happiness
        {
            get
            {
                double sum = 0.0;
                for (int i = 0; i < levels.Length; i++)
                {
                    NeedInfo need = Scenario.Needs[i];
                    sum += (levels[i] - need.Low) / (need.High - need.Low);
                }
                return 100.0 * sum / levels.Length;
            }
        }

        /// <summary>The first fatal need that is at its minimum, or null.</summary>
        public NeedId? CauseOfDeath
        {
            get
            {
                for (int i = 0; i < levels.Length; i++)
                {
                    if (Scenario.Needs[i].Fatal && levels[i] <= Scenario.Needs[i].Low) return (NeedId)i;
                }
                return null;
            }
        }

        /// <summary>Whether the need is at or below its critical level.</summary>
        public bool IsCritical(NeedId need)
        {
            NeedInfo info = Scenario.Needs[(int)need];
            return levels[(int)need] <= info.Critical + info.Tolerance;
        }

        /// <summary>
        /// Lets time pass, with the character's mind.Params. Any rates given replace the needs' own. The effects
        /// that hold at the start apply throughout. They may read the game time and the inputs.
        /// </summary>
        public void Advance(
            double seconds, Params character = null, IReadOnlyDictionary<NeedId, double> rates = null,
            double? now = null, Inputs inputs = null)
        {
            if (Ops.Finite(seconds, "seconds") < 0.0) throw new ArgumentException("seconds must be at least 0.");
            if (rates != null) Check(rates);
            if (now == null && Scenario.EffectsReadTime)
            {
                throw new ArgumentException("An effect of these needs reads the time. Pass the game time as now.");
            }
            FindEffects(Ops.Finite(now ?? 0.0, "now"), character, inputs);
            for (int i = 0; i < levels.Length; i++)
            {
                NeedInfo need = Scenario.Needs[i];
                double change = RateOf((NeedId)i, character, rates) * seconds, level = levels[i] + change;
                bool empty = !(level > need.Low) || (level <= need.Low + need.Tolerance && change < 0.0);
                if (level > need.High) level = need.High;
                else if (empty) level = need.Low;
                levels[i] = level;
            }
        }

        /// <summary>Adds these amounts.</summary>
        public void Give(IReadOnlyDictionary<NeedId, double> amounts)
        {
            Check(amounts);
            for (int i = 0; i < levels.Length; i++)
            {
                double amount;
                if (amounts.TryGetValue((NeedId)i, out amount)) this[(NeedId)i] += amount;
            }
        }

        /// <summary>The levels by name, as JSON.</summary>
        public string State()
        {
            var pairs = new string[levels.Length];
            for (int i = 0; i < levels.Length; i++)
            {
                pairs[i] = JsonText.Pair(Scenario.Needs[i].Name, JsonText.Number(levels[i]));
            }
            return JsonText.Object(
                JsonText.Pair("volition", JsonText.Whole(Version)), JsonText.Pair("levels", JsonText.Object(pairs)));
        }

        /// <summary>
        /// Takes up saved levels, by name. A need that was not saved keeps its level. On a FormatException, all do.
        /// </summary>
        public void Restore(string json)
        {
            foreach (KeyValuePair<string, double> level in fields.Numbers(fields.Open(json, Version, "levels"), "levels"))
            {
                int need = Array.FindIndex(Scenario.Needs, each => each.Name == level.Key);
                if (need >= 0) this[(NeedId)need] = level.Value;
            }
        }

        internal void FindEffects(double now, Params character, Inputs inputs)
        {
            Array.Clear(effects, 0, effects.Length);
            Scenario.AddEffects(effects, this, now, character, inputs);
        }

        // Returns a need's change a second, with the effects that were last found.
        internal double RateOf(NeedId need, Params character, IReadOnlyDictionary<NeedId, double> replaced)
        {
            double rate;
            if (replaced == null || !replaced.TryGetValue(need, out rate))
            {
                NeedInfo info = Scenario.Needs[(int)need];
                rate = Scenario.ValueFor(character, info.Rate) * Scenario.ValueFor(character, info.RateScale);
            }
            return rate + effects[(int)need];
        }

        static void Check(IReadOnlyDictionary<NeedId, double> amounts)
        {
            for (int i = 0; i < Scenario.Needs.Length; i++)
            {
                double amount;
                if (amounts.TryGetValue((NeedId)i, out amount)) Ops.Finite(amount, Scenario.Needs[i].Name);
            }
        }
    }
}
