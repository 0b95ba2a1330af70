// A visit to a shop: mcs -out:shop.exe *.cs && ducat init && mono shop.exe economy.toml economy.db
using System;
using Ducat;

static class Shop
{
    static string Shown(Code code, long total) => code == Code.Ok ? total.ToString() : "-";

    static void Visit(Economy economy)
    {
        ulong player = economy.Player("alice");
        ulong potion = economy.Item("health_potion");
        long wallet = 1000;

        economy.Login(player);
        foreach (ItemPrices row in economy.Prices(player))
        {
            string name = economy.ItemName(row.Item);
            Console.WriteLine($"{name}: buy {Shown(row.BuyCode, row.Buy)}, sell {Shown(row.SellCode, row.Sell)}");
        }
        foreach (int quantity in new[] { 5, 50 })
        {
            try
            {
                long cost = economy.Trade(Side.Buy, player, potion, quantity, Terms.With(limit: wallet)).Total;
                wallet -= cost;
                Console.WriteLine($"bought {quantity} for {cost}");
            }
            catch (DucatException refusal)
            {
                Console.WriteLine($"cannot buy {quantity}: {refusal.CodeName}");
            }
        }
        long earned = economy.Trade(Side.Sell, player, potion, 2, Terms.With()).Total;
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
