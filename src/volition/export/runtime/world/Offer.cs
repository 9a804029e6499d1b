namespace Volition.Exported
{
    // A placed item as one character sees it.
    internal struct Offer
    {
        public PlacedItem Placed;
        public bool Free, Reachable, Open, Stocked;
        public double Nearness, Liking, Trip, Now;
        public Needs Needs;
        public Params Character;

        public double Takes => Placed.Item.Takes;

        public double Gain(NeedId need)
        {
            return Ops.Max(Item.Amount(Placed.Item.Advertises, need) - Placed.Worn[(int)need], 0.0);
        }

        public double Cost(NeedId need) => Item.Amount(Placed.Item.Costs, need);

        // Returns the need's level when this use would end, at the rates and with the effects of now.
        public double After(NeedId need)
        {
            if (double.IsInfinity(Trip)) return Scenario.Needs[(int)need].Low;
            double level = Changed(need, OnArrival(need), RateInUse(need) * SecondsOfUse());
            return Changed(need, level, Placed.Gives(need, Now));
        }

        double OnArrival(NeedId need) => Clamped(need, Needs[need] + Needs.RateOf(need, Character, null) * Trip);

        double RateInUse(NeedId need) => Needs.RateOf(need, Character, Placed.Item.Rates);

        // A use with rates ends early when all that it restores is full.
        double SecondsOfUse()
        {
            NeedId[] toFill = Placed.Item.NeedsToFill;
            if (toFill.Length == 0) return Takes;
            double longest = 0.0;
            foreach (NeedId need in toFill)
            {
                double lack = Scenario.Needs[(int)need].High - OnArrival(need), rate = RateInUse(need);
                if (rate > 0.0) longest = Ops.Max(longest, lack / rate);
                else if (lack != 0.0 || rate != 0.0) return Takes;
            }
            return Ops.Min(Takes, longest);
        }

        // A fatal need that has run out stays there.
        static double Changed(NeedId need, double level, double change)
        {
            NeedInfo info = Scenario.Needs[(int)need];
            return info.Fatal && level <= info.Low ? info.Low : Clamped(need, level + change);
        }

        static double Clamped(NeedId need, double level)
        {
            NeedInfo info = Scenario.Needs[(int)need];
            return Ops.Min(Ops.Max(level, info.Low), info.High);
        }
    }
}
