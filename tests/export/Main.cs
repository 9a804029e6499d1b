// Runs every export's script, in a culture that writes numbers and letters in its own way.
using System;
using System.Globalization;
using System.IO;
using System.Threading;

static class Program
{
    static void Main()
    {
        var culture = new CultureInfo("tr-TR");
        culture.NumberFormat.NegativeSign = "\u2212";
        Thread.CurrentThread.CurrentCulture = culture;
        foreach (string script in Directory.GetFiles(".", "*.script"))
        {
            using (var output = new StreamWriter(Path.ChangeExtension(script, "jsonl")))
            {
                string name = Path.GetFileNameWithoutExtension(script);
                Type.GetType("Volition." + name + ".Driver").GetMethod("Run").Invoke(null, new object[] { script, output });
            }
        }
    }
}
