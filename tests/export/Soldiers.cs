// Uses the export of soldier.yaml as a game would, and prints a line for each thing that it finds.
using System;
using System.Threading;
using Volition.Soldier;

static class Soldiers
{
    static readonly TagId[] melee = { TagId.Melee };
    static readonly Options meleeOnly = new Options { AmongTags = melee };

    static void Main()
    {
        Data();
        Enums();
        Teams();
        DroppedMinds();
        DroppedTargets();
        ManyTargets();
        Allocations();
    }

    static void Say(string name, params object[] values) => Console.WriteLine(name + ": " + string.Join(" ", values));

    static Inputs Facing(TargetId enemy, Inputs inputs = null)
    {
        inputs = inputs ?? new Inputs { Armed = true, Stance = StanceId.Standing, Health = 100 };
        inputs.Enemies.Clear();
        inputs.Enemies.Add(new EnemiesTarget { Id = enemy, Distance = 1, Kind = KindId.Medic });
        return inputs;
    }

    static string ErrorOf(Action call)
    {
        try { call(); }
        catch (ArgumentException error) { return error.Message; }
        return "no error";
    }

    // Mono takes stale words of a stack for references, so what is to be collected is made on a thread that ends.
    static void RunAndCollect(ThreadStart work)
    {
        var thread = new Thread(work);
        thread.Start();
        thread.Join();
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    static void Data()
    {
        ActionData data = new Mind().Decide(Facing(1), 0).Data;
        Say("data", data["animation"].Text, data["damage"].Number == 7.5, data["loud"].Bool, data["frames"][1].Number);
        Say("keys", string.Join(",", data.Keys), data["frames"].Count);
        Say("absent", data["none"].IsNone, data["no"]["such"][4].IsNone, data["animation"].Number == null, default(Choice).Data.IsNone);
        Say("json", data);
    }

    static void Enums()
    {
        Inputs inputs = Facing(1);
        inputs.Enemies[0].Kind = KindId.Tank;
        Say("enums", inputs.Stance, inputs.Enemies[0].Kind, new Inputs().Stance == null);
        Say("bad enum", ErrorOf(() => inputs.Stance = (StanceId)3));
        Say("no time", ErrorOf(() => new Mind().Decide(inputs)));
        inputs.Stance = null;
        Say("null enum", ErrorOf(() => new Mind { Strict = true }.Decide(inputs, 0)));
    }

    static void Teams()
    {
        var team = new Team();
        Mind[] minds = { new Mind { Team = team }, new Mind { Team = team }, new Mind { Team = team } };
        Say("places", Array.ConvertAll(minds, mind => (object)mind.Decide(Facing("orc"), 0, meleeOnly).Action));
        Say("running", team.Count, team.Running(ActionId.Strike), team.Running(TagId.Melee, "orc"), team.Running(TagId.Melee, "elf"));
        minds[0].Team = null;
        Say("after leaving", team.Count, minds[2].Decide(Facing("orc"), 1, meleeOnly).Action);
        GC.KeepAlive(minds);
    }

    static void DroppedMinds()
    {
        var team = new Team();
        RunAndCollect(() =>
        {
            for (int i = 0; i < 100; i++) new Mind { Team = team }.Decide(Facing(i), 0);
        });
        Say("dropped minds", team.Count < 10, team.Running(ActionId.Strike) == team.Count);
    }

    static void DroppedTargets()
    {
        var minds = new Mind[100];
        var enemies = new WeakReference[100];
        var kept = new object();
        RunAndCollect(() =>
        {
            var team = new Team();
            for (int i = 0; i < 100; i++)
            {
                object enemy = i == 0 ? kept : new object();
                enemies[i] = new WeakReference(enemy);
                minds[i] = new Mind { Team = team };
                minds[i].Decide(Facing(TargetId.Of(enemy)), 0);
                minds[i].Fail(1);
            }
        });
        var strikeOnly = new Options { Among = new[] { ActionId.Strike } };
        Say("dropped targets", Array.FindAll(enemies, each => each.IsAlive).Length < 10, minds[0].State().Contains("\"targets\":[]"));
        Say(
            "objects",
            minds[0].Decide(Facing(TargetId.Of(kept)), 5, strikeOnly).Action,
            minds[1].Decide(Facing(TargetId.Of(kept)), 5, strikeOnly).Action);
    }

    static void ManyTargets()
    {
        var mind = new Mind();
        for (int i = 1; i <= 1000000; i++)
        {
            mind.Force(ActionId.Strike, i, i);
            mind.Fail(i);
        }
        Say("after a million", mind.State());
    }

    // Not even a mind's first decisions allocate, so only the code is warmed up.
    static void Allocations()
    {
        BytesOfAFight();
        Say("allocated", BytesOfAFight());
    }

    static long BytesOfAFight()
    {
        var team = new Team();
        Mind[] minds = { new Mind { Team = team }, new Mind { Team = team }, new Mind { Team = team } };
        TargetId[] enemies = { 1, "orc", TargetId.Of(team), TargetId.Of(minds), TargetId.Of(melee), 2, 3 };
        Inputs inputs = Facing(0);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int now = 0; now < 2000; now++)
        {
            Mind mind = minds[now % 3];
            Choice choice = mind.Decide(Facing(enemies[now / 5 % 7], inputs), now, now % 4 == 0 ? meleeOnly : default(Options));
            if (choice.Data["damage"].Number > 0 && now % 2 == 0) mind.Fail(now);
            if (now % 7 == 0 && mind.CooldownLeft(ActionId.Kick, now) == 0) mind.Finish(now);
            if (now % 31 == 0) mind.Forget(TagId.Melee);
            if (now % 97 == 0) mind.Forget();
        }
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
}
