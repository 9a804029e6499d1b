namespace Volition.Exported
{
    // Selecting among the candidates of the highest rank. The winner's action is -1 when there is none.
    internal sealed partial class Decision
    {
        // Ceilings are trusted only this far, which covers rounding in a combiner and in the system's exp.
        const double CeilingMargin = 1.0 - 1e-9;

        // Finds the best candidate. `first` has the highest ceiling, so that most others need no scoring.
        void FindBest(int first, ref Candidate best)
        {
            double[] bounds = ceilings;
            ActionInfo[] actions = brain.Actions;
            if (actions.Length == 0) return;
            if (favoured.Action >= 0) bounds[favoured.Action] *= FavouredBoost();
            ImproveBest(first, ref best);
            bounds[first] = -1.0;
            bool hasRanks = brain.HasRanks;
            double toBeat = best.Counted * CeilingMargin;
            for (int action = 0; action < actions.Length; action++)
            {
                if (bounds[action] < toBeat && (!hasRanks || actions[action].TopRank <= best.Rank)) continue;
                if (action == first || actions[action].TopRank < best.Rank) continue;
                ImproveBest(action, ref best);
                toBeat = best.Counted * CeilingMargin;
            }
        }

        // Replaces `best` with each candidate of the action that beats it.
        void ImproveBest(int action, ref Candidate best)
        {
            if (!IsAllowed(action)) return;
            ActionInfo info = brain.Actions[action];
            for (int row = FirstRow(info), end = EndRow(info); row < end && !IsPastDeadline(); row++)
            {
                Candidate candidate;
                if (!PassesThreshold(action, row, out candidate) || !Beats(ref candidate, ref best)) continue;
                best.Action = action;  // Field by field, since copying what was just written stalls the processor.
                best.Row = row;
                best.Rank = candidate.Rank;
                best.Score = candidate.Score;
                best.Counted = candidate.Counted;
            }
        }

        // Returns whether a wins over b. Ties go to the running candidate, then to the earlier.
        bool Beats(ref Candidate a, ref Candidate b)
        {
            if (a.Rank != b.Rank) return a.Rank > b.Rank;
            if (a.Counted != b.Counted) return a.Counted > b.Counted;
            if (running.Is(a.Action, a.Row)) return true;
            if (running.Is(b.Action, b.Row)) return false;
            return a.Action != b.Action ? a.Action < b.Action : a.Row < b.Row;
        }

        Candidate DrawCandidate()
        {
            int count = KeepTop(FillShortlist(withTargets: true));
            if (count == 0) return new Candidate { Action = -1 };
            double drawn = RandomDraws.Draw(state.Seed, state.Draws);
            if (select == Selector.Random) return shortlist[RandomDraws.UniformIndex(drawn, count)];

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

        // Lists the candidates of the highest rank, in declared order, and returns their count.
        int FillShortlist(bool withTargets)
        {
            int count = 0, rank = 0;
            for (int action = 0; action < brain.Actions.Length; action++)
            {
                ActionInfo info = brain.Actions[action];
                bool belowThreshold = action != favoured.Action && ceilings[action] <= brain.Threshold * CeilingMargin;
                if (info.List >= 0 && !withTargets) continue;
                if (belowThreshold || info.TopRank < rank || !IsAllowed(action)) continue;
                for (int row = FirstRow(info), end = EndRow(info); row < end && !IsPastDeadline(); row++)
                {
                    Candidate candidate;
                    if (!PassesThreshold(action, row, out candidate) || candidate.Rank < rank) continue;
                    if (candidate.Rank > rank) count = 0;
                    rank = candidate.Rank;
                    shortlist[count++] = candidate;
                }
            }
            return count;
        }

        // Cuts the shortlist to its highest, which stay in declared order, and returns their count.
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
