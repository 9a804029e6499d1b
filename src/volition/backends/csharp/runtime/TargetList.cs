namespace Volition.Exported
{
    using global::System;

    /// <summary>A target as a mind reads it.</summary>
    public interface IRow
    {
        TargetId Key();
        bool IsComplete();
        Reading Read(int column);
    }

    /// <summary>A list of targets of any kind.</summary>
    public abstract class TargetList
    {
        internal TargetList() { }

        public int Count { get; internal set; }

        internal abstract void AddBlank();

        internal abstract TargetId IdAt(int row);

        internal abstract bool IsComplete(int row);

        internal abstract Reading Read(int row, int column);

        // A target is sought where it last was, which tells it from another with the same id.
        internal int Find(TargetId id, int lastRow)
        {
            if (lastRow >= 0 && lastRow < Count && IdAt(lastRow) == id) return lastRow;
            for (int row = 0; row < Count; row++)
            {
                if (IdAt(row) == id) return row;
            }
            return -1;
        }
    }

    /// <summary>
    /// Clear it and fill it before a decision. It allocates only to grow past its largest size so far.
    /// </summary>
    public sealed class TargetList<T> : TargetList where T : struct, IRow
    {
        readonly Decision decision;
        readonly int actions;
        T[] targets = new T[0];

        internal TargetList(Decision decision, int actions)
        {
            this.decision = decision;
            this.actions = actions;
        }

        public ref T this[int row]
        {
            get
            {
                if (row < 0 || row >= Count) throw new ArgumentOutOfRangeException(nameof(row));
                return ref targets[row];
            }
        }

        public void Add(T target)
        {
            if (Count == targets.Length)
            {
                int more = Math.Max(Count, 4);
                Array.Resize(ref targets, Count + more);
                decision.GrowShortlist(more * actions);
            }
            targets[Count++] = target;
        }

        public void Clear()
        {
            Array.Clear(targets, 0, Count);
            Count = 0;
        }

        internal override void AddBlank() => Add(default(T));

        internal override TargetId IdAt(int row) => targets[row].Key();

        internal override bool IsComplete(int row) => targets[row].IsComplete();

        internal override Reading Read(int row, int column) => targets[row].Read(column);
    }
}
