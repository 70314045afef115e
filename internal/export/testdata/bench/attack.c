// Three attacks, each exported and written by hand. Both take the same draws and must do the same damage.
// For each it prints: the name, the damage of both, and the least nanoseconds of CPU time that an attack took in both.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "diku_rules.h"
#include "duel_rules.h"
#include "party_rules.h"

// Like the exported functions, those written by hand are called and not merged into the loop.
#define CALLED __attribute__((noipa))
#define FULL 1000000

static uint64_t seed;

static double splitmix(void *state)
{
    uint64_t z = *(uint64_t *)state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return (double)(int64_t)((z ^ z >> 31) >> 11) * 0x1p-53;
}

// The copies follow their rulesets for any level and params, and say how the blow fell. They use ints wherever those will do.
typedef struct {
    double (*random)(void *);
    void *state;
    double crit_weight, weapon_sides, weapon_sides_per_level;
    int damage_cap, sanctuary_cap;
    bool mind_helps_aim;
} game;

typedef struct {
    int hp, level;
    double damage_taken;
    bool monster;
    int needs;
    double accuracy, crit, block, ac;
    int thac0, hitroll, damroll, str, str_add, dex, intelligence, wis;
    bool poisoned, sanctuary, unarmed;
    int dice, sides, bonus;
} fighter;

typedef struct {
    bool hit, crit, blocked;
    int damage, lost;
} blow;

static int roll(game *g, int count, int sides)
{
    int sum = count;
    while (count--) {
        sum += (int)(g->random(g->state) * sides);
    }
    return sum;
}

static int least(int a, int b) { return a < b ? a : b; }
static int most(int a, int b) { return a > b ? a : b; }

static void hurt(fighter *target, int damage, blow *b)
{
    b->damage = (int)(damage * target->damage_taken + 1e-9);
    b->lost = least(b->damage, target->hp);
    target->hp -= b->lost;
}

CALLED static void duel_by_hand(game *g, fighter *user, fighter *target, blow *b)
{
    if (user->hp > 0 && target->hp > 0) {
        b->hit = roll(g, 1, 20) >= user->needs;
        hurt(target, b->hit ? roll(g, 3, user->monster ? 7 : 6) + 4 : 0, b);
    }
}

static double limit(double x, double a) { return x <= 0 ? 0 : x / (x + a); }

static int chart_weapon(game *g, int level) { return level < 10 ? roll(g, 1, 6) : level < 20 ? roll(g, 2, 6) + 3 : roll(g, 3, 6) + 6; }

CALLED static void party_by_hand(game *g, fighter *user, fighter *target, blow *b)
{
    if (user->hp <= 0 || target->hp <= 0) {
        return;
    }
    b->hit = g->random(g->state) < user->accuracy;
    b->crit = g->random(g->state) < limit(user->crit, target->block / g->crit_weight);
    b->blocked = g->random(g->state) < limit(target->block, user->crit * g->crit_weight);
    double boost = b->crit && !b->blocked ? 1 + limit(user->crit, target->block * 3) : 1;
    int weapon = b->hit ? chart_weapon(g, user->level) + (user->monster ? chart_weapon(g, user->level) : 0) : 0;
    hurt(target, (int)(weapon * boost + 1e-9), b);
}

static const int to_hit[] = {-5, -5, -3, -3, -2, -2, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 3, 3, 4, 4, 5, 6, 7, 1, 2, 2, 2, 3};
static const int to_damage[] = {-4, -4, -2, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2, 7, 8, 9, 10, 11, 12, 14, 3, 3, 4, 5, 6};
static const int defence[] = {6, 5, 5, 4, 3, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, -1, -2, -3, -4, -4, -4, -5, -5, -5, -6, -6};

static int strength_row(fighter *f)
{
    int str = most(0, least(25, f->str - 2 * f->poisoned)), add = f->str_add;
    return str != 18 || add == 0 ? str : add <= 50 ? 26 : add <= 75 ? 27 : add <= 90 ? 28 : add <= 99 ? 29 : 30;
}

CALLED static void diku_by_hand(game *g, fighter *user, fighter *target, blow *b)
{
    if (user->hp <= 0 || target->hp <= 0) {
        return;
    }
    int row = strength_row(user), aim = user->thac0 - user->hitroll - to_hit[row], damage = 0;
    if (g->mind_helps_aim) {
        aim -= (int)((user->intelligence - 13) / 1.5) + (int)((user->wis - 13) / 1.5);
    }
    int armour = most(-10, (int)(target->ac + defence[most(0, least(25, target->dex))]));
    b->hit = roll(g, 1, 20) >= least(20, most(2, aim - armour));
    if (b->hit) {
        int weapon = user->unarmed ? roll(g, 1, 3) - 1
            : user->monster        ? roll(g, user->dice, user->sides) + user->bonus
                                   : roll(g, 1, (int)(g->weapon_sides + g->weapon_sides_per_level * user->level + 1e-9));
        damage = most(1, weapon + user->damroll + to_damage[row]);
        if (target->sanctuary) {
            damage = g->sanctuary_cap > 0 ? least(damage, g->sanctuary_cap) : damage >= 2 ? damage / 2 : damage;
        }
    }
    hurt(target, least(g->damage_cap, damage), b);
}

#define TIME(attack, target, damage, best) \
    do { \
        seed = 1, damage = 0; \
        clock_t start = clock(); \
        for (int i = 0; i < count; i++) { \
            target.hp = FULL; \
            attack; \
            damage += FULL - (int)target.hp; \
        } \
        best = fmin(best, (double)(clock() - start) * 1e9 / CLOCKS_PER_SEC / count); \
    } while (0)

#define COMPARE(name, action, user_kind, target_kind, level, ...) \
    do { \
        static name##_rules rules; \
        name##_creature user, target; \
        name##_outcome outcome; \
        name##_init(&rules, splitmix, &seed); \
        name##_spawn(&rules, &user, user_kind, level); \
        name##_spawn(&rules, &target, target_kind, level); \
        fighter pair[] = {__VA_ARGS__}; \
        blow b; \
        double exported = INFINITY, by_hand = INFINITY; \
        long damage = 0, hand_damage = 0; \
        for (int round = 0; round < rounds; round++) { \
            TIME(name##_act(&rules, action, &user, &target, &outcome), target, damage, exported); \
            TIME(name##_by_hand(&g, &pair[0], &pair[1], &b), pair[1], hand_damage, by_hand); \
        } \
        printf(#name " %ld %ld %f %f 0\n", damage, hand_damage, exported, by_hand); \
    } while (0)

int main(int argc, char **argv)
{
    int rounds = argc > 1 ? 10 * atoi(argv[1]) : 1, count = 20000;
    game g = {splitmix, &seed, .crit_weight = 3, .weapon_sides = 2, .weapon_sides_per_level = 0.95, .damage_cap = 100, .mind_helps_aim = true};
    COMPARE(duel, DUEL_ACTION_STRIKE, DUEL_CREATURE_KNIGHT, DUEL_CREATURE_OGRE, 1, {FULL, .needs = 2}, {FULL, .damage_taken = 1});
    COMPARE(party, PARTY_ACTION_STRIKE, PARTY_CREATURE_KNIGHT, PARTY_CREATURE_OGRE, 10,
        {FULL, 10, .accuracy = 0.85, .crit = 100}, {FULL, .damage_taken = 1, .block = 100});
    COMPARE(diku, DIKU_ACTION_SWING, DIKU_CREATURE_WARRIOR, DIKU_CREATURE_MOB, 12,
        {FULL, 12, .thac0 = 10, .damroll = 1, .str = 16, .intelligence = 13, .wis = 13}, {FULL, .damage_taken = 1, .ac = 2, .dex = 11});
    return 0;
}
