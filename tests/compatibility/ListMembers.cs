// Prints a line for each public type and member of the exports that it is compiled with.
using System;
using System.Linq;
using System.Reflection;

static class ListMembers
{
    const BindingFlags Declared =
        BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    static void Main()
    {
        foreach (Type type in Assembly.GetExecutingAssembly().GetExportedTypes())
        {
            string owner = type.Namespace + "." + NameOf(type);
            string kind = type.IsEnum ? "enum" : type.IsValueType ? "struct" : type.IsInterface ? "interface" : "class";
            Console.WriteLine($"{owner}: {kind}");
            foreach (Type implemented in type.GetInterfaces().Where(each => each.IsPublic && !type.IsEnum))
                Console.WriteLine($"{owner}: implements {NameOf(implemented)}");
            foreach (FieldInfo field in type.GetFields(Declared).Where(each => !each.IsSpecialName))
                PrintField(owner, field);
            foreach (ConstructorInfo constructor in type.GetConstructors())
                PrintCalls($"{owner}: new", constructor);
            // Properties, indexers and operators are methods too, such as get_Action.
            foreach (MethodInfo method in type.GetMethods(Declared))
                PrintCalls($"{owner}: {(method.IsStatic ? "static " : "")}{NameOf(method.ReturnType)} {method.Name}", method);
        }
    }

    static void PrintField(string owner, FieldInfo field)
    {
        string line = $"{owner}: {(field.IsStatic ? "static " : "")}{NameOf(field.FieldType)} {field.Name}";
        Console.WriteLine(line);
        if (!field.IsInitOnly && !field.IsLiteral) Console.WriteLine(line + " can be assigned");
    }

    // One line for each number of arguments that a call may have, so a new optional argument only adds a line.
    static void PrintCalls(string start, MethodBase method)
    {
        ParameterInfo[] parameters = method.GetParameters();
        for (int count = parameters.Count(each => !each.IsOptional); count <= parameters.Length; count++)
            Console.WriteLine($"{start}({string.Join(", ", parameters.Take(count).Select(Describe))})");
    }

    static string Describe(ParameterInfo parameter)
    {
        string text = NameOf(parameter.ParameterType) + " " + parameter.Name;
        return parameter.IsOptional ? text + " = " + (parameter.DefaultValue ?? "default") : text;
    }

    static string NameOf(Type type)
    {
        if (!type.IsGenericType) return type.Name;
        return $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(NameOf))}>";
    }
}
