// One project that holds several exports: it runs the examples of the docs, and plays each sample.
using System;
using System.Globalization;
using System.Linq;
using System.Reflection;

static class Game
{
    static void Main()
    {
        CultureInfo.CurrentCulture = new CultureInfo("tr-TR");
        GuardExample.Run();
        WolfExample.Run();
        RaidersExample.Run();
        TraceExample.Run();
        HouseExample.Run();
        Allocations.Run();
        var samples = typeof(Game).Assembly.GetTypes().Where(type => type.BaseType == typeof(UnityEngine.MonoBehaviour));
        foreach (Type type in samples)
        {
            var sample = (UnityEngine.MonoBehaviour)Activator.CreateInstance(type);
            sample.name = type.Namespace;
            Send(sample, "Awake");
            Send(sample, "OnEnable");
            for (int frame = 0; frame < 200; frame++)
            {
                UnityEngine.Time.time = frame * UnityEngine.Time.deltaTime;
                Send(sample, "Update");
            }
            Send(sample, "OnDisable");
        }
    }

    static void Send(object sample, string message)
    {
        sample.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(sample, null);
    }
}
