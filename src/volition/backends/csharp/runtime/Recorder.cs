namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.IO;

    /// <summary>Writes each decision as a line of a Volition trace. A recorded decision allocates.</summary>
    public sealed class Recorder : IDisposable
    {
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
            Recorder other = mind.Recording?.Recorder;
            if (other != null && other != this && !other.IsClosed)
            {
                throw new InvalidOperationException("This mind already has a recorder. Detach that one first.");
            }
            attached++;
            mind.Recording = new MindRecording(this, name ?? "mind " + JsonText.Whole(attached));
        }

        public void Detach(Mind mind)
        {
            if (mind.Recording?.Recorder == this) mind.Recording = null;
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

        internal void Write(string line)
        {
            lock (writer)
            {
                if (IsClosed) return;
                writer.Write(line + "\n");
                writer.Flush();  // So that a crash loses nothing, and another program can follow the file.
            }
        }
    }

    // One mind's tie to a recorder, with its calls of Finish, Fail and Forget since its last decision.
    internal sealed class MindRecording
    {
        public readonly Recorder Recorder;

        readonly string mindName;
        readonly List<Call> calls = new List<Call>();

        public MindRecording(Recorder recorder, string mindName)
        {
            Recorder = recorder;
            this.mindName = mindName;
        }

        public void NoteEnd(RunEnding ending, double now)
        {
            Note(new Call { Method = ending == RunEnding.Failed ? "fail" : "finish", Now = now });
        }

        // The name is an action's or a tag's, or null for all.
        public void NoteForget(string name) => Note(new Call { Method = "forget", Name = name });

        // Writes one decision. `situation` is what TraceSituation gave before the choice was made.
        public void Write(BrainDefinition brain, double now, Choice choice, string situation)
        {
            var additions = new List<string>();
            if (brain.Tracked != null) additions.Add(JsonText.Pair("tracked", brain.Tracked.Json));
            if (calls.Exists(call => call.IsForget || brain.Memory != null))
            {
                additions.Add(JsonText.Pair("calls", JsonText.List(calls.ConvertAll(call => call.ToJson()))));
            }
            calls.Clear();

            // Version 2 adds names, memory, teams and calls. A line that needs none of those is version 1.
            int version = additions.Count > 0 || brain.HasNamedInputs ? 2 : 1;
            var pairs = new List<string>
            {
                JsonText.Pair("volition", JsonText.Whole(version)),
                JsonText.Pair("mind", JsonText.Text(mindName)),
                JsonText.Pair("now", JsonText.Number(now)),
                JsonText.Pair("choice", ChoiceJson(choice)),
                situation,
            };
            pairs.AddRange(additions);
            Recorder.Write(JsonText.Object(pairs));
        }

        // A repeat replaces a call, so the list stays short however long the mind makes no decision.
        void Note(Call call)
        {
            calls.RemoveAll(each => each.Method == call.Method && each.Name == call.Name);
            calls.Add(call);
        }

        static string ChoiceJson(Choice choice)
        {
            return JsonText.Object(
                JsonText.Pair("action", JsonText.Text(Brain.NameOf(choice.Action))),
                JsonText.Pair("target", choice.Target.ToJson()),
                JsonText.Pair("score", JsonText.Number(choice.Score)),
                JsonText.Pair("changed", JsonText.Flag(choice.Changed)),
                JsonText.Pair("timed_out", JsonText.Flag(choice.TimedOut)),
                JsonText.Pair("row", JsonText.Row(choice.Row)));
        }

        struct Call
        {
            public string Method, Name;
            public double Now;

            public bool IsForget => Method == "forget";

            public string ToJson()
            {
                return JsonText.Object(
                    JsonText.Pair("call", JsonText.Text(Method)),
                    IsForget ? JsonText.Pair("name", JsonText.Text(Name)) : JsonText.Pair("now", JsonText.Number(Now)));
            }
        }
    }
}
