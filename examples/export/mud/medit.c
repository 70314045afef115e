// The level command of a mob editor: the builder gives a level, and the rest follows.
//
//   steelyard -r diku export --to c --dir rules --prefix mud
//   gcc medit.c level.c rules/mud_rules.c -lm -o medit && ./medit 12
#include <stdio.h>
#include <stdlib.h>

#include "level.h"

struct mob {
    const char *name;
    int level;
    struct level_stats stats;
};

static int do_level(struct mob *mob, const char *argument)
{
    struct level_stats s;
    const char *refusal = stats_at_level(atoi(argument), &s);
    if (refusal) {
        printf("No change: %s.\n", refusal);
        return 1;
    }
    mob->level = atoi(argument);
    mob->stats = s;
    printf("%s, level %d: hp %dd%d+%d, damage %dd%d+%d, hitroll %d, AC %d, exp %d, gold %d\n", mob->name, mob->level,
        s.hp.count, s.hp.sides, s.hp.bonus, s.damage.count, s.damage.sides, s.damage.bonus, s.hitroll, s.ac, s.exp, s.gold);
    return 0;
}

int main(int argc, char **argv)
{
    struct mob mob = {.name = "A marsh hag"};
    return do_level(&mob, argc > 1 ? argv[1] : "1");
}
