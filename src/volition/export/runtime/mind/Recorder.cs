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
            mind.RecordedAs = name ?? "mind " + Json.Whole(attached);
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

        internal void Write(string name, double now, Choice choice, string grounds)
        {
            string line = Json.Object(
                Json.Pair("volition", Json.Whole(Version)),
                Json.Pair("mind", Json.Text(name)),
                Json.Pair("now", Json.Number(now)),
                Json.Pair("choice", Json.Object(
                    Json.Pair("action", Json.Text(Brain.NameOf(choice.Action))),
                    Json.Pair("target", choice.Target.ToJson()),
                    Json.Pair("score", Json.Number(choice.Score)),
                    Json.Pair("changed", Json.Flag(choice.Changed)),
                    Json.Pair("timed_out", Json.Flag(choice.TimedOut)),
                    Json.Pair("row", Json.Row(choice.Row)))),
                grounds);
            lock (writer)
            {
                if (IsClosed) return;
                writer.Write(line + "\n");
                writer.Flush();  // So that a crash loses nothing, and another program can follow the file.
            }
        }

        // All that a decision rests on, with the state as it is before the choice.
        internal static string Grounds(State state, Inputs inputs, Options options)
        {
            var lists = new List<string>();
            for (int i = 0; i < Brain.Lists.Length; i++)
            {
                lists.Add(Json.Pair(Brain.Lists[i].Name, Targets(inputs.lists[i], Brain.Lists[i].Columns)));
            }
            var supplied = new List<string>();
            for (int param = 0; param < Brain.Params.Length; param++)
            {
                double value = Senses.Supplied(inputs, param);
                if (!double.IsNaN(value)) supplied.Add(Json.Pair(Brain.Params[param].Name, Json.Number(value)));
            }
            int running = Decision.Locate(inputs, ref state.Running).Row;
            int lingering = Decision.Locate(inputs, ref state.Lingering).Row;
            return string.Join(
                ",",
                Json.Pair("inputs", Readings(Brain.Columns, inputs.read)),
                Json.Pair("targets", Json.Object(lists)),
                Json.Pair("params", Json.Object(supplied)),
                Json.Pair("readers", "[]"),
                Json.Pair("options", Asked(options)),
                Json.Pair("state", Saving.Write(state, running, lingering)));
        }

        static string Targets(TargetList list, string[] columns)
        {
            var rows = new List<string>();
            for (int row = 0; row < list.Count; row++)
            {
                string readings = Readings(columns, column => list.Read(row, column));
                rows.Add(Json.Object(Json.Pair("id", list.IdAt(row).ToJson()), Json.Pair("inputs", readings)));
            }
            return Json.List(rows);
        }

        static string Readings(string[] columns, Func<int, Reading> read)
        {
            var pairs = new List<string>();
            for (int column = 0; column < columns.Length; column++)
            {
                Reading reading = read(column);
                string json = Json.Number(reading.Value);
                if (reading.HasRange)
                {
                    string range = Json.List(new[] { Json.Number(reading.Low), Json.Number(reading.High) });
                    json = Json.Object(Json.Pair("value", json), Json.Pair("range", range));
                }
                pairs.Add(Json.Pair(columns[column], json));
            }
            return Json.Object(pairs);
        }

        static string Asked(Options options)
        {
            string among = "null";
            if (options.Among != null)
            {
                var names = new List<ActionId>(new HashSet<ActionId>(options.Among)).ConvertAll(each => Brain.NameOf(each));
                names.Sort(StringComparer.Ordinal);
                among = Json.List(names.ConvertAll(Json.Text));
            }
            return Json.Object(
                Json.Pair("among", among),
                Json.Pair("inertia", Json.Flag(!options.IgnoreInertia)),
                Json.Pair("select", Json.Text(options.Select.HasValue ? selectors[(int)options.Select.Value] : null)),
                Json.Pair("top", Json.Row(options.Top ?? -1)));
        }
    }
}
