// A generator for pcgkit, on .NET or Mono. Put your own in Params and Generate, and leave the rest as it is.

using System;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

internal static class Generator
{
    private static readonly string[] Params =
    {
        @"{""name"": ""fill"", ""type"": ""float"", ""min"": 0, ""max"": 1, ""default"": 0.45}",
        @"{""name"": ""steps"", ""type"": ""int"", ""min"": 0, ""max"": 6, ""default"": 2}",
        @"{""name"": ""size"", ""type"": ""int"", ""min"": 4, ""max"": 200, ""default"": 24, ""fixed"": true}",
    };

    // A cave as rows of '#' for solid and '.' for open. All chance must come from random.
    private static string[] Generate(Random random, Func<string, double> param)
    {
        int size = (int)param("size"), steps = (int)param("steps");
        double fill = param("fill");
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

    // Mono and .NET have no JSON library in common, and a request of numbers needs none.
    private static double Number(string request, string key)
    {
        string digits = Regex.Match(request, "\"" + Regex.Escape(key) + "\":([^,}]+)").Groups[1].Value;
        return double.Parse(digits, CultureInfo.InvariantCulture);
    }

    private static void Main()
    {
        Console.WriteLine("{\"pcgkit\": 1, \"name\": \"caves in C#\", \"params\": [" + string.Join(", ", Params) + "]}");
        for (string request; (request = Console.ReadLine()) != null;)
        {
            string[] rows = Generate(new Random((int)Number(request, "seed")), name => Number(request, name));
            long id = (long)Number(request, "id");
            Console.WriteLine("{\"id\": " + id + ", \"rows\": [\"" + string.Join("\", \"", rows) + "\"]}");
        }
    }
}
