using System;
using DungeonHp;

static class Test
{
    static void Check(bool condition, string what)
    {
        if (!condition) throw new Exception("FAILED: " + what);
    }

    static void Same(long[] values, string expected) => Check(string.Join(" ", values) == expected, expected);

    static T Throws<T>(Action action) where T : Exception
    {
        try { action(); } catch (T error) { return error; }
        throw new Exception("FAILED: no " + typeof(T).Name);
    }

    static void Main()
    {
        int[,] grid = { { -2, -3, 3 }, { -5, -10, 1 }, { 0, 30, -5 } };
        long hp;
        Check(Dungeon.MinHp(new Map(grid)) == 7 && Dungeon.MaxGain(new Map(grid)) == 18, "the answer and the gain");
        Check(Dungeon.Route(new Map(grid), out hp) == "RRDD" && hp == 7, "the route");
        var values = new long[9];
        Dungeon.Table(new Map(grid), values);
        Same(values, "7 5 2 6 11 5 1 1 6");
        Dungeon.Reach(new Map(grid), 7, values);
        Same(values, "5 2 5 0 0 6 0 0 1");
        long[] needs = { Dungeon.NoWay, Dungeon.NoWay, 1 }, edge = { 7, 0, 0 }, rows = new long[3];
        Dungeon.SolveBand(new Map(grid), needs);
        Same(needs, "7 5 2");
        Dungeon.ReachBand(new Map(grid), edge);
        Same(edge, "0 0 1");
        Dungeon.Batch(new Map(grid), rows);
        Same(rows, "6 16 1");

        sbyte[] walled = { 99, -2, -3, sbyte.MinValue, -5, -10, 1, 0, 30, -5 };
        var walls = new Options { Walls = true, Threads = 2 };
        Check(Dungeon.MinHp(new Map(new ReadOnlySpan<sbyte>(walled, 1, 9), 3, 3), walls) == 8, "walls in a span");
        Check(Dungeon.MinHp(new Map(new short[] { -300, -1 }, 2, 1)) == 302, "short cells");
        Check(Dungeon.MinHp(new Map(new[] { int.MinValue, int.MinValue }, 1, 2)) == (1L << 32) + 1, "a large answer");

        Throws<NoRouteException>(() => Dungeon.MinHp(new Map(grid), new Options { MaxHp = 6 }));
        Check(Throws<DungeonException>(() => Dungeon.MinHp(new Map(new[] { 1L << 40 }, 1, 1))).Message.Contains("32 bits"), "a message");
        Check(Throws<DungeonException>(() => Dungeon.Table(new Map(grid), new long[8])).Status == 6, "a short output");
        Throws<DungeonException>(() => Dungeon.MinHp(default(Map)));
        Throws<ArgumentException>(() => Dungeon.MinHp(new Map(new int[8], 3, 3)));
        Throws<ArgumentException>(() => Dungeon.Batch(new Map(grid), new long[2]));
        Console.WriteLine($"passed: C#, with dungeon {Dungeon.Version} on {Dungeon.Backend}");
    }
}
