// Prints the bytes that decisions allocate, on every path that a mind can take.
using System;
using Guard = Volition.Guard;
using House = Volition.House;

static class Allocations
{
    static readonly Guard.Mind guard = new Guard.Mind();
    static readonly Guard.Inputs sight = new Guard.Inputs();
    static readonly Guard.ActionId[] peaceful = { Guard.ActionId.Patrol, Guard.ActionId.Heal };
    static readonly House.Mind lodger = new House.Mind();
    static readonly House.Inputs offers = new House.Inputs();
    static readonly House.Market market = new House.Market();
    static readonly House.Needs needs = new House.Needs();
    static readonly Func<House.PlacedItem, double?> metres = item => item.X;

    public static void Run()
    {
        Play(0);
        long before = GC.GetAllocatedBytesForCurrentThread();
        Play(1000);
        long decided = GC.GetAllocatedBytesForCurrentThread();
        guard.State();
        bool counts = GC.GetAllocatedBytesForCurrentThread() > decided;
        Console.WriteLine("allocated " + (decided - before) + (counts ? "" : ", but nothing is counted"));
    }

    static void Play(int start)
    {
        for (int now = start; now < start + 1000; now++)
        {
            sight.Health = now * 37 % 100;
            sight.Potions = now % 9 == 0 ? Guard.Reading.Missing : now % 2;
            sight.Enemies.Clear();
            for (int i = 0; i < now % 20; i++)
            {
                Guard.TargetId id = i == 0 ? Guard.TargetId.Of(market) : i == 1 ? "orc" : (Guard.TargetId)i;
                sight.Enemies.Add(new Guard.EnemiesTarget { Id = id, Distance = (now + i) * 7 % 30 });
            }
            var options = new Guard.Options { Select = (Guard.Selector)(now % 3), Top = 1 + now % 4 };
            if (now % 5 == 0) options.Among = peaceful;
            if (now % 7 == 0) options.Budget = now % 2;
            guard.Decide(sight, now, options);
            if (now % 11 == 0) guard.Force(Guard.ActionId.Heal, now: now);
            if (now % 13 == 0) guard.Finish(now);

            needs.Advance(0.2, lodger.Params);
            market.Fill(offers, needs, now, metres, lodger.Params, "ana");
            lodger.Decide(offers, now);
        }
    }
}
