namespace Volition.Exported
{
    using global::System;

    /// <summary>One character's running action, cooldowns, memory, params and random counter.</summary>
    public sealed partial class Mind
    {
        internal MindState Memory;
        internal MindRecording Recording;  // Null without a recorder.

        static Mind()
        {
            foreach (BrainDefinition brain in Brain.Definitions) Decision.WarmUp(brain);
        }

        // The public constructor is generated, as it takes a BrainId only where there are several brains.
        Mind(BrainDefinition brain, long seed)
        {
            Memory = new MindState(brain) { Seed = seed };
            Params = new Params(this);
        }

        /// <summary>Is told, once each, of an input never assigned and of time going back. Null is silent.</summary>
        public static Action<string> Warn { get; set; } = message => Console.Error.WriteLine(message);

        /// <summary>Makes a missing input throw, instead of leaving actions out.</summary>
        public bool Strict { get; set; }

        public Params Params { get; }

        /// <summary>The running action, or ActionId.None.</summary>
        public ActionId Action => Memory.Brain.IdOf(Memory.Running.Action);

        /// <summary>Chooses, and makes that the running action. The time is game time in seconds.</summary>
        public Choice Decide(Inputs inputs, double? now = null, Options options = default(Options))
        {
            if (inputs == null) throw new ArgumentNullException(nameof(inputs));
            double time = CheckedTime(now);
            Decision decision = inputs.decision;
            InputChecks.Check(Memory.Brain, inputs, Strict);
            RefreshTeam();
            decision.Begin(Memory, time, ref options);
            Memory.SetTime(time);
            Outcome outcome = decision.Choose();
            if (!IsRecorded) return Commit(inputs, ref outcome, time);

            string situation = TraceSituation.Json(Memory, inputs, options);
            Choice choice = Commit(inputs, ref outcome, time);
            Recording.Write(Memory.Brain, time, choice, situation);
            return choice;
        }

        /// <summary>
        /// An action's score with this mind's params and memory, and no veto. Null when an input is missing.
        /// The time defaults to the last that the mind was given.
        /// </summary>
        public double? Score(ActionId action, Inputs inputs, int row = -1, double? now = null)
        {
            if (inputs == null) throw new ArgumentNullException(nameof(inputs));
            int index = CheckedAction(action, row >= 0);
            if (row >= 0 && row >= inputs.lists[Memory.Brain.Actions[index].List].Count)
            {
                throw new ArgumentOutOfRangeException(nameof(row));
            }
            var options = default(Options);
            RefreshTeam();
            inputs.decision.Begin(Memory, LatestTime(now ?? (double.IsNaN(Memory.Now) ? 0.0 : Memory.Now)), ref options);
            double score = inputs.decision.ForcedScore(index, Math.Max(row, -1));
            return double.IsNaN(score) ? (double?)null : score;
        }

        /// <summary>The running action has ended. Harmless when none runs.</summary>
        public void Finish(double? now = null) => End(now, RunEnding.Finished);

        /// <summary>Ends the running action as Finish does, and remembers that it failed.</summary>
        public void Fail(double? now = null) => End(now, RunEnding.Failed);

        /// <summary>Clears all memory and every cooldown. The running action runs on.</summary>
        public void Forget()
        {
            Memory.ForgetAll();
            if (IsRecorded) Recording.NoteForget(null);
        }

        /// <summary>Clears the memory and the cooldown of one action.</summary>
        public void Forget(ActionId action)
        {
            Memory.Forget(Memory.Brain.IndexOf(action));
            if (IsRecorded) Recording.NoteForget(Brain.NameOf(action));
        }

        /// <summary>Clears the memory and the cooldown of each action with this tag.</summary>
        public void Forget(TagId tag)
        {
            int group = Memory.Brain.GroupOf(tag);
            for (int action = 0; action < Memory.Brain.Actions.Length; action++)
            {
                if (Memory.Brain.Actions[action].IsIn(group)) Memory.Forget(action);
            }
            if (IsRecorded) Recording.NoteForget(Brain.NameOf(tag));
        }

        /// <summary>The seconds until an action's cooldown is over, or 0. It changes nothing.</summary>
        public double CooldownLeft(ActionId action, double now)
        {
            int timer = Memory.Brain.TimerOf(Memory.Brain.IndexOf(action));
            double time = LatestTime(now);
            return timer < 0 ? 0.0 : Ops.Max(Memory.Timers[timer] - time, 0.0);
        }

        /// <summary>Runs this action until Finish or the next Force, whatever the scores.</summary>
        public void Force(ActionId action, TargetId target = default(TargetId), double? now = null)
        {
            int index = CheckedAction(action, !target.IsNone);
            var forced = new RememberedCandidate { Action = index, Row = -1, Targeted = !target.IsNone, Target = target };
            double time = CheckedTime(now);
            Memory.SetTime(time);
            Memory.Start(ref forced, time, 0, Manner.Forced);
            Memory.Announce = true;
            TellTeam();
        }

        /// <summary>Everything this mind remembers, as the JSON of Python's mind.state().</summary>
        public string State() => SavedState.Write(Memory, Memory.Running.Row, Memory.Lingering.Row);

        /// <summary>Takes up a saved state, by name. On a FormatException the mind is left as it was.</summary>
        public void Restore(string json)
        {
            Memory = SavedState.Read(Memory.Brain, json);
            TellTeam();
        }

        bool IsRecorded => Recording != null && !Recording.Recorder.IsClosed;

        // These two are in Team.cs. In an export without it, their calls compile to nothing.
        partial void RefreshTeam();

        partial void TellTeam();

        void End(double? now, RunEnding ending)
        {
            MindState state = Memory;
            if (state.Running.Action < 0) return;
            double time = CheckedTime(now);
            state.SetTime(time);
            if (state.Brain.Actions[state.Running.Action].Lingers) state.Lingering = state.Running;
            state.Stop(time, ending);
            state.Announce = false;
            TellTeam();
            if (IsRecorded) Recording.NoteEnd(ending, time);
        }

        Choice Commit(Inputs inputs, ref Outcome outcome, double now)
        {
            MindState state = Memory;
            for (int param = 0; param < state.ContextParams.Length; param++)
            {
                state.ContextParams[param] = InputChecks.SuppliedParam(inputs, state.Brain.Params[param]);
            }
            var chosen = new RememberedCandidate { Action = outcome.Action, Row = outcome.Row, Targeted = outcome.Row >= 0 };
            ActionInfo info = chosen.Action < 0 ? null : state.Brain.Actions[chosen.Action];
            if (chosen.Targeted) chosen.Target = inputs.lists[info.List].IdAt(chosen.Row);
            bool same = state.IsRunning(ref chosen);
            if (same && outcome.Manner == state.Manner) state.Running.Row = chosen.Row;
            else state.Start(ref chosen, now, outcome.Rank, outcome.Manner);
            if (outcome.Drew) state.Draws++;
            bool changed = !same || state.Announce;
            state.Announce = false;
            TellTeam();
            return new Choice(info, chosen.Target, chosen.Row, outcome.Score, changed, outcome.TimedOut);
        }

        // Returns an action's index. Throws unless it has a target exactly when it needs one.
        int CheckedAction(ActionId action, bool hasTarget)
        {
            int index = Memory.Brain.IndexOf(action);
            ActionInfo info = Memory.Brain.Actions[index];
            if (hasTarget == info.List >= 0) return index;
            string problem = hasTarget ? " has no targets, so it cannot be given one." : " needs a target.";
            throw new ArgumentException(JsonText.Text(info.Name) + problem);
        }

        double CheckedTime(double? now)
        {
            if (now.HasValue) return Ops.Finite(now.Value, "now");
            if (Memory.Brain.WhyTimed == null) return double.NaN;
            throw new ArgumentException(
                Memory.Brain.WhyTimed + ", so this brain needs the time. Pass now, in seconds of game time.");
        }

        // For a call that changes nothing. A step back counts as no time passing.
        double LatestTime(double now) => Ops.Max(Memory.Now, Ops.Finite(now, "now"));
    }

    /// <summary>One mind's params. Each is held within its range.</summary>
    public sealed class Params
    {
        readonly Mind mind;

        internal Params(Mind mind)
        {
            this.mind = mind;
        }

        public double this[ParamId param]
        {
            get { return mind.Memory.Param(IndexOf(param), double.NaN); }
            set
            {
                ParamInfo info = mind.Memory.Brain.Params[IndexOf(param)];
                double limited = info.Limit(Ops.Finite(value, info.Name));
                if (limited != value && !info.HasRange)
                {
                    throw new ArgumentException(
                        "The param " + JsonText.Text(info.Name) + " cannot be " + JsonText.Digits(value)
                        + ": that is not legal where it is used.");
                }
                mind.Memory.OwnParams[IndexOf(param)] = limited;
            }
        }

        /// <summary>Follows the brain's value again.</summary>
        public void Reset(ParamId param)
        {
            mind.Memory.OwnParams[IndexOf(param)] = double.NaN;
        }

        int IndexOf(ParamId param) => mind.Memory.Brain.IndexOf(param);
    }
}
