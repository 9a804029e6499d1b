"""Write the sample MonoBehaviour, which shows this brain's own inputs and actions in use."""

from __future__ import annotations

from volition.backends.csharp.literals import literal, summary
from volition.backends.csharp.shared_names import InputField, SharedNames
from volition.backends.csharp.source_file import SourceFile
from volition.model.inputs import BOOL


def sample_source(names: SharedNames, name: str, *, is_scenario: bool) -> str:
    """Return the sample's text, inside an `#if` for Unity, as other engines compile every file they find."""
    source = SourceFile("UnityEngine")
    comment = "Put this on a character, press Play, and watch the console. Then make it your own."
    with source.member(summary(comment), f"public sealed class {name} : MonoBehaviour"):
        if names.brain_ids:
            source.line(f"public BrainId brain = BrainId.{next(iter(names.brain_ids.values()))};")
            source.gap()
        source.line('[Tooltip("Give each character its own.")]', "public int seed = 0;")
        source.gap()
        source.line("readonly Inputs inputs = new Inputs();", "Mind mind;")
        if is_scenario:
            source.line("Needs needs;", "PlacedItem item;", "double busyUntil;")
        _write_statics(source, has_team=names.has_team, is_scenario=is_scenario)
        with source.member("void Awake()"):
            source.line("Mind.Warn = message => Debug.LogWarning(message);")
            source.line("mind = new Mind(brain, seed);" if names.brain_ids else "mind = new Mind(seed);")
            if is_scenario:
                source.line("needs = new Needs(seed);")
        if names.has_team:
            with source.member("void OnEnable()"):
                source.line("mind.Team = team;")
        if names.has_team or is_scenario:
            with source.member("void OnDisable()"):
                source.line(*["mind.Team = null;"] if names.has_team else [])
                source.line(*["market.Release(this, Now);"] if is_scenario else [])
        if is_scenario:
            _write_scenario_update(source)
        else:
            _write_brain_update(source, names)
        with source.member("void Begin(Choice choice)"):
            source.line('Debug.Log(name + " chose " + choice);')
            cases = {names.action(each): "break;" for each in names.actions}
            source.line("// Start the action here: an animation, or a path to choice.Target.")
            source.switch("choice.Action", cases, "break;")
        if is_scenario:
            _write_saving(source, name)
    return f"#if UNITY_5_3_OR_NEWER\n{source}#endif\n"


def _write_statics(source: SourceFile, *, has_team: bool, is_scenario: bool) -> None:
    """Write what all characters share, and the method that makes it anew each time that Play is pressed."""
    statics = []
    if has_team:
        statics.append(("Team", "team", "new Team()"))
    if is_scenario:
        statics += [("Market", "market", "new Market()"), ("double", "timeOffset", "0")]
    if not statics:
        return
    source.gap()
    source.line(*(f"static {kind} {name};" for kind, name, _ in statics))
    if is_scenario:
        source.gap()
        source.line("// The game time, which goes on from that of a loaded game.")
        source.line("static double Now => Time.time + timeOffset;")
    with source.member(
        "// With domain reload off, Unity keeps static fields from one Play session to the next.",
        "[RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]",
        "static void ResetStatics()",
    ):
        source.line(*(f"{name} = {value};" for _, name, value in statics))


def _assignment(names: SharedNames, field: InputField) -> str:
    """Return the assignment of some value that an input may have."""
    declared = field.declarations[0]
    if enum := names.enum_of(field):
        return f"{field.identifier} = {enum.type}.{next(iter(enum.members.values()))}"
    if declared.type == BOOL:
        return f"{field.identifier} = true"
    return f"{field.identifier} = {literal(declared.low / 2 + declared.high / 2)}"


def _write_brain_update(source: SourceFile, names: SharedNames) -> None:
    with source.member("void Update()"):
        source.line("// Put your game's values in place of these.")
        source.line(*(f"inputs.{_assignment(names, each)};" for each in names.columns if each.declarations))
        for targets in names.lists.values():
            values = ", ".join(["Id = 1", *(_assignment(names, each) for each in targets.columns)])
            source.line(f"inputs.{targets.field}.Clear();")
            source.line(f"inputs.{targets.field}.Add(new {targets.type} {{ {values} }});")
        source.gap()
        source.line("Choice choice = mind.Decide(inputs, Time.time);", "if (choice.Changed) Begin(choice);")


def _write_scenario_update(source: SourceFile) -> None:
    with source.member("void Update()"):
        source.line(
            "double now = Now;",
            "Activity activity = Scenario.ActivityOf(mind.Action);",
            "var rates = activity != null ? activity.Rates : item?.Item.Rates;",
            "needs.Advance(Time.deltaTime, mind.Params, rates, now, inputs);",
            "if (now < busyUntil && !(item != null && item.Item.HasFilled(needs))) return;",
        )
        source.gap()
        source.line(
            "needs.Give(activity != null ? activity.Gives : market.Finish(this, now));",
            "mind.Finish(now);",
            "// Set any inputs that are not needs first, and pass your path finder as the distance.",
            "market.Fill(inputs, needs, now, character: mind.Params);",
            "Choice choice = mind.Decide(inputs, now);",
            "item = choice.Row < 0 ? null : market[choice.Target.Text];",
            "busyUntil = now;",
            "if (choice.Action == ActionId.None) return;",
        )
        source.gap()
        source.line(
            "if (item != null) market.Reserve(item.Id, this, now);",
            "double takes = item != null ? item.Item.Takes : Scenario.ActivityOf(choice.Action).Takes;",
            "busyUntil = now + takes;",
            "Begin(choice);",
        )


def _write_saving(source: SourceFile, name: str) -> None:
    """Write `Save` and `Load`, which keep the market, the game time and every character together."""
    with source.member("[global::System.Serializable]", "public sealed class SavedCharacter"):
        source.line("public string mind, needs, item;", "public double busyUntil;")
    comment = "Write it with JsonUtility.ToJson, or put it in your own save."
    with source.member(summary(comment), "[global::System.Serializable]", "public sealed class SavedGame"):
        source.line("public double now;", "public string market;", "public SavedCharacter[] characters;")
    comment = "Pass every character, and pass them to Load in the same order."
    with source.member(summary(comment), f"public static SavedGame Save({name}[] characters)"):
        source.line(
            "var game = new SavedGame { now = Now, characters = new SavedCharacter[characters.Length] };"
        )
        source.line(
            "game.market = market.State(user => global::System.Array.IndexOf(characters, user).ToString());"
        )
        with source.block("for (int i = 0; i < characters.Length; i++)"):
            source.line(f"{name} character = characters[i];")
            with source.block("game.characters[i] = new SavedCharacter", end="};"):
                source.line(
                    "mind = character.mind.State(),",
                    "needs = character.needs.State(),",
                    "item = character.item?.Id,",
                    "busyUntil = character.busyUntil,",
                )
        source.line("return game;")
    with source.member(f"public static void Load(SavedGame game, {name}[] characters)"):
        source.line("market.Restore(game.market, user => characters[int.Parse(user)]);")
        source.line("timeOffset = game.now - Time.time;")
        with source.block("for (int i = 0; i < characters.Length; i++)"):
            source.line(
                "SavedCharacter saved = game.characters[i];",
                "characters[i].mind.Restore(saved.mind);",
                "characters[i].needs.Restore(saved.needs);",
                "characters[i].item = string.IsNullOrEmpty(saved.item) ? null : market[saved.item];",
                "characters[i].busyUntil = saved.busyUntil;",
            )
