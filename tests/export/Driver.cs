// Carries out a script of calls on one export, and writes one line of JSON for each answer.
// Numbers arrive as their bits, so that they do not pass through the parser under test.
namespace Volition.Exported
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.IO;

    public sealed partial class Driver
    {
        static readonly Dictionary<long, object> objects = new Dictionary<long, object>();

        readonly Inputs inputs = new Inputs();
        readonly Dictionary<long, Mind> minds = new Dictionary<long, Mind>();
        object team;  // Not every export has the type.
        TextWriter output;
        Mind mind;

        public static void Run(string script, TextWriter output)
        {
            var driver = new Driver { output = output };
            Mind.Warn = message => output.Write(JsonText.Object(JsonText.Pair("warning", JsonText.Text(message))) + "\n");
            foreach (string line in File.ReadAllLines(script))
            {
                try
                {
                    driver.Do(ParsedJson.Parse(line));
                }
                catch (Exception error) when (error is ArgumentException || error is FormatException)
                {
                    driver.Say(JsonText.Object(JsonText.Pair("error", JsonText.Text(error.Message))));
                }
            }
        }

        partial void DoInWorld(ParsedJson call);

        void Say(string json) => output.Write(json + "\n");

        void Do(ParsedJson call)
        {
            double? now = Number(call["now"]);
            minds.TryGetValue(Whole(call["mind"]), out mind);
            switch (call["do"].Text)
            {
                case "new":
                    mind = minds[Whole(call["mind"])] = NewMind(call["brain"].Text, Whole(call["seed"]));
                    mind.Strict = call["strict"].Word == "true";
                    new Recorder(output).Attach(mind);
                    break;
                case "set": Set(inputs, call["fields"]); break;
                case "decide": mind.Decide(inputs, now, Asked(call)); break;
                case "finish": mind.Finish(now); break;
                case "fail": mind.Fail(now); break;
                case "forget":
                    if (!call["action"].IsNull) mind.Forget((ActionId)Whole(call["action"]));
                    else if (!call["tag"].IsNull) mind.Forget((TagId)Whole(call["tag"]));
                    else mind.Forget();
                    break;
                case "cooldown": Say(JsonText.Number(mind.CooldownLeft((ActionId)Whole(call["action"]), now.Value))); break;
                case "team":
                    var property = typeof(Mind).GetProperty("Team");
                    team = team ?? Activator.CreateInstance(property.PropertyType);
                    property.SetValue(mind, call["joins"].Word == "true" ? team : null);
                    break;
                case "force": mind.Force((ActionId)Whole(call["action"]), Id(call["target"]), now); break;
                case "param": mind.Params[(ParamId)Whole(call["param"])] = Number(call["value"]).Value; break;
                case "reset": mind.Params.Reset((ParamId)Whole(call["param"])); break;
                case "params":
                    var all = new List<ParamId>((ParamId[])Enum.GetValues(typeof(ParamId)));
                    Say(JsonText.Object(all.ConvertAll(each => JsonText.Pair(Brain.NameOf(each), JsonText.Number(mind.Params[each])))));
                    break;
                case "restore": mind.Restore(call["json"].Text); break;
                case "state": Say(mind.State()); break;
                case "score": Say(JsonText.Number(mind.Score((ActionId)Whole(call["action"]), inputs, (int)Whole(call["row"])) ?? double.NaN)); break;
                default: DoInWorld(call); break;
            }
        }

        // Only an export of several brains has a BrainId.
        static Mind NewMind(string brain, long seed)
        {
            if (brain == null) return (Mind)Activator.CreateInstance(typeof(Mind), seed);
            object id = Enum.Parse(typeof(Mind).GetProperty("BrainId").PropertyType, brain);
            return (Mind)Activator.CreateInstance(typeof(Mind), id, seed);
        }

        static Options Asked(ParsedJson call)
        {
            var options = new Options { Budget = Number(call["budget"]), IgnoreInertia = call["inertia"].Word == "false" };
            if (!call["among"].IsNull) options.Among = call["among"].Items.ConvertAll(each => (ActionId)Whole(each));
            if (!call["tags"].IsNull) options.AmongTags = call["tags"].Items.ConvertAll(each => (TagId)Whole(each));
            if (!call["select"].IsNull) options.Select = (Selector)Enum.Parse(typeof(Selector), call["select"].Text, true);
            if (!call["top"].IsNull) options.Top = (int)Whole(call["top"]);
            return options;
        }

        static void Set(object owner, ParsedJson fields)
        {
            foreach (KeyValuePair<string, ParsedJson> each in fields.Members)
            {
                var field = owner.GetType().GetField(each.Key);
                if (field == null) SetEnum(owner, each.Key, each.Value);
                else if (field.FieldType == typeof(TargetId)) field.SetValue(owner, Id(each.Value));
                else if (field.FieldType == typeof(Reading)) field.SetValue(owner, Read(each.Value));
                else
                {
                    object list = field.GetValue(owner);
                    field.FieldType.GetMethod("Clear").Invoke(list, null);
                    foreach (ParsedJson row in each.Value.Items)
                    {
                        object target = Activator.CreateInstance(field.FieldType.GetGenericArguments()[0]);
                        Set(target, row);
                        field.FieldType.GetMethod("Add").Invoke(list, new[] { target });
                    }
                }
            }
        }

        static void SetEnum(object owner, string name, ParsedJson member)
        {
            var property = owner.GetType().GetProperty(name);
            Type type = Nullable.GetUnderlyingType(property.PropertyType);
            property.SetValue(owner, member.IsNull ? null : Enum.Parse(type, member.Text));
        }

        static Reading Read(ParsedJson json)
        {
            if (json.IsNull) return Reading.Missing;
            if (json.Word != null) return json.Word == "true";
            if (json.Items == null) return Number(json).Value;
            return new Reading(Number(json.Items[0]).Value, Number(json.Items[1]).Value, Number(json.Items[2]).Value);
        }

        // {"object": 7} is a target that is known only as an object.
        static TargetId Id(ParsedJson json)
        {
            if (json.Members == null) return json.Word == null ? (TargetId)json.Text : Whole(json);
            long key = Whole(json["object"]);
            if (!objects.ContainsKey(key)) objects[key] = new object();
            return TargetId.Of(objects[key]);
        }

        static long Whole(ParsedJson json) => long.Parse(json.Word, global::System.Globalization.CultureInfo.InvariantCulture);

        static double? Number(ParsedJson json)
        {
            return json.IsNull ? (double?)null : BitConverter.Int64BitsToDouble(Convert.ToInt64(json.Text, 16));
        }
    }
}
