namespace Volition.Exported
{
    using global::System;

    public static partial class Scenario
    {
        /// <summary>The hour at a game time: at least 0 and below 24. It needs a scenario with a clock.</summary>
        public static double HourAt(double now) => HourWithin(HoursAt(now));

        /// <summary>The day at a game time. The first is 1. It needs a scenario with a clock.</summary>
        public static double DayAt(double now)
        {
            double hours = HoursAt(now);
            return Math.Round((hours - HourWithin(hours)) / 24.0) + 1.0;
        }

        static double HourWithin(double hours)
        {
            double hour = hours % 24.0;
            return hour < 0.0 ? hour + 24.0 : hour;
        }

        static double HoursAt(double now)
        {
            if (double.IsNaN(DaySeconds)) throw new InvalidOperationException("This scenario has no clock.");
            double hours = StartHour + Ops.Finite(now, "now") * 24.0 / DaySeconds;
            // Rounded, so that a shop which opens at 9 is not still shut at 8.999999999999998.
            return Math.Abs(hours) < 9e6 ? Math.Round(hours * 1e9) / 1e9 : hours;
        }
    }
}
