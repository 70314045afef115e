// The level command of a CircleMUD-style mob editor: the builder gives a level, and the rest follows.
//
//   steelyard -r diku export --to c --dir rules --prefix mud
//   gcc medit.c rules/mud_rules.c -lm -o medit && ./medit 12
#include <stdio.h>
#include <stdlib.h>

#include "rules/mud_rules.h"

struct dice {
    int count, sides, bonus;
};

struct mob {
    int level, hitroll, ac, exp, gold;
    struct dice hp, damage;
};

// A mob file keeps dice, not what they rolled. Loaded dice show which they are.
struct loaded {
    double face;
    int rolled;
};

static double roll_loaded(void *state)
{
    struct loaded *die = state;
    die->rolled++;
    return die->face;
}

static struct dice dice_between(int count, double least, double most)
{
    return (struct dice){count, count ? 1 + (int)(most - least) / count : 0, (int)least - count};
}

// Returns NULL, or else why the level will not do.
static const char *set_level(struct mob *mob, int level)
{
    static mud_rules rules;
    struct loaded die;
    mud_creature made[2];
    double damage[2];
    int hp_dice = 0;
    mud_init(&rules, roll_loaded, &die);
    for (int high = 0; high < 2; high++) {
        die = (struct loaded){high ? 0.999999999 : 0, 0};
        if (!mud_spawn(&rules, &made[high], MUD_CREATURE_MOB, level)) {
            return rules.error;
        }
        hp_dice = die.rolled;
        damage[high] = mud_get_damage(&rules, &made[high]);
    }
    mob->level = level;
    mob->hp = dice_between(hp_dice, made[0].hp, made[1].hp);
    mob->damage = dice_between(die.rolled - hp_dice, damage[0], damage[1]);
    mob->hitroll = 20 - (int)made[0].thac0;
    mob->ac = 10 * (int)made[0].ac;
    mob->exp = (int)made[0].exp;
    mob->gold = (int)made[0].gold;
    return NULL;
}

int main(int argc, char **argv)
{
    struct mob mob;
    const char *refusal = argc == 2 ? set_level(&mob, atoi(argv[1])) : "give one level";
    if (refusal) {
        printf("No change: %s.\n", refusal);
        return 1;
    }
    printf("Level %d: hp %dd%d+%d, damage %dd%d+%d, hitroll %d, AC %d, exp %d, gold %d\n", mob.level, mob.hp.count, mob.hp.sides,
        mob.hp.bonus, mob.damage.count, mob.damage.sides, mob.damage.bonus, mob.hitroll, mob.ac, mob.exp, mob.gold);
    return 0;
}
