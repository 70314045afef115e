// Only this file sees the exported header, since a MUD's own headers define log and bool in their own way.
#include <stddef.h>

#include "level.h"
#include "rules/mud_rules.h"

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

static struct level_dice dice_between(int count, double least, double most)
{
    return (struct level_dice){count, count ? 1 + (int)(most - least) / count : 0, (int)least - count};
}

const char *stats_at_level(int level, struct level_stats *stats)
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
    stats->hp = dice_between(hp_dice, made[0].hp, made[1].hp);
    stats->damage = dice_between(die.rolled - hp_dice, damage[0], damage[1]);
    stats->hitroll = 20 - (int)made[0].thac0;
    stats->ac = 10 * (int)made[0].ac;
    stats->exp = (int)made[0].exp;
    stats->gold = (int)made[0].gold;
    return NULL;
}
