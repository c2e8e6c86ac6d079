// A generator for pcgkit, on .NET or Mono. Put your own in Params and Generate, and leave the rest as it is.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

internal static class Generator
{
    // A parameter may also have the type "bool", or "choice" with a list of "values". Read those with Bool and Choice.
    private static readonly string[] Params =
    {
        @"{""name"": ""fill"", ""type"": ""float"", ""min"": 0, ""max"": 1, ""default"": 0.45}",
        @"{""name"": ""steps"", ""type"": ""int"", ""min"": 0, ""max"": 6, ""default"": 2}",
        @"{""name"": ""size"", ""type"": ""int"", ""min"": 4, ""max"": 200, ""default"": 24, ""fixed"": true}",
    };

    // A cave as rows of '#' for solid and '.' for open. All chance must come from random.
    private static string[] Generate(Random random, Values param)
    {
        int size = param.Int("size");
        int steps = param.Int("steps");
        double fill = param.Float("fill");
        bool[] solid = Enumerable.Range(0, size * size).Select(_ => random.NextDouble() < fill).ToArray();
        for (int step = 0; step < steps; step++)
        {
            bool[] before = solid;
            solid = before.Select((_, tile) => SolidAround(before, size, tile % size, tile / size) >= 5).ToArray();
        }
        string tiles = new string(solid.Select(tile => tile ? '#' : '.').ToArray());
        return Enumerable.Range(0, size).Select(y => tiles.Substring(y * size, size)).ToArray();
    }

    // Of nine tiles. The edges wrap.
    private static int SolidAround(bool[] solid, int size, int x, int y)
    {
        return Enumerable.Range(0, 9).Count(i => solid[(y + size - 1 + i / 3) % size * size + (x + size - 1 + i % 3) % size]);
    }

    private static string Quoted(string text)
    {
        return "\"" + Regex.Replace(text, @"[""\\\x00-\x1f]", match => "\\u" + ((int)match.Value[0]).ToString("x4")) + "\"";
    }

    private static void Main()
    {
        // The protocol is in UTF-8, whatever the locale.
        var utf8 = new UTF8Encoding(false);
        var input = new StreamReader(Console.OpenStandardInput(), utf8);
        var output = new StreamWriter(Console.OpenStandardOutput(), utf8) { AutoFlush = true };
        output.WriteLine("{\"pcgkit\": 1, \"name\": \"caves in C#\", \"params\": [" + string.Join(", ", Params) + "]}");
        for (string line; (line = input.ReadLine()) != null;)
        {
            var request = new Values(line);
            var param = new Values(line.Substring(line.IndexOf("\"params\":", StringComparison.Ordinal)));
            string[] rows = Generate(new Random(request.Seed), param);
            output.WriteLine("{\"id\": " + request.Choice("id") + ", \"rows\": [" + string.Join(", ", rows.Select(Quoted)) + "]}");
        }
    }
}

// The values in a request, by name. Mono and .NET have no JSON library in common, and a request needs none.
internal sealed class Values
{
    private const string Text = @"""((?:[^""\\]|\\.)*)""";
    private static readonly Regex Pair = new Regex(Text + ":(?:" + Text + "|([^,{}]+))");
    private readonly Dictionary<string, string> values = new Dictionary<string, string>();

    public Values(string json)
    {
        foreach (Match pair in Pair.Matches(json))
        {
            string name = Regex.Unescape(pair.Groups[1].Value);
            if (!values.ContainsKey(name))
            {
                values[name] = pair.Groups[2].Success ? Regex.Unescape(pair.Groups[2].Value) : pair.Groups[3].Value;
            }
        }
    }

    public double Float(string name) => double.Parse(values[name], CultureInfo.InvariantCulture);

    // A seed that the user names may have 32 bits, and Random takes an int.
    public int Seed => unchecked((int)uint.Parse(values["seed"], CultureInfo.InvariantCulture));

    public int Int(string name) => int.Parse(values[name], CultureInfo.InvariantCulture);

    public bool Bool(string name) => bool.Parse(values[name]);

    public string Choice(string name) => values[name];
}
