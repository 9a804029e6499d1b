namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Concurrent;
    using global::System.Collections.Generic;

    /// <summary>
    /// Minds that count each other's running actions. Join with mind.Team. Use them on one thread at a time.
    /// </summary>
    public sealed class Team
    {
        readonly int[] counts = new int[Brain.GroupCount];
        readonly ConcurrentQueue<TeamSeat> dropped = new ConcurrentQueue<TeamSeat>();  // Filled by finalizers.
        Dictionary<CountKey, int> targetCounts = new Dictionary<CountKey, int>();
        int seats, mostEntries, capacity;

        /// <summary>How many minds it has.</summary>
        public int Count
        {
            get
            {
                RemoveDropped();
                return seats;
            }
        }

        /// <summary>How many of its minds are running this action, on this target if one is given.</summary>
        public int Running(ActionId action, TargetId target = default(TargetId))
        {
            if (Brain.NameOf(action) == null) throw new ArgumentException("ActionId.None is no action to count.");
            RemoveDropped();
            return CountOf((int)action, target);
        }

        /// <summary>How many of its minds are running an action with this tag, on this target if one is given.</summary>
        public int Running(TagId tag, TargetId target = default(TargetId))
        {
            RemoveDropped();
            return CountOf(Brain.GroupOf(tag), target);
        }

        internal int CountOf(int group, TargetId target)
        {
            if (target.IsNone) return counts[group];
            int count;
            targetCounts.TryGetValue(new CountKey(group, target), out count);
            return count;
        }

        internal void Change(int[] groups, TargetId target, int by)
        {
            foreach (int group in groups)
            {
                counts[group] += by;
                if (target.IsNone) continue;
                int count = CountOf(group, target) + by;
                if (count == 0) targetCounts.Remove(new CountKey(group, target));
                else targetCounts[new CountKey(group, target)] = count;
            }
        }

        // Makes room for all that the seat can add, so that no decision has to.
        internal void Add(TeamSeat seat)
        {
            RemoveDropped();
            seats++;
            mostEntries += seat.MostGroups;
            if (mostEntries <= capacity) return;
            capacity = 2 * mostEntries;
            var larger = new Dictionary<CountKey, int>(capacity);
            foreach (KeyValuePair<CountKey, int> each in targetCounts) larger.Add(each.Key, each.Value);
            targetCounts = larger;
        }

        internal void Remove(TeamSeat seat)
        {
            seat.Run(TeamSeat.NoGroups, default(TargetId));
            seats--;
            mostEntries -= seat.MostGroups;
        }

        // Any thread may call this.
        internal void RemoveLater(TeamSeat seat) => dropped.Enqueue(seat);

        internal void RemoveDropped()
        {
            TeamSeat seat;
            while (dropped.TryDequeue(out seat)) Remove(seat);
        }

        struct CountKey : IEquatable<CountKey>
        {
            readonly int group;
            readonly TargetId target;

            public CountKey(int group, TargetId target)
            {
                this.group = group;
                this.target = target;
            }

            public bool Equals(CountKey other) => group == other.group && target == other.target;

            public override int GetHashCode() => unchecked(target.GetHashCode() * 397 + group);
        }
    }

    // One mind's place in a team, and what it is counted as running there.
    internal sealed class TeamSeat
    {
        public static readonly int[] NoGroups = new int[0];

        public readonly Team Team;
        public readonly int MostGroups;  // That one action of the mind's brain is in.

        int[] groups = NoGroups;
        TargetId target;

        public TeamSeat(Team team, BrainDefinition brain)
        {
            Team = team;
            foreach (ActionInfo action in brain.Actions) MostGroups = Math.Max(MostGroups, action.Groups.Length);
        }

        public void Run(int[] newGroups, TargetId newTarget)
        {
            if (newGroups == groups && newTarget == target) return;
            Team.Change(groups, target, -1);
            groups = newGroups;
            target = newTarget;
            Team.Change(groups, target, 1);
        }

        // Returns how many other minds are running an action of the group, on this target unless it is none.
        public int Others(int group, TargetId on)
        {
            int count = Team.CountOf(group, on);
            bool isOwn = count > 0 && (on.IsNone || on == target) && Array.IndexOf(groups, group) >= 0;
            return isOwn ? count - 1 : count;
        }
    }

    // Only its mind refers to this, so a mind that is collected leaves its team.
    internal sealed class TeamMembership
    {
        public readonly TeamSeat Seat;

        public TeamMembership(TeamSeat seat)
        {
            Seat = seat;
            seat.Team.Add(seat);
        }

        ~TeamMembership()
        {
            Seat.Team.RemoveLater(Seat);
        }

        public void End()
        {
            Seat.Team.Remove(Seat);
            GC.SuppressFinalize(this);
        }
    }

    internal sealed partial class MindState
    {
        public TeamSeat Seat;  // Null without a team. It is not saved.

        partial void CountOthers(GroupId group, TargetId target, ref int count)
        {
            if (Seat != null) count = Seat.Others((int)group, target);
        }
    }

    public sealed partial class Mind
    {
        TeamMembership membership;

        /// <summary>The team that it is in. Assign null to leave, as when its character dies.</summary>
        public Team Team
        {
            get { return membership?.Seat.Team; }
            set
            {
                if (value == Team) return;
                membership?.End();
                membership = value == null ? null : new TeamMembership(new TeamSeat(value, Memory.Brain));
                TellTeam();
            }
        }

        partial void RefreshTeam()
        {
            membership?.Seat.Team.RemoveDropped();
        }

        partial void TellTeam()
        {
            Memory.Seat = membership?.Seat;
            if (membership == null) return;
            int action = Memory.Running.Action;
            Memory.Seat.Run(action < 0 ? TeamSeat.NoGroups : Memory.Brain.Actions[action].Groups, Memory.Running.Target);
        }
    }
}
