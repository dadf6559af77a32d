// The least HP with which a knight can cross a grid, for .NET, Mono, Unity and Godot.
//
// Copy this file into your project, allow unsafe code, and put libdungeon.so, libdungeon.dylib or
// dungeon.dll where the runtime finds native libraries. dungeon.h has the full contract of each call.
using System;
using System.Runtime.InteropServices;

namespace DungeonHp
{
    /// <summary>Cells, row after row. Nothing is copied.</summary>
    public ref struct Map
    {
        internal readonly ReadOnlySpan<byte> Bytes;
        internal readonly int CellSize;
        public readonly int Rows, Cols;

        public Map(ReadOnlySpan<sbyte> cells, int rows, int cols) : this(MemoryMarshal.AsBytes(cells), 1, rows, cols) { }
        public Map(ReadOnlySpan<short> cells, int rows, int cols) : this(MemoryMarshal.AsBytes(cells), 2, rows, cols) { }
        public Map(ReadOnlySpan<int> cells, int rows, int cols) : this(MemoryMarshal.AsBytes(cells), 4, rows, cols) { }
        /// <summary>Each cell must fit an int, or be a wall.</summary>
        public Map(ReadOnlySpan<long> cells, int rows, int cols) : this(MemoryMarshal.AsBytes(cells), 8, rows, cols) { }
        /// <summary>The first index is the row.</summary>
        public Map(int[,] cells) : this(Flat(cells), cells.GetLength(0), cells.GetLength(1)) { }

        Map(ReadOnlySpan<byte> bytes, int cellSize, int rows, int cols)
        {
            if (rows < 1 || cols < 1 || (long)rows * cols != bytes.Length / cellSize)
                throw new ArgumentException($"{bytes.Length / cellSize} cells are no map of {rows} x {cols}");
            Bytes = bytes;
            CellSize = cellSize;
            Rows = rows;
            Cols = cols;
        }

        static ReadOnlySpan<int> Flat(int[,] cells)
        {
            if (cells.Length == 0) throw new ArgumentException("the map is empty");
            return MemoryMarshal.CreateReadOnlySpan(ref cells[0, 0], cells.Length);
        }
    }

    /// <summary>The default is the plain puzzle on one thread.</summary>
    public struct Options
    {
        /// <summary>Whether a cell that holds its type's MinValue cannot be entered.</summary>
        public bool Walls;
        /// <summary>HP never exceeds this. 0 means no cap.</summary>
        public long MaxHp;
        /// <summary>The most threads to use. Small work stays on one.</summary>
        public uint Threads;
    }

    public class DungeonException : Exception
    {
        /// <summary>A DUNGEON_ERR_ code of dungeon.h.</summary>
        public readonly int Status;

        internal DungeonException(int status) : base(Marshal.PtrToStringAnsi(Native.dungeon_status_message(status)))
        {
            Status = status;
        }
    }

    /// <summary>The walls or the cap leave no route.</summary>
    public sealed class NoRouteException : DungeonException
    {
        internal const int Code = 9;

        internal NoRouteException() : base(Code) { }
    }

    /// <summary>Every call can throw a DungeonException, and can be made from any thread.</summary>
    public static unsafe class Dungeon
    {
        /// <summary>In an array, the need of a cell from which the exit cannot be reached.</summary>
        public const long NoWay = long.MaxValue;

        public static string Version => Marshal.PtrToStringAnsi(Native.dungeon_version());
        public static string Backend => Marshal.PtrToStringAnsi(Native.dungeon_backend_name());

        /// <summary>The least starting HP. Throws NoRouteException if no HP is enough.</summary>
        public static long MinHp(Map map, Options options = default(Options)) => Scalar(Call.Solve, map, options);

        /// <summary>The largest sum of cells on any route, with no rule about dying. It takes no cap.</summary>
        public static long MaxGain(Map map, Options options = default(Options)) => Scalar(Call.Gain, map, options);

        /// <summary>An R or a D for each step of a route that takes the least starting HP.</summary>
        public static string Route(Map map, out long minHp, Options options = default(Options))
        {
            var moves = new byte[map.Rows + map.Cols - 1];
            long hp;
            fixed (byte* text = moves) Run(Call.Route, map, options, &hp, moves.Length, text: text);
            minHp = hp;
            return System.Text.Encoding.ASCII.GetString(moves, 0, moves.Length - 1);
        }

        /// <summary>Writes the HP needed on entering each cell, or NoWay, row after row.</summary>
        public static void Table(Map map, Span<long> needs, Options options = default(Options)) =>
            Fill(Call.Table, map, options, needs);

        /// <summary>Writes the most HP that he can have after each cell, or 0 where he cannot stand.</summary>
        public static void Reach(Map map, long startHp, Span<long> hp, Options options = default(Options)) =>
            Fill(Call.Reach, map, options, hp, startHp);

        /// <summary>Turns the needs below a band of rows into those of its top row.</summary>
        public static void SolveBand(Map band, Span<long> edge, Options options = default(Options)) =>
            Fill(Call.SolveBand, band, options, edge);

        /// <summary>Turns the HP above a band of rows into that after its bottom row.</summary>
        public static void ReachBand(Map band, Span<long> edge, Options options = default(Options)) =>
            Fill(Call.ReachBand, band, options, edge);

        /// <summary>
        /// Takes the stack as minHp.Length maps, one below the other, and writes the least starting HP of
        /// each, or NoWay.
        /// </summary>
        public static void Batch(Map stack, Span<long> minHp, Options options = default(Options))
        {
            if (minHp.Length == 0 || stack.Rows % minHp.Length != 0)
                throw new ArgumentException($"{stack.Rows} rows are not {minHp.Length} maps");
            Fill(Call.Batch, stack, options, minHp);
        }

        enum Call { Solve, Gain, Route, Table, Reach, SolveBand, ReachBand, Batch }

        static long Scalar(Call call, Map map, Options options)
        {
            long value;
            Run(call, map, options, &value, 1);
            return value;
        }

        static void Fill(Call call, Map map, Options options, Span<long> values, long startHp = 0)
        {
            if (values.IsEmpty) throw new ArgumentException("the output is empty");
            fixed (long* first = &MemoryMarshal.GetReference(values)) Run(call, map, options, first, values.Length, startHp);
        }

        static void Run(Call call, Map map, Options options, long* output, int length, long startHp = 0, byte* text = null)
        {
            var given = new Native.Options
            {
                StructSize = (uint)sizeof(Native.Options),
                Flags = options.Walls ? 1u : 0u,
                Threads = options.Threads,
                MaxHp = options.MaxHp,
            };
            int status, rows = call == Call.Batch ? map.Rows / length : map.Rows, rowBytes = map.Cols * map.CellSize;
            var count = (IntPtr)length;
            fixed (byte* cells = &MemoryMarshal.GetReference(map.Bytes))
            {
                var view = new Native.Map
                {
                    Cells = cells,
                    Rows = (IntPtr)rows,
                    Cols = (IntPtr)map.Cols,
                    RowStride = (IntPtr)rowBytes,
                    ColStride = (IntPtr)map.CellSize,
                    CellSize = (IntPtr)map.CellSize,
                };
                switch (call)
                {
                    case Call.Solve: status = Native.dungeon_solve(&view, &given, output); break;
                    case Call.Gain: status = Native.dungeon_max_gain(&view, &given, output); break;
                    case Call.Route: status = Native.dungeon_route(&view, &given, text, count, output); break;
                    case Call.Table: status = Native.dungeon_table(&view, &given, output, count); break;
                    case Call.Reach: status = Native.dungeon_reach(&view, &given, startHp, output, count); break;
                    case Call.SolveBand: status = Native.dungeon_solve_band(&view, &given, output, count); break;
                    case Call.ReachBand: status = Native.dungeon_reach_band(&view, &given, output, count); break;
                    default: status = Native.dungeon_solve_batch(&view, count, (IntPtr)(rows * rowBytes), &given, output); break;
                }
            }
            if (status == NoRouteException.Code) throw new NoRouteException();
            if (status != 0) throw new DungeonException(status);
        }
    }

    static unsafe class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "dungeon";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        [StructLayout(LayoutKind.Sequential)]
        internal struct Map
        {
            public void* Cells;
            public IntPtr Rows, Cols, RowStride, ColStride, CellSize;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Options
        {
            public uint StructSize, Flags, Threads, Backend;
            public long MaxHp;
            public IntPtr Workspace, WorkspaceSize;
        }

        [DllImport(Library, CallingConvention = C)] internal static extern int dungeon_solve(Map* map, Options* options, long* minHp);
        [DllImport(Library, CallingConvention = C)] internal static extern int dungeon_max_gain(Map* map, Options* options, long* gain);
        [DllImport(Library, CallingConvention = C)] internal static extern int dungeon_route(Map* map, Options* options, byte* moves, IntPtr size, long* minHp);
        [DllImport(Library, CallingConvention = C)] internal static extern int dungeon_table(Map* map, Options* options, long* needs, IntPtr length);
        [DllImport(Library, CallingConvention = C)] internal static extern int dungeon_reach(Map* map, Options* options, long startHp, long* hp, IntPtr length);
        [DllImport(Library, CallingConvention = C)] internal static extern int dungeon_solve_band(Map* band, Options* options, long* edge, IntPtr length);
        [DllImport(Library, CallingConvention = C)] internal static extern int dungeon_reach_band(Map* band, Options* options, long* edge, IntPtr length);
        [DllImport(Library, CallingConvention = C)] internal static extern int dungeon_solve_batch(Map* first, IntPtr count, IntPtr mapStride, Options* options, long* minHp);
        // The strings are static. Declared as string, the runtime would free them.
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr dungeon_status_message(int status);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr dungeon_version();
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr dungeon_backend_name();
    }
}
