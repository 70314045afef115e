package baseline

import "math/rand/v2"

// A duelist mirrors a creature of examples/rulesets/duel.yaml.
type duelist struct{ hp, needs, dice, sides, bonus int }

var (
	knight = duelist{hp: 254, needs: 2, dice: 3, sides: 6, bonus: 4}
	ogre   = duelist{hp: 300, needs: 6, dice: 3, sides: 7, bonus: 4}
)

func sampleDuel(rng *rand.Rand) (win, rounds float64) {
	left, right := knight.hp, ogre.hp
	for rounds = 1; ; rounds++ {
		if right -= knight.swing(rng); right <= 0 {
			return 1, rounds
		}
		if left -= ogre.swing(rng); left <= 0 {
			return 0, rounds
		}
	}
}

func (d *duelist) swing(rng *rand.Rand) int {
	if roll(rng, 1, 20) < d.needs {
		return 0
	}
	return roll(rng, d.dice, d.sides) + d.bonus
}

// solveDuel races the two sides' times to kill, each found by plain convolution.
func solveDuel() (win, rounds float64) {
	kills, dies := knight.timeToKill(ogre.hp), ogre.timeToKill(knight.hp)
	leftAlive, rightAlive := 1.0, 1.0
	for i := range min(len(kills), len(dies)) {
		rounds += leftAlive * rightAlive
		win += kills[i] * leftAlive
		rightAlive -= kills[i]
		leftAlive -= dies[i]
	}
	return win, rounds
}

// timeToKill returns the chance that the target falls in each round.
func (d *duelist) timeToKill(hp int) []float64 {
	damage := d.damage()
	taken, next := make([]float64, hp), make([]float64, hp)
	taken[0] = 1
	var falls []float64
	for alive, reach := 1.0, 1; alive > 1e-15; taken, next = next, taken {
		clear(next)
		for amount, p := range damage[:min(hp, len(damage))] {
			if p == 0 {
				continue
			}
			for i, q := range taken[:min(reach, hp-amount)] {
				next[amount+i] += p * q
			}
		}
		reach = min(hp, reach+len(damage)-1)
		standing := 0.0
		for _, p := range next[:reach] {
			standing += p
		}
		falls = append(falls, alive-standing)
		alive = standing
	}
	return falls
}

// damage returns the chance of each amount of damage in one swing.
func (d *duelist) damage() []float64 {
	hit := float64(21-d.needs) / 20
	odds := make([]float64, d.bonus+1)
	odds[d.bonus] = hit
	for range d.dice {
		next := make([]float64, len(odds)+d.sides)
		for amount, p := range odds {
			for face := 1; face <= d.sides; face++ {
				next[amount+face] += p / float64(d.sides)
			}
		}
		odds = next
	}
	odds[0] += 1 - hit
	return odds
}
