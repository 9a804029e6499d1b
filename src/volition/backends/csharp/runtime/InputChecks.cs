namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;

    // Checks a decision's inputs before any scoring.
    internal static class InputChecks
    {
        static readonly HashSet<string> warned = new HashSet<string>();
        static bool warnedOfTime;

        public static void Check(Inputs inputs, bool strict)
        {
            if (!inputs.isComplete())
            {
                for (int column = 0; column < Brain.Columns.Length; column++)
                {
                    ReportIfMissing(inputs.read(column), Brain.Columns[column], strict);
                }
            }
            for (int i = 0; i < inputs.lists.Length; i++) Check(inputs.lists[i], Brain.Lists[i], strict);
        }

        // Returns what the inputs supply for a param, or NaN.
        public static double SuppliedParam(Inputs inputs, int param)
        {
            int column = Brain.Params[param].Column;
            return column < 0 ? double.NaN : inputs.read(column).Value;
        }

        public static void WarnOfStepBack(double before, double now)
        {
            Action<string> warn = Mind.Warn;
            if (Brain.TimedAction == ActionId.None || warn == null || warnedOfTime) return;
            warnedOfTime = true;
            warn("The game time went back from " + JsonText.Digits(before) + " s to " + JsonText.Digits(now)
                + " s. That counts as no time passing: holds and cooldowns keep what was left of them.");
        }

        static void Check(TargetList list, ListNames names, bool strict)
        {
            for (int row = 0; row < list.Count; row++)
            {
                if (list.IdAt(row).IsNone)
                {
                    throw new ArgumentException(
                        "A target in " + JsonText.Text(names.Name) + " has no Id. Give it a number, a string or TargetId.Of(it).");
                }
                if (list.IsComplete(row)) continue;
                for (int column = 0; column < names.Columns.Length; column++)
                {
                    ReportIfMissing(list.Read(row, column), names.Columns[column], strict);
                }
            }
        }

        static void ReportIfMissing(Reading reading, string name, bool strict)
        {
            if (strict && reading.IsMissing) throw new ArgumentException(MissingMessage(reading, name));
            Action<string> warn = Mind.Warn;
            if (reading.IsSet || warn == null) return;
            lock (warned)
            {
                if (!warned.Add(name)) return;
            }
            warn(MissingMessage(reading, name) + " Actions that need it are left out.");
        }

        static string MissingMessage(Reading reading, string name)
        {
            string cause = reading.IsSet ? "it is NaN, or its range is empty." : "nothing was assigned to it.";
            return "The input " + JsonText.Text(name) + " is missing: " + cause;
        }
    }
}
