// What follows from a mob's level, in the units of a CircleMUD-style editor.
#ifndef LEVEL_H
#define LEVEL_H

struct level_dice {
    int count, sides, bonus;
};

struct level_stats {
    int hitroll, ac, exp, gold;
    struct level_dice hp, damage;
};

// Returns NULL, or else why the level will not do.
const char *stats_at_level(int level, struct level_stats *stats);

#endif
