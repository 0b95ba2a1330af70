// A visit to a shop: mcs -out:shop.exe *.cs && ducat init && mono shop.exe economy.toml economy.db
using System;
using Ducat;

static class Shop
{
    static string Shown(WareSide side) => side.Code == Code.Ok ? side.Price.ToString() : "-";

    static void Visit(Economy economy)
    {
        ulong player = economy.Player("alice");
        ulong potion = economy.Item("health_potion");
        ulong alchemist = economy.Vendor("alchemist");
        long wallet = 1000;

        economy.Login(player);
        foreach (Ware ware in economy.Wares(player, alchemist))
        {
            string name = economy.ItemName(ware.Item);
            Console.WriteLine($"{name}: buy {Shown(ware.Buy)}, sell {Shown(ware.Sell)}");
        }
        foreach (int quantity in new[] { 5, 50 })
        {
            try
            {
                long cost = economy.Trade(Side.Buy, player, potion, quantity, Terms.At(alchemist, wallet: wallet)).Total;
                wallet -= cost;
                Console.WriteLine($"bought {quantity} for {cost}");
            }
            catch (DucatException refusal)
            {
                Console.WriteLine($"cannot buy {quantity}: {refusal.CodeName}");
            }
        }
        long earned = economy.Trade(Side.Sell, player, potion, 2, Terms.At(alchemist)).Total;
        Console.WriteLine($"sold 2 for {earned}");
        Console.WriteLine($"wallet: {wallet + earned}");
        economy.Logout(player);
    }

    static int Main(string[] arguments)
    {
        if (arguments.Length != 2)
        {
            Console.Error.WriteLine("usage: shop.exe ECONOMY.toml DATABASE");
            return 2;
        }
        try
        {
            using (var economy = new Economy(arguments[0], arguments[1])) Visit(economy);
            return 0;
        }
        catch (DucatException failure)
        {
            Console.Error.WriteLine(failure.Message);
            return 1;
        }
    }
}
