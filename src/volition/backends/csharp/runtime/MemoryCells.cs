namespace Volition.Exported
{
    using global::System;
    using global::System.Runtime.InteropServices;

    // One number that a mind remembers: of its own, or once for each target.
    internal sealed class CellInfo
    {
        public readonly string Key;  // Its name in saved state.
        public readonly int Action;  // The action that it is forgotten with, or -1.
        public readonly double Initial;
        public readonly bool IsTime;

        public CellInfo(string key, int action, double initial, bool isTime)
        {
            Key = key;
            Action = action;
            Initial = initial;
            IsTime = isTime;
        }
    }

    // The cells that a brain's minds have.
    internal sealed class MemoryLayout
    {
        public readonly CellInfo[] Own, OfTarget;
        public readonly double[] InitialOwn, InitialOfTarget;
        public readonly int MostTargets;

        public MemoryLayout(CellInfo[] own, CellInfo[] ofTarget, int mostTargets)
        {
            Own = own;
            OfTarget = ofTarget;
            InitialOwn = Array.ConvertAll(own, each => each.Initial);
            InitialOfTarget = Array.ConvertAll(ofTarget, each => each.Initial);
            MostTargets = ofTarget.Length == 0 ? 0 : mostTargets;
        }
    }

    // What one mind remembers of its past runs. All its room is taken at the start, so a write allocates nothing.
    internal sealed class MemoryCells
    {
        public readonly MemoryLayout Layout;
        public readonly double[] Own;
        public readonly TargetMemory[] Targets;  // The first TargetCount, from the least recently written.
        public int TargetCount;

        public MemoryCells(MemoryLayout layout)
        {
            Layout = layout;
            Own = (double[])layout.InitialOwn.Clone();
            Targets = new TargetMemory[layout.MostTargets];
            for (int i = 0; i < Targets.Length; i++) Targets[i] = new TargetMemory(layout.OfTarget.Length);
        }

        // Returns a target's cells, which are only to be read.
        public double[] Of(TargetId target)
        {
            int index = IndexOf(target);
            return index < 0 ? Layout.InitialOfTarget : Targets[index].Cells;
        }

        // Sets a cell of a target, which becomes the most recent. A new one may push the least recent out.
        public void Write(TargetId target, int cell, double value)
        {
            if (target.IsNone) return;
            int index = IndexOf(target);
            if (index < 0)
            {
                index = TargetCount < Targets.Length ? TargetCount++ : 0;
                Targets[index].Become(target, Layout.InitialOfTarget);
            }
            Targets[index].Cells[cell] = value;
            MoveToEnd(index);
        }

        // Moves every game time, as the time has gone back from `before` to `now`.
        public void MoveTimes(double before, double now)
        {
            MoveTimes(Own, Layout.Own, before, now);
            for (int i = 0; i < TargetCount; i++) MoveTimes(Targets[i].Cells, Layout.OfTarget, before, now);
        }

        public void ForgetAll()
        {
            Layout.InitialOwn.CopyTo(Own, 0);
            TargetCount = 0;
        }

        // Clears an action's cells, and drops the targets that have no others.
        public void Forget(int action)
        {
            Forget(Own, Layout.Own, action);
            for (int i = TargetCount - 1; i >= 0; i--)
            {
                if (Forget(Targets[i].Cells, Layout.OfTarget, action)) continue;
                MoveToEnd(i);
                TargetCount--;
            }
        }

        int IndexOf(TargetId target)
        {
            int hash = target.GetHashCode();
            for (int i = TargetCount - 1; i >= 0; i--)
            {
                if (Targets[i].Hash == hash && Targets[i].Id == target) return i;
            }
            return -1;
        }

        void MoveToEnd(int index)
        {
            TargetMemory moved = Targets[index];
            Array.Copy(Targets, index + 1, Targets, index, TargetCount - 1 - index);
            Targets[TargetCount - 1] = moved;
        }

        static void MoveTimes(double[] cells, CellInfo[] infos, double before, double now)
        {
            for (int i = 0; i < cells.Length; i++)
            {
                if (infos[i].IsTime) cells[i] = now + (cells[i] - before);
            }
        }

        // Returns whether any cell is still written.
        static bool Forget(double[] cells, CellInfo[] infos, int action)
        {
            bool anyLeft = false;
            for (int i = 0; i < cells.Length; i++)
            {
                if (infos[i].Action == action) cells[i] = infos[i].Initial;
                anyLeft |= cells[i] != infos[i].Initial;
            }
            return anyLeft;
        }
    }

    // The cells of one target. It does not keep a target alive that is known as an object.
    internal sealed class TargetMemory
    {
        public readonly double[] Cells;
        public int Hash;

        TargetId id;  // None for an object.
        GCHandle weakHandle;  // Unlike a WeakReference, it can be made without allocating.

        public TargetMemory(int cells)
        {
            Cells = new double[cells];
            GC.SuppressFinalize(this);  // Until it has a handle to free.
        }

        ~TargetMemory()
        {
            if (weakHandle.IsAllocated) weakHandle.Free();
        }

        // None once its object has been collected.
        public TargetId Id
        {
            get
            {
                TargetId found = id.IsNone ? TargetId.Of(weakHandle.Target) : id;
                GC.KeepAlive(this);
                return found;
            }
        }

        public void Become(TargetId target, double[] cells)
        {
            cells.CopyTo(Cells, 0);
            Hash = target.GetHashCode();
            id = target.Object == null ? target : default(TargetId);
            if (target.Object == null) return;
            if (weakHandle.IsAllocated) weakHandle.Target = target.Object;
            else
            {
                weakHandle = GCHandle.Alloc(target.Object, GCHandleType.Weak);
                GC.ReRegisterForFinalize(this);
            }
        }
    }
}
