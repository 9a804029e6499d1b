// Stands in for the little of Unity that the sample uses.
namespace UnityEngine
{
    public class MonoBehaviour
    {
        public string name = "character";
    }

    public sealed class TooltipAttribute : System.Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    public enum RuntimeInitializeLoadType { SubsystemRegistration }

    public sealed class RuntimeInitializeOnLoadMethodAttribute : System.Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) { }
    }

    public static class Time
    {
        public static float time { get; set; }
        public static float deltaTime => 0.5f;
    }

    public static class Debug
    {
        public static void Log(object message) => System.Console.WriteLine(message);
        public static void LogWarning(object message) => System.Console.WriteLine("warning: " + message);
    }
}
