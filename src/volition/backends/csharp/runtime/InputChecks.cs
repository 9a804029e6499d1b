namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;

    // Checks a decision's inputs before any scoring.
    internal static class InputChecks
    {
        static readonly HashSet<string> warned = new HashSet<string>();
        static bool warnedOfTime;

        public static void Check(BrainDefinition brain, Inputs inputs, bool strict)
        {
            if (!brain.HasEveryInput(inputs))
            {
                foreach (ColumnInfo column in brain.Columns) ReportIfMissing(inputs.read(column.Index), column, strict);
            }
            foreach (ListInfo list in brain.Lists) Check(inputs.lists[list.Index], list, strict);
        }

        // Returns what the inputs supply for a param, or NaN.
        public static double SuppliedParam(Inputs inputs, ParamInfo param)
        {
            return param.Column < 0 ? double.NaN : inputs.read(param.Column).Value;
        }

        public static void WarnOfStepBack(double before, double now)
        {
            Action<string> warn = Mind.Warn;
            if (warn == null || warnedOfTime) return;
            warnedOfTime = true;
            warn("The game time went back from " + JsonText.Digits(before) + " s to " + JsonText.Digits(now)
                + " s. That counts as no time passing: holds and cooldowns keep what was left of them.");
        }

        static void Check(TargetList list, ListInfo info, bool strict)
        {
            for (int row = 0; row < list.Count; row++)
            {
                if (list.IdAt(row).IsNone)
                {
                    throw new ArgumentException(
                        "A target in " + JsonText.Text(info.Name) + " has no Id. Give it a number, a string or TargetId.Of(it).");
                }
                if (list.IsComplete(row)) continue;
                foreach (ColumnInfo column in info.Columns) ReportIfMissing(list.Read(row, column.Index), column, strict);
            }
        }

        static void ReportIfMissing(Reading reading, ColumnInfo column, bool strict)
        {
            if (strict && reading.IsMissing) throw new ArgumentException(MissingMessage(reading, column));
            Action<string> warn = Mind.Warn;
            if (reading.IsSet || warn == null) return;
            lock (warned)
            {
                if (!warned.Add(column.Name)) return;
            }
            warn(MissingMessage(reading, column) + " Actions that need it are left out.");
        }

        static string MissingMessage(Reading reading, ColumnInfo column)
        {
            string cause = column.OneOf == null ? "it is NaN, or its range is empty." : "it is null.";
            if (!reading.IsSet) cause = "nothing was assigned to it.";
            return "The input " + JsonText.Text(column.Name) + " is missing: " + cause;
        }
    }
}
