// A game's own turn loop around the exported rules.
//
//   steelyard -r ../../rulesets/party.yaml export --to csharp --dir rules
//   mcs Duel.cs rules/PartyRules.cs && mono Duel.exe
using System;

sealed class Dice : PartyRules.IRandom
{
    readonly Random random = new Random(1);

    public double Next() => random.NextDouble();
}

static class Duel
{
    static void Main()
    {
        var rules = new PartyRules(new Dice());
        rules.ApplyMode(PartyRules.ModePvp);

        PartyRules.Creature user = Spawn(rules, PartyRules.CreatureKnight), target = Spawn(rules, PartyRules.CreatureOgre);
        var outcome = new PartyRules.Outcome();
        while (rules.Act(PartyRules.ActionStrike, user, target, outcome)) {
            string blow = !outcome.Let.hit ? "misses" : outcome.Let.boost > 1 ? "crits" : "hits";
            Console.WriteLine($"The {rules.CreatureName(user.Kind)} {blow} for {outcome.Target.Damage}, which leaves {target.hp}.");
            var next = target;
            target = user;
            user = next;
        }
        Console.WriteLine(rules.Error ?? $"The {rules.CreatureName(target.Kind)} wins.");
    }

    static PartyRules.Creature Spawn(PartyRules rules, int kind)
    {
        var creature = new PartyRules.Creature();
        return rules.Spawn(creature, kind, 10) ? creature : throw new InvalidOperationException(rules.Error);
    }
}
