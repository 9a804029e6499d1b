namespace Volition.Exported
{
    using global::System.Collections.Generic;

    /// <summary>What a mind decided.</summary>
    public struct Choice
    {
        /// <summary>ActionId.None when there is nothing to do.</summary>
        public readonly ActionId Action;

        public readonly TargetId Target;

        /// <summary>The target's place in its list, or -1 without one.</summary>
        public readonly int Row;

        /// <summary>Without inertia. It is 0 for no action, a fallback, a missing input or a timeout.</summary>
        public readonly double Score;

        /// <summary>Whether the action or the target differs from what ran before.</summary>
        public readonly bool Changed;

        public readonly bool TimedOut;

        readonly ActionInfo info;

        internal Choice(ActionInfo info, TargetId target, int row, double score, bool changed, bool timedOut)
        {
            this.info = info;
            Action = info == null ? ActionId.None : info.Id;
            Target = target;
            Row = row;
            Score = score;
            Changed = changed;
            TimedOut = timedOut;
        }

        /// <summary>The action's data. It is never null, and IsNone without any.</summary>
        public ActionData Data => info?.Data ?? ActionData.None;

        public override string ToString()
        {
            return (Brain.NameOf(Action) ?? "nothing") + (Row < 0 ? "" : " [" + Target.ToString() + "]");
        }
    }

    public enum Selector { Best, Weighted, Random }

    /// <summary>What differs in one decision. Whatever is left unset follows the brain.</summary>
    public struct Options
    {
        /// <summary>Only these actions are allowed.</summary>
        public IReadOnlyList<ActionId> Among { get; set; }

        /// <summary>Only actions with one of these tags are allowed, and any of Among.</summary>
        public IReadOnlyList<TagId> AmongTags { get; set; }

        /// <summary>Seconds of wall time.</summary>
        public double? Budget { get; set; }

        public bool IgnoreInertia { get; set; }

        public Selector? Select { get; set; }

        /// <summary>Keeps only this many of the highest before selecting.</summary>
        public int? Top { get; set; }
    }
}
