namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.IO;

    /// <summary>Writes each decision as a line of a Volition trace. A recorded decision allocates.</summary>
    public sealed class Recorder : IDisposable
    {
        const int Version = 1;

        static readonly string[] selectors = { "best", "weighted", "random" };

        readonly TextWriter writer;
        readonly bool owned;
        int attached;

        /// <summary>Records to a new file.</summary>
        public Recorder(string path) : this(new StreamWriter(path))
        {
            owned = true;
        }

        /// <summary>Records to a writer, which stays open. Recorders of several brains may share one.</summary>
        public Recorder(TextWriter writer)
        {
            if (writer == null) throw new ArgumentNullException(nameof(writer));
            this.writer = writer;
        }

        public bool IsClosed { get; private set; }

        /// <summary>Records this mind from now on. The name tells its lines from those of other minds.</summary>
        public void Attach(Mind mind, string name = null)
        {
            if (IsClosed) throw new ObjectDisposedException(nameof(Recorder));
            if (mind.Recorder != null && mind.Recorder != this && !mind.Recorder.IsClosed)
            {
                throw new InvalidOperationException("This mind already has a recorder. Detach that one first.");
            }
            attached++;
            mind.RecordedAs = name ?? "mind " + JsonText.Whole(attached);
            mind.Recorder = this;
        }

        public void Detach(Mind mind)
        {
            if (mind.Recorder == this) mind.Recorder = null;
        }

        /// <summary>Stops recording, and closes the file if the recorder opened it.</summary>
        public void Dispose()
        {
            lock (writer)
            {
                IsClosed = true;
                if (owned) writer.Dispose();
            }
        }

        internal void Write(string name, double now, Choice choice, string situation)
        {
            string line = JsonText.Object(
                JsonText.Pair("volition", JsonText.Whole(Version)),
                JsonText.Pair("mind", JsonText.Text(name)),
                JsonText.Pair("now", JsonText.Number(now)),
                JsonText.Pair("choice", JsonText.Object(
                    JsonText.Pair("action", JsonText.Text(Brain.NameOf(choice.Action))),
                    JsonText.Pair("target", choice.Target.ToJson()),
                    JsonText.Pair("score", JsonText.Number(choice.Score)),
                    JsonText.Pair("changed", JsonText.Flag(choice.Changed)),
                    JsonText.Pair("timed_out", JsonText.Flag(choice.TimedOut)),
                    JsonText.Pair("row", JsonText.Row(choice.Row)))),
                situation);
            lock (writer)
            {
                if (IsClosed) return;
                writer.Write(line + "\n");
                writer.Flush();  // So that a crash loses nothing, and another program can follow the file.
            }
        }

        // Returns the JSON members for all that a decision reads, with the state as it is before the choice.
        internal static string SituationJson(MindState state, Inputs inputs, Options options)
        {
            BrainDefinition brain = state.Brain;
            var lists = new List<string>();
            foreach (ListInfo list in brain.Lists)
            {
                lists.Add(JsonText.Pair(list.Name, TargetsJson(inputs.lists[list.Index], list.Columns)));
            }
            var supplied = new List<string>();
            foreach (ParamInfo param in brain.Params)
            {
                double value = InputChecks.SuppliedParam(inputs, param);
                if (!double.IsNaN(value)) supplied.Add(JsonText.Pair(param.Name, JsonText.Number(value)));
            }
            int running = Decision.Locate(brain, inputs, ref state.Running).Row;
            int lingering = Decision.Locate(brain, inputs, ref state.Lingering).Row;
            return string.Join(
                ",",
                JsonText.Pair("inputs", ReadingsJson(brain.Columns, inputs.read)),
                JsonText.Pair("targets", JsonText.Object(lists)),
                JsonText.Pair("params", JsonText.Object(supplied)),
                JsonText.Pair("readers", "[]"),
                JsonText.Pair("options", OptionsJson(options)),
                JsonText.Pair("state", SavedState.Write(state, running, lingering)));
        }

        static string TargetsJson(TargetList list, ColumnInfo[] columns)
        {
            var rows = new List<string>();
            for (int row = 0; row < list.Count; row++)
            {
                string readings = ReadingsJson(columns, column => list.Read(row, column));
                rows.Add(JsonText.Object(JsonText.Pair("id", list.IdAt(row).ToJson()), JsonText.Pair("inputs", readings)));
            }
            return JsonText.List(rows);
        }

        static string ReadingsJson(ColumnInfo[] columns, Func<int, Reading> read)
        {
            var pairs = new List<string>();
            foreach (ColumnInfo column in columns)
            {
                Reading reading = read(column.Index);
                string json = JsonText.Number(reading.Value);
                if (reading.HasRange)
                {
                    string range = JsonText.List(new[] { JsonText.Number(reading.Low), JsonText.Number(reading.High) });
                    json = JsonText.Object(JsonText.Pair("value", json), JsonText.Pair("range", range));
                }
                pairs.Add(JsonText.Pair(column.Name, json));
            }
            return JsonText.Object(pairs);
        }

        static string OptionsJson(Options options)
        {
            string among = "null";
            if (options.Among != null)
            {
                var names = new List<ActionId>(new HashSet<ActionId>(options.Among)).ConvertAll(each => Brain.NameOf(each));
                names.Sort(StringComparer.Ordinal);
                among = JsonText.List(names.ConvertAll(JsonText.Text));
            }
            return JsonText.Object(
                JsonText.Pair("among", among),
                JsonText.Pair("inertia", JsonText.Flag(!options.IgnoreInertia)),
                JsonText.Pair("select", JsonText.Text(options.Select.HasValue ? selectors[(int)options.Select.Value] : null)),
                JsonText.Pair("top", JsonText.Row(options.Top ?? -1)));
        }
    }
}
