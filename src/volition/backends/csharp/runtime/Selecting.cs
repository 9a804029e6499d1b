namespace Volition.Exported
{
    // Selecting among the candidates of the highest rank. The winner's action is -1 when there is none.
    internal sealed partial class Decision
    {
        // Ceilings are trusted only this far, which covers rounding in a combiner and in the system's exp.
        const double Slack = 1.0 - 1e-9;

        // The action with the highest ceiling goes first, so that most others need no scoring.
        void Best(int first, ref Candidate best)
        {
            double[] most = ceilings;
            if (most.Length == 0) return;
            if (favoured.Action >= 0) most[favoured.Action] *= Boost(Brain.Actions[favoured.Action]);
            Challenge(first, ref best);
            most[first] = -1.0;
            double bar = best.Counted * Slack;
            for (int action = 0; action < most.Length; action++)
            {
                if (most[action] < bar && (!Brain.HasRanks || Brain.Actions[action].Rank <= best.Rank)) continue;
                if (action == first || Brain.Actions[action].Rank < best.Rank) continue;
                Challenge(action, ref best);
                bar = best.Counted * Slack;
            }
        }

        void Challenge(int action, ref Candidate best)
        {
            if (!IsAllowed(action)) return;
            ActionRules rules = Brain.Actions[action];
            for (int row = First(rules), end = End(rules); row < end && !IsLate(); row++)
            {
                Candidate candidate;
                if (!Passes(action, row, out candidate) || !Beats(ref candidate, ref best)) continue;
                best.Action = action;  // Field by field, since copying what was just written stalls the processor.
                best.Row = row;
                best.Rank = candidate.Rank;
                best.Score = candidate.Score;
                best.Counted = candidate.Counted;
            }
        }

        // Ties go to the running candidate, then to the earlier.
        bool Beats(ref Candidate a, ref Candidate b)
        {
            if (a.Rank != b.Rank) return a.Rank > b.Rank;
            if (a.Counted != b.Counted) return a.Counted > b.Counted;
            if (running.Is(a.Action, a.Row)) return true;
            if (running.Is(b.Action, b.Row)) return false;
            return a.Action != b.Action ? a.Action < b.Action : a.Row < b.Row;
        }

        Candidate Drawn()
        {
            int count = KeepTop(Shortlist());
            if (count == 0) return new Candidate { Action = -1 };
            double drawn = Chance.Draw(state.Seed, state.Draws);
            if (select == Selector.Random) return shortlist[Chance.Evenly(drawn, count)];

            double total = 0.0;
            for (int i = 0; i < count; i++) total += shortlist[i].Counted;
            double point = drawn * total, passed = 0.0;
            for (int i = 0; i < count - 1; i++)
            {
                passed += shortlist[i].Counted;
                if (point < passed) return shortlist[i];
            }
            return shortlist[count - 1];
        }

        // Lists the candidates of the highest rank, in declared order, and gives their count.
        int Shortlist()
        {
            int count = 0, rank = 0;
            for (int action = 0; action < Brain.Actions.Length; action++)
            {
                ActionRules rules = Brain.Actions[action];
                bool hopeless = rules.Rank < rank || (action != favoured.Action && ceilings[action] <= Brain.Threshold * Slack);
                if (hopeless || !IsAllowed(action)) continue;
                for (int row = First(rules), end = End(rules); row < end && !IsLate(); row++)
                {
                    Candidate candidate;
                    if (!Passes(action, row, out candidate) || candidate.Rank < rank) continue;
                    if (candidate.Rank > rank) count = 0;
                    rank = candidate.Rank;
                    shortlist[count++] = candidate;
                }
            }
            return count;
        }

        // Cuts the shortlist to its highest, which stay in declared order.
        int KeepTop(int count)
        {
            if (count <= top) return count;
            for (int round = 0; round < top; round++)
            {
                int best = -1;
                for (int i = 0; i < count; i++)
                {
                    if (!shortlist[i].Kept && (best < 0 || Beats(ref shortlist[i], ref shortlist[best]))) best = i;
                }
                shortlist[best].Kept = true;
            }
            int kept = 0;
            for (int i = 0; i < count; i++)
            {
                if (shortlist[i].Kept) shortlist[kept++] = shortlist[i];
            }
            return kept;
        }
    }
}
