// An economy as a C# object. In Unity, put libducat.so in Assets/Plugins and call Dispose in OnDestroy.
using System;
using System.Runtime.InteropServices;
using static Ducat.Native;

namespace Ducat
{
    public sealed class DucatException : Exception
    {
        public Code Code { get; }
        public string CodeName => Marshal.PtrToStringUTF8(ducat_code_name(Code));

        internal DucatException(Code code) : base(Marshal.PtrToStringUTF8(ducat_last_error())) { Code = code; }
    }

    public sealed class Economy : IDisposable
    {
        readonly ulong handle;

        public Economy(string economyFile, string databaseFile)
        {
            var options = new Options { Size = SizeOf<Options>(), EconomyFile = economyFile, DatabaseFile = databaseFile };
            Check(ducat_open(ref options, out handle));
        }

        public void Dispose()
        {
            Code code = ducat_close(handle);
            if (code != Code.Closed) Check(code);
        }

        public void Flush() => Check(ducat_flush(handle));
        public void Login(ulong player) => Check(ducat_login(handle, player));
        public void Logout(ulong player) => Check(ducat_logout(handle, player));

        public ulong Item(string name)
        {
            Check(ducat_find_item(handle, name, out ulong item));
            return item;
        }

        public ulong Player(string name)
        {
            Check(ducat_find_player(handle, name, out ulong player));
            return player;
        }

        public string ItemName(ulong item)
        {
            Check(ducat_item_name(handle, item, out IntPtr name));
            return Marshal.PtrToStringUTF8(name);
        }

        public ulong Vendor(string name)
        {
            Check(ducat_find_vendor(handle, name, out ulong vendor));
            return vendor;
        }

        public Ware[] Wares(ulong player, ulong vendor)
        {
            for (var list = new Ware[32]; ;)
            {
                list[0].Size = SizeOf<Ware>();
                Check(ducat_wares(handle, player, vendor, list, (UIntPtr)list.Length, IntPtr.Zero, out UIntPtr count));
                bool fits = (int)count <= list.Length;
                Array.Resize(ref list, (int)count);
                if (fits) return list;
            }
        }

        public long Quote(Side side, ulong player, ulong item, long quantity, Terms terms)
        {
            Check(ducat_quote(handle, side, player, item, quantity, ref terms, out long total));
            return total;
        }

        public Receipt Trade(Side side, ulong player, ulong item, long quantity, Terms terms)
        {
            var receipt = new Receipt { Size = SizeOf<Receipt>() };
            Check(side == Side.Buy
                ? ducat_buy(handle, player, item, quantity, ref terms, ref receipt)
                : ducat_sell(handle, player, item, quantity, ref terms, ref receipt));
            return receipt;
        }

        public Receipt Refund(string id, long units = AllUnits)
        {
            var receipt = new Receipt { Size = SizeOf<Receipt>() };
            Check(ducat_refund(handle, id, units, IntPtr.Zero, ref receipt));
            return receipt;
        }

        internal static void Check(Code code)
        {
            if (code != Code.Ok) throw new DucatException(code);
        }
    }
}
