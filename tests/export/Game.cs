// One project that holds several exports: it runs the examples of the docs, and plays each sample.
using System;
using System.Globalization;
using System.Linq;
using UnityEngine;
using Volition.Camp;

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
        var samples = typeof(Game).Assembly.GetTypes().Where(type => type.BaseType == typeof(MonoBehaviour));
        foreach (Type type in samples)
        {
            MonoBehaviour[] characters = PlayMode.Enter(type, type.Namespace);
            PlayMode.Run(characters, 200);
            PlayMode.Exit(characters);
        }
        PlayThreeSessions();
    }

    // A sample's lines start with its character's name, and so with the name of the session.
    static void PlayThreeSessions()
    {
        CampSample.SavedGame saved = null;
        foreach (string session in new[] { "first", "second" })
        {
            var characters = (CampSample[])PlayMode.Enter(typeof(CampSample), session + " a", session + " b");
            PlayMode.Run(characters, 151);
            saved = CampSample.Save(characters);
            Console.WriteLine(session + " saved");
            PlayMode.Run(characters, 300);
            PlayMode.Exit(characters);
        }
        var loaded = (CampSample[])PlayMode.Enter(typeof(CampSample), "loaded a", "loaded b");
        CampSample.Load(saved, loaded);
        PlayMode.Run(loaded, 300);
    }
}
