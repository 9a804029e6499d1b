// Times the exported standard brain and the C baselines in turns, in one process. csharp.py builds and runs it.
using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text.Json;
using Volition.Standard;

double[] rows = MemoryMarshal.Cast<byte, double>(File.ReadAllBytes("rows.bin")).ToArray();
int count = rows.Length / 12, rounds = int.Parse(args[0]);
var mind = new Mind();
var inputs = new Inputs();
long allocated = 0;

(string Name, Action<int[]> Run)[] versions =
{
    ("csharp", Decide),
    ("every", choices => C.every(rows, count, choices)),
    ("early", choices => C.early(rows, count, choices)),
    ("ceilings", choices => C.ceilings(rows, count, choices)),
};
var seconds = versions.ToDictionary(each => each.Name, _ => new double[rounds]);
var chosen = versions.ToDictionary(each => each.Name, _ => new int[count]);

for (double until = C.cpu_seconds() + 1.5; C.cpu_seconds() < until;) Decide(chosen["csharp"]);  // The JIT settles.
allocated = 0;
for (int round = 0; round < rounds; round++)
{
    foreach (var (name, run) in round % 2 == 0 ? versions : Enumerable.Reverse(versions))
    {
        double start = C.cpu_seconds();
        run(chosen[name]);
        seconds[name][round] = C.cpu_seconds() - start;
    }
}
Console.WriteLine(JsonSerializer.Serialize(new { seconds, chosen, allocated, runtime = RuntimeInformation.FrameworkDescription }));

void Decide(int[] choices)
{
    long before = GC.GetAllocatedBytesForCurrentThread();
    for (int row = 0; row < choices.Length; row++)
    {
        var values = new ReadOnlySpan<double>(rows, row * 12, 12);
        inputs.In0 = values[0]; inputs.In1 = values[1]; inputs.In2 = values[2]; inputs.In3 = values[3];
        inputs.In4 = values[4]; inputs.In5 = values[5]; inputs.In6 = values[6]; inputs.In7 = values[7];
        inputs.In8 = values[8]; inputs.In9 = values[9]; inputs.In10 = values[10]; inputs.In11 = values[11];
        choices[row] = (int)mind.Decide(inputs).Action;
    }
    allocated += GC.GetAllocatedBytesForCurrentThread() - before;
}

static class C
{
    [DllImport("baseline")] public static extern double cpu_seconds();
    [DllImport("baseline")] public static extern void every(double[] rows, int count, [Out] int[] choices);
    [DllImport("baseline")] public static extern void early(double[] rows, int count, [Out] int[] choices);
    [DllImport("baseline")] public static extern void ceilings(double[] rows, int count, [Out] int[] choices);
}
