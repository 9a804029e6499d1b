namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;
    using Entry = global::System.Collections.Generic.KeyValuePair<string, double>;

    // The "memory" of a saved mind.
    internal static partial class SavedState
    {
        // A target that is known only as an object is left out.
        static string WriteMemory(MemoryCells memory)
        {
            var targets = new List<string>();
            for (int i = 0; i < memory.TargetCount; i++)
            {
                TargetId id = memory.Targets[i].Id;
                if (id.IsNone || id.Object != null) continue;
                string cells = WriteCells(memory.Targets[i].Cells, memory.Layout.OfTarget);
                targets.Add(JsonText.Object(JsonText.Pair("id", id.ToJson()), JsonText.Pair("cells", cells)));
            }
            return JsonText.Object(
                JsonText.Pair("cells", WriteCells(memory.Own, memory.Layout.Own)),
                JsonText.Pair("targets", JsonText.List(targets)));
        }

        public static string WriteCells(double[] cells, CellInfo[] infos)
        {
            var pairs = new List<string>();
            for (int i = 0; i < cells.Length; i++)
            {
                if (cells[i] != infos[i].Initial) pairs.Add(FinitePair(infos[i].Key, cells[i]));
            }
            return JsonText.Object(pairs);
        }

        // Keeps the cells that the brain has. `memory` is null when it has none.
        static void ReadMemory(ParsedJson saved, MemoryCells memory)
        {
            foreach (Entry each in fields.Numbers(saved, "cells"))
            {
                int cell = memory == null ? -1 : CellNamed(memory.Layout.Own, each.Key);
                if (cell >= 0) memory.Own[cell] = each.Value;
            }
            if (saved["targets"].IsNull) return;
            if (saved["targets"].Items == null) throw fields.Damaged("targets", "a list");
            foreach (ParsedJson target in saved["targets"].Items)
            {
                if (target.Members == null || target["id"].IsNull)
                {
                    throw fields.Damaged("targets", "a list of objects with ids");
                }
                foreach (Entry each in fields.Numbers(target, "cells"))
                {
                    int cell = memory == null ? -1 : CellNamed(memory.Layout.OfTarget, each.Key);
                    if (cell >= 0) memory.Write(TargetId.FromJson(target["id"]), cell, each.Value);
                }
            }
        }

        static int CellNamed(CellInfo[] infos, string key) => Array.FindIndex(infos, each => each.Key == key);
    }
}
