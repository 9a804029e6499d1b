// The calls of a script that only a scenario's export has.
namespace Volition.Exported
{
    using global::System.Collections.Generic;
    using global::System.Linq;

    public sealed partial class Driver
    {
        Market market;
        Needs needs;

        partial void DoInWorld(ParsedJson call)
        {
            double now = Number(call["now"]) ?? 0.0;
            string id = call["id"].Text, user = call["user"].Text;
            switch (call["do"].Text)
            {
                case "open":
                    market = new Market(Whole(call["seed"]));
                    needs = new Needs(Whole(call["seed"]));
                    break;
                case "advance":
                    var rates = id == null ? Scenario.ActivityOf(mind.Action)?.Rates : market[id].Item.Rates;
                    needs.Advance(Number(call["seconds"]).Value, mind.Params, rates, now, inputs);
                    break;
                case "reward": needs.Give(Scenario.ActivityOf(mind.Action).Gives); break;
                case "fill": market.Fill(inputs, needs, now, item => Number(call["metres"][item.Id]), mind.Params, user, 2.5); break;
                case "reserve": Say(JsonText.Flag(market.Reserve(id, user, now))); break;
                case "release": market.Release(user, now, call["used"].Word == "true"); break;
                case "use":
                    Dictionary<NeedId, double> gives = market.Finish(user, now);
                    needs.Give(gives);
                    Say(ByNeed(gives.Keys, need => gives[need]));
                    break;
                case "add": Say(JsonText.Text(market.Add((ItemKind)Whole(call["kind"]), 1, 2).Id)); break;
                case "move": market.Move(id, 3, 4); break;
                case "remove": market.Remove(id); break;
                case "reload":
                    string savedMarket = market.State(), savedNeeds = needs.State();
                    market = new Market(99);
                    needs = new Needs(99);
                    market.Restore(savedMarket);
                    needs.Restore(savedNeeds);
                    break;
                case "restore_market": market.Restore(call["json"].Text); break;
                case "restore_needs": needs.Restore(call["json"].Text); break;
                case "world_state": Say(JsonText.List(new[] { market.State(), needs.State() })); break;
                case "look":
                    var all = (NeedId[])global::System.Enum.GetValues(typeof(NeedId));
                    Say(JsonText.List(new[]
                    {
                        ByNeed(all, need => needs[need]),
                        JsonText.Number(needs.Happiness),
                        JsonText.List(all.Where(needs.IsCritical).Select(need => JsonText.Text(Scenario.NameOf(need)))),
                        JsonText.Text(needs.CauseOfDeath.HasValue ? Scenario.NameOf(needs.CauseOfDeath.Value) : null),
                        JsonText.List(market.Items.Select(item => JsonText.List(new[]
                        {
                            JsonText.Text(item.Id), JsonText.Number(item.X), JsonText.Number(item.Stock ?? -1),
                            JsonText.List(item.Users.Select(each => JsonText.Text((string)each))),
                        }))),
                    }));
                    break;
            }
        }

        static string ByNeed(IEnumerable<NeedId> needs, global::System.Func<NeedId, double> amount)
        {
            return JsonText.Object(needs.Select(need => JsonText.Pair(Scenario.NameOf(need), JsonText.Number(amount(need)))));
        }
    }
}
