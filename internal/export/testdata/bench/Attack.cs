// attack.c in C#. The last figure of a line is the bytes that the exported attacks allocated.
using System;
using System.Diagnostics;
using System.Globalization;
using System.Runtime.CompilerServices;

interface IRandom
{
    double Next();
}

sealed class SplitMix : IRandom, DuelRules.IRandom, PartyRules.IRandom, DikuRules.IRandom
{
    public ulong Seed;

    public double Next()
    {
        ulong z = Seed += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        return (long)((z ^ z >> 31) >> 11) * (1.0 / (1L << 53));
    }
}

sealed class Fighter
{
    public int Hp = 1, Level;
    public double DamageTaken = 1;
    public int Needs;
    public double Accuracy, Crit, Block, Ac;
    public int Thac0, Hitroll = 0, Damroll, Str, StrAdd = 0, Dex, Int, Wis;
    public bool Monster = false, Poisoned = false, Sanctuary = false, Unarmed = false;
    public int Dice = 0, Sides = 0, Bonus = 0;
}

sealed class Blow
{
    public bool Hit, Crit, Blocked;
    public int Damage, Lost;
}

sealed class ByHand
{
    public IRandom Random;
    public double CritWeight = 3, WeaponSides = 2, WeaponSidesPerLevel = 0.95;
    public int DamageCap = 100, SanctuaryCap = 0;
    public bool MindHelpsAim = true;

    static readonly int[] ToHit = {-5, -5, -3, -3, -2, -2, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 3, 3, 4, 4, 5, 6, 7, 1, 2, 2, 2, 3};
    static readonly int[] ToDamage = {-4, -4, -2, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2, 7, 8, 9, 10, 11, 12, 14, 3, 3, 4, 5, 6};
    static readonly int[] Defence = {6, 5, 5, 4, 3, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, -1, -2, -3, -4, -4, -4, -5, -5, -5, -6, -6};

    int Roll(int count, int sides)
    {
        int sum = count;
        while (count-- > 0) {
            sum += (int)(Random.Next() * sides);
        }
        return sum;
    }

    static void Hurt(Fighter target, int damage, Blow b)
    {
        b.Damage = (int)(damage * target.DamageTaken + 1e-9);
        b.Lost = Math.Min(b.Damage, target.Hp);
        target.Hp -= b.Lost;
    }

    static double Limit(double x, double a) => x <= 0 ? 0 : x / (x + a);

    static int Clamp(int x, int low, int high) => Math.Max(low, Math.Min(high, x));

    int ChartWeapon(int level) => level < 10 ? Roll(1, 6) : level < 20 ? Roll(2, 6) + 3 : Roll(3, 6) + 6;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public void Duel(Fighter user, Fighter target, Blow b)
    {
        if (user.Hp > 0 && target.Hp > 0) {
            b.Hit = Roll(1, 20) >= user.Needs;
            Hurt(target, b.Hit ? Roll(3, user.Monster ? 7 : 6) + 4 : 0, b);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public void Party(Fighter user, Fighter target, Blow b)
    {
        if (user.Hp <= 0 || target.Hp <= 0) {
            return;
        }
        b.Hit = Random.Next() < user.Accuracy;
        b.Crit = Random.Next() < Limit(user.Crit, target.Block / CritWeight);
        b.Blocked = Random.Next() < Limit(target.Block, user.Crit * CritWeight);
        double boost = b.Crit && !b.Blocked ? 1 + Limit(user.Crit, target.Block * 3) : 1;
        int weapon = b.Hit ? ChartWeapon(user.Level) + (user.Monster ? ChartWeapon(user.Level) : 0) : 0;
        Hurt(target, (int)(weapon * boost + 1e-9), b);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public void Diku(Fighter user, Fighter target, Blow b)
    {
        if (user.Hp <= 0 || target.Hp <= 0) {
            return;
        }
        int str = Clamp(user.Str - (user.Poisoned ? 2 : 0), 0, 25), add = user.StrAdd;
        int row = str != 18 || add == 0 ? str : add <= 50 ? 26 : add <= 75 ? 27 : add <= 90 ? 28 : add <= 99 ? 29 : 30;
        int aim = user.Thac0 - user.Hitroll - ToHit[row], damage = 0;
        if (MindHelpsAim) {
            aim -= (int)((user.Int - 13) / 1.5) + (int)((user.Wis - 13) / 1.5);
        }
        int armour = Math.Max(-10, (int)(target.Ac + Defence[Clamp(target.Dex, 0, 25)]));
        b.Hit = Roll(1, 20) >= Clamp(aim - armour, 2, 20);
        if (b.Hit) {
            int weapon = user.Unarmed ? Roll(1, 3) - 1
                : user.Monster ? Roll(user.Dice, user.Sides) + user.Bonus
                : Roll(1, (int)(WeaponSides + WeaponSidesPerLevel * user.Level + 1e-9));
            damage = Math.Max(1, weapon + user.Damroll + ToDamage[row]);
            if (target.Sanctuary) {
                damage = SanctuaryCap > 0 ? Math.Min(damage, SanctuaryCap) : damage >= 2 ? damage / 2 : damage;
            }
        }
        Hurt(target, Math.Min(DamageCap, damage), b);
    }
}

static class Attack
{
    const int Full = 1000000, Count = 5000; // few enough that most runs are not interrupted
    static readonly SplitMix random = new SplitMix();

    static long Time(Func<int> attack, ref double best)
    {
        random.Seed = 1;
        long damage = 0, start = Stopwatch.GetTimestamp();
        for (int i = 0; i < Count; i++) {
            damage += attack();
        }
        best = Math.Min(best, (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency / Count);
        return damage;
    }

    static void Compare(string name, int rounds, Func<int> exported, Func<int> byHand)
    {
        double best = double.MaxValue, handBest = double.MaxValue;
        long damage = 0, handDamage = 0;
        for (int round = 0; round < 40 * rounds; round++) {
            damage = Time(exported, ref best);
            handDamage = Time(byHand, ref handBest);
        }
        long before = GC.GetAllocatedBytesForCurrentThread();
        Time(exported, ref best);
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        Console.WriteLine(string.Format(CultureInfo.InvariantCulture, "{0} {1} {2} {3} {4} {5}", name, damage, handDamage, best, handBest, bytes));
    }

    static void Main(string[] args)
    {
        int rounds = int.Parse(args[0]);
        var hand = new ByHand { Random = random };
        var blow = new Blow();
        {
            var rules = new DuelRules(random);
            DuelRules.Creature user = new DuelRules.Creature(), target = new DuelRules.Creature();
            var outcome = new DuelRules.Outcome();
            rules.Spawn(user, DuelRules.CreatureKnight, 1);
            rules.Spawn(target, DuelRules.CreatureOgre, 1);
            Fighter a = new Fighter { Needs = 2 }, b = new Fighter();
            Compare("duel", rounds,
                () => { target.hp = Full; rules.Act(DuelRules.ActionStrike, user, target, outcome); return Full - (int)target.hp; },
                () => { b.Hp = Full; hand.Duel(a, b, blow); return Full - b.Hp; });
        }
        {
            var rules = new PartyRules(random);
            PartyRules.Creature user = new PartyRules.Creature(), target = new PartyRules.Creature();
            var outcome = new PartyRules.Outcome();
            rules.Spawn(user, PartyRules.CreatureKnight, 10);
            rules.Spawn(target, PartyRules.CreatureOgre, 10);
            Fighter a = new Fighter { Level = 10, Accuracy = 0.85, Crit = 100 }, b = new Fighter { Block = 100 };
            Compare("party", rounds,
                () => { target.hp = Full; rules.Act(PartyRules.ActionStrike, user, target, outcome); return Full - (int)target.hp; },
                () => { b.Hp = Full; hand.Party(a, b, blow); return Full - b.Hp; });
        }
        {
            var rules = new DikuRules(random);
            DikuRules.Creature user = new DikuRules.Creature(), target = new DikuRules.Creature();
            var outcome = new DikuRules.Outcome();
            rules.Spawn(user, DikuRules.CreatureWarrior, 12);
            rules.Spawn(target, DikuRules.CreatureMob, 12);
            Fighter a = new Fighter { Level = 12, Thac0 = 10, Damroll = 1, Str = 16, Int = 13, Wis = 13 }, b = new Fighter { Ac = 2, Dex = 11 };
            Compare("diku", rounds,
                () => { target.hp = Full; rules.Act(DikuRules.ActionSwing, user, target, outcome); return Full - (int)target.hp; },
                () => { b.Hp = Full; hand.Diku(a, b, blow); return Full - b.Hp; });
        }
    }
}
