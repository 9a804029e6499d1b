// Drives samples as Unity does with domain reload off, where static fields outlast a Play session.
using System;
using System.Reflection;
using UnityEngine;

static class PlayMode
{
    const BindingFlags Private = BindingFlags.Instance | BindingFlags.Static | BindingFlags.NonPublic;

    // Returns new characters with these names, at time 0.
    public static MonoBehaviour[] Enter(Type sample, params string[] names)
    {
        Time.time = 0;
        foreach (MethodInfo method in sample.GetMethods(Private))
        {
            if (method.IsDefined(typeof(RuntimeInitializeOnLoadMethodAttribute), false)) method.Invoke(null, null);
        }
        var characters = (MonoBehaviour[])Array.CreateInstance(sample, names.Length);
        for (int i = 0; i < names.Length; i++)
        {
            characters[i] = (MonoBehaviour)Activator.CreateInstance(sample);
            characters[i].name = names[i];
            sample.GetField("seed").SetValue(characters[i], i);
        }
        Send(characters, "Awake");
        Send(characters, "OnEnable");
        return characters;
    }

    public static void Run(MonoBehaviour[] characters, int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            Send(characters, "Update");
            Time.time += Time.deltaTime;
        }
    }

    public static void Exit(MonoBehaviour[] characters) => Send(characters, "OnDisable");

    static void Send(MonoBehaviour[] characters, string message)
    {
        foreach (MonoBehaviour each in characters) each.GetType().GetMethod(message, Private)?.Invoke(each, null);
    }
}
