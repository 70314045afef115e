package baseline

import "math/rand/v2"

type role int

const (
	roleKnight role = iota
	roleMage
	roleCleric
	roleOgre
	roleSpider
)

// A fighter mirrors a level-10 creature of examples/rulesets/party.yaml.
type fighter struct {
	role              role
	hp, maxHP         int
	crit, block       float64
	weapons           int // each is 2d6+3
	mana, maxMana     int
	manaGain          int
	poisoned, stunned int // turns left
}

var (
	roster = [6]fighter{
		{role: roleKnight, maxHP: 110, crit: 100, block: 200, weapons: 1},
		{role: roleMage, maxHP: 77, crit: 100, block: 100, weapons: 1, maxMana: 30, manaGain: 3},
		{role: roleCleric, maxHP: 110, crit: 100, block: 100, weapons: 1, maxMana: 20, manaGain: 2},
		{role: roleOgre, maxHP: 165, crit: 200, block: 100, weapons: 2},
		{role: roleSpider, maxHP: 66, crit: 100, block: 100, weapons: 1},
		{role: roleSpider, maxHP: 66, crit: 100, block: 100, weapons: 1},
	}
	turnOrder = [6]int{4, 5, 1, 0, 2, 3}
)

func sampleParty(rng *rand.Rand) (win, rounds float64) {
	all := roster
	all[3].maxHP += roll(rng, 2, 20)
	for i := range all {
		all[i].hp, all[i].mana = all[i].maxHP, all[i].maxMana
	}
	heroes, monsters := all[:3], all[3:]
	for rounds = 1; ; rounds++ {
		for _, i := range turnOrder {
			switch {
			case all[i].hp <= 0:
				continue
			case i < 3:
				all[i].turn(rng, heroes, monsters)
			default:
				all[i].turn(rng, monsters, heroes)
			}
			if first(monsters) == nil {
				return 1, rounds
			}
			if first(heroes) == nil {
				return 0, rounds
			}
		}
	}
}

// sampleStrike resolves a single attack, and counts a hit as a win.
func sampleStrike(rng *rand.Rand) (win, rounds float64) {
	target := roster[3]
	roster[0].strike(rng, &target)
	if target.hp < 0 {
		return 1, 1
	}
	return 0, 1
}

func (f *fighter) turn(rng *rand.Rand, allies, enemies []fighter) {
	f.mana = min(f.maxMana, f.mana+f.manaGain)
	if f.poisoned > 0 {
		f.poisoned--
		f.hp -= roll(rng, 1, 4)
	}
	if f.stunned > 0 {
		f.stunned--
		return
	}
	if f.hp > 0 && !f.special(rng, allies, enemies) {
		f.strike(rng, weakest(enemies, false))
	}
}

// special uses the fighter's own action, if it has one that applies now.
func (f *fighter) special(rng *rand.Rand, allies, enemies []fighter) bool {
	switch {
	case f.role == roleKnight && rng.IntN(4) == 0:
		target := first(enemies)
		target.hp -= roll(rng, 1, 4)
		if rng.Float64() < 0.5 {
			target.stunned = 1
		}
	case f.role == roleMage && f.mana >= 15:
		f.mana -= 15
		for i := range enemies {
			if enemies[i].hp > 0 {
				enemies[i].hp -= roll(rng, 4, 6)
			}
		}
	case f.role == roleCleric && f.mana >= 10:
		hurt := weakest(allies, true)
		if hurt == nil {
			return false
		}
		f.mana -= 10
		hurt.hp = min(hurt.maxHP, hurt.hp+roll(rng, 3, 8)+10)
	case f.role == roleSpider:
		f.bite(rng, enemies)
	default:
		return false
	}
	return true
}

func (f *fighter) strike(rng *rand.Rand, target *fighter) {
	if rng.Float64() >= 0.85 {
		return
	}
	damage := float64(roll(rng, 2*f.weapons, 6) + 3*f.weapons)
	if rng.Float64() < limit(f.crit, target.block/3) && rng.Float64() >= limit(target.block, 3*f.crit) {
		damage *= 1 + limit(f.crit, 3*target.block)
	}
	target.hp -= int(damage + 1e-9)
}

func (f *fighter) bite(rng *rand.Rand, enemies []fighter) {
	target := &enemies[rng.IntN(len(enemies))]
	for target.hp <= 0 {
		target = &enemies[rng.IntN(len(enemies))]
	}
	if rng.Float64() < 0.85 {
		target.hp -= roll(rng, 2, 6) + 3
		if rng.Float64() < 0.3 {
			target.poisoned = 3
		}
	}
}

func limit(x, a float64) float64 { return x / (x + a) }

func first(side []fighter) *fighter {
	for i := range side {
		if side[i].hp > 0 {
			return &side[i]
		}
	}
	return nil
}

func weakest(side []fighter, belowHalf bool) *fighter {
	var found *fighter
	for i := range side {
		f := &side[i]
		if f.hp > 0 && (!belowHalf || 2*f.hp < f.maxHP) && (found == nil || f.hp < found.hp) {
			found = f
		}
	}
	return found
}
