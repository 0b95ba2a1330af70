// The part of ducat/ducat.h that a shop needs, for P/Invoke. Handles are ulongs.
using System;
using System.Runtime.InteropServices;

namespace Ducat
{
    public enum Side { Buy, Sell }

    [Flags]
    public enum TermFlags : ulong
    {
        Flat = 1, Bound = 2, HasModifier = 4, HasQuality = 8, HasLimit = 16, HasPaid = 32, HasBasePrice = 64,
        HasWallet = 128,
    }

    public enum Code
    {
        Ok, UnknownMarket, IdConflict, BadModifier, UnknownItem, NotTraded, BadQuantity, MixedCurrency,
        LimitReached, TooMany, TooLarge, PriceChanged, UnknownOrder, Frozen, OfferExpired, Unavailable,
        BadArgument, BadHandle, BadConfig, BadDatabase, DatabaseInUse, IoError, PermissionDenied, Closed,
        TimedOut, Malformed, Internal, UnknownVendor, CannotAfford,
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Options
    {
        public UIntPtr Size;
        [MarshalAs(UnmanagedType.LPUTF8Str)] public string EconomyFile, DatabaseFile, SqliteVfs;
        public ulong Flags;
        public long LogLevel, TickIntervalMs, StallTimeoutMs, QueueLimit;
        public IntPtr User, Clock, OnLog, OnAlert, OnDurable, Cluster;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Terms
    {
        public UIntPtr Size;
        public ulong Market;
        public double Modifier, Quality;
        public long Limit, Paid;
        [MarshalAs(UnmanagedType.LPUTF8Str)] public string Id;
        public TermFlags Flags;
        public ulong Vendor, Listing;
        public double BasePrice;
        public long Wallet;

        public static Terms At(ulong vendor, long? limit = null, long? wallet = null, string id = null)
        {
            Economy.Check(Native.ducat_default_terms(out Terms terms, Native.SizeOf<Terms>()));
            if (limit.HasValue) terms.Flags |= TermFlags.HasLimit;
            if (wallet.HasValue) terms.Flags |= TermFlags.HasWallet;
            terms.Vendor = vendor;
            terms.Limit = limit ?? 0;
            terms.Wallet = wallet ?? 0;
            terms.Id = id;
            return terms;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct WareSide
    {
        public long Price;
        public double BasePrice;
        public IntPtr Currency;
        public long Limited, Left, MoreAtMs;
        public double Change;
        public Code Code;
        public int Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Ware
    {
        public UIntPtr Size;
        public ulong Item, Listing;
        public WareSide Buy, Sell;
        public long Bundle;
        public IntPtr Costs;
        public UIntPtr CostCount;
        public long Reserved0, Reserved1, Reserved2, Reserved3;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Receipt
    {
        public UIntPtr Size;
        public long Total, Event, Duplicate;
    }

    // Text that ducat returns is an IntPtr, since the marshaller would free a string.
    static class Native
    {
        const string Library = "ducat";
        const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;
        public const long AllUnits = long.MinValue;

        public static UIntPtr SizeOf<T>() => (UIntPtr)Marshal.SizeOf<T>();

        [DllImport(Library)] public static extern IntPtr ducat_last_error();
        [DllImport(Library)] public static extern IntPtr ducat_code_name(Code code);
        [DllImport(Library)] public static extern Code ducat_open([In] ref Options options, out ulong economy);
        [DllImport(Library)] public static extern Code ducat_default_terms(out Terms terms, UIntPtr size);
        [DllImport(Library)] public static extern Code ducat_close(ulong economy);
        [DllImport(Library)] public static extern Code ducat_flush(ulong economy);
        [DllImport(Library)] public static extern Code ducat_login(ulong economy, ulong player);
        [DllImport(Library)] public static extern Code ducat_logout(ulong economy, ulong player);
        [DllImport(Library)] public static extern Code ducat_item_name(ulong economy, ulong item, out IntPtr name);

        [DllImport(Library)]
        public static extern Code ducat_find_item(ulong economy, [MarshalAs(Utf8)] string name, out ulong item);

        [DllImport(Library)]
        public static extern Code ducat_find_player(ulong economy, [MarshalAs(Utf8)] string name, out ulong player);

        [DllImport(Library)]
        public static extern Code ducat_find_vendor(ulong economy, [MarshalAs(Utf8)] string name, out ulong vendor);

        [DllImport(Library)]
        public static extern Code ducat_wares(
            ulong economy, ulong player, ulong vendor, [In, Out] Ware[] list, UIntPtr capacity, IntPtr terms,
            out UIntPtr count);

        [DllImport(Library)]
        public static extern Code ducat_quote(
            ulong economy, Side side, ulong player, ulong item, long quantity, [In] ref Terms terms, out long total);

        [DllImport(Library)]
        public static extern Code ducat_buy(
            ulong economy, ulong player, ulong item, long quantity, [In] ref Terms terms, ref Receipt receipt);

        [DllImport(Library)]
        public static extern Code ducat_sell(
            ulong economy, ulong player, ulong item, long quantity, [In] ref Terms terms, ref Receipt receipt);

        [DllImport(Library)]
        public static extern Code ducat_refund(
            ulong economy, [MarshalAs(Utf8)] string id, long units, IntPtr reason, ref Receipt receipt);
    }
}
