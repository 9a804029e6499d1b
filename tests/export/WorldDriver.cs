// The calls of a script that only a scenario's export has.
namespace Volition.Exported
{
    using global::System.Collections.Generic;
    using global::System.Linq;

    public sealed partial class Driver
    {
        Market market;
        Needs needs;

        partial void DoInWorld(JsonValue call)
        {
            double now = Number(call["now"]) ?? 0.0;
            string id = call["id"].Text, user = call["user"].Text;
            switch (call["do"].Text)
            {
                case "open":
                    market = new Market(Whole(call["seed"]));
                    needs = new Needs(Whole(call["seed"]));
                    break;
                case "advance": needs.Advance(Number(call["seconds"]).Value, mind.Params, Scenario.ActivityOf(mind.Action)?.Rates); break;
                case "reward": needs.Give(Scenario.ActivityOf(mind.Action).Gives); break;
                case "fill": market.Fill(inputs, needs, now, item => Number(call["metres"][item.Id]), mind.Params, user); break;
                case "reserve": Say(Json.Flag(market.Reserve(id, user, now))); break;
                case "release": market.Release(user, now); break;
                case "use":
                    Dictionary<NeedId, double> gives = market.Finish(user, now);
                    needs.Give(gives);
                    Say(ByNeed(gives.Keys, need => gives[need]));
                    break;
                case "add": Say(Json.Text(market.Add((ItemKind)Whole(call["kind"]), 1, 2).Id)); break;
                case "move": market.Move(id, 3, 4); break;
                case "remove": market.Remove(id); break;
                case "look":
                    var all = (NeedId[])global::System.Enum.GetValues(typeof(NeedId));
                    Say(Json.List(new[]
                    {
                        ByNeed(all, need => needs[need]),
                        Json.Number(needs.Happiness),
                        Json.List(all.Where(needs.IsCritical).Select(need => Json.Text(Scenario.NameOf(need)))),
                        Json.Text(needs.CauseOfDeath.HasValue ? Scenario.NameOf(needs.CauseOfDeath.Value) : null),
                        Json.List(market.Items.Select(item => Json.List(new[]
                        {
                            Json.Text(item.Id), Json.Number(item.X), Json.List(item.Users.Select(each => Json.Text((string)each))),
                        }))),
                    }));
                    break;
            }
        }

        static string ByNeed(IEnumerable<NeedId> needs, global::System.Func<NeedId, double> amount)
        {
            return Json.Object(needs.Select(need => Json.Pair(Scenario.NameOf(need), Json.Number(amount(need)))));
        }
    }
}
