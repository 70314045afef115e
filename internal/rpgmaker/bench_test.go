package rpgmaker_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/baseline"
)

// large is a project with 2,000 skills and 2,000 enemies, no two alike.
func large() map[string][]byte {
	const count = 2000
	changes := edit{}
	for i := 2; i <= 30; i++ {
		changes[fmt.Sprint("state", i)] = fields{"autoRemovalTiming": 1, "maxTurns": 3, "removeByDamage": i%6 == 0, "chanceByDamage": 50, "traits": list(trait(22, 1, -0.1))}
	}
	for i := 2; i <= count; i++ {
		changes[fmt.Sprint("skill", i)] = fields{
			"name": fmt.Sprint("Spell ", i), "mpCost": i % 20, "hitType": i % 3, "effects": list(effect(21, 2+i%29, 0.5, 0)),
			"damage": fields{"type": 1, "variance": 20, "elementId": i % 9, "formula": fmt.Sprintf("%d + a.mat * 2 - b.mdf * 2", i)},
		}
		changes[fmt.Sprint("enemy", i)] = fields{
			"name": fmt.Sprint("Beast ", i), "params": stats(100+i, i%90), "actions": list(uses(1, 5), uses(i, 5), uses(count+2-i, 4, 1, 1, 2)),
			"traits": list(sureToHit, trait(22, 1, 0.05), trait(31, 1, 0), trait(11, i%9, 2), trait(13, 2+i%29, 0.5)),
		}
		if i%4 == 0 {
			changes[fmt.Sprint("troop", i/4)] = fields{"members": list(fields{"enemyId": i}, fields{"enemyId": i - 1}, fields{"enemyId": i - 1})}
		}
	}
	return arena(changes)
}

func BenchmarkOpenLarge(b *testing.B) {
	files := large()
	b.ReportAllocs()
	for b.Loop() {
		must(open(files, ""))(b)
	}
	baseline.Exact.Compare(b, 1)
}

// BenchmarkRealBattles gives the median cost of one battle over the rows of odds.csv, with preparing spread over 10,000.
func BenchmarkRealBattles(b *testing.B) {
	const fights = 10_000
	var costs []time.Duration
	for b.Loop() {
		for _, r := range rowsOf(b, "odds.csv") {
			session, text, setup := r.battle(b)
			start := time.Now()
			must(session.Fight(b.Context(), app.FightRequest{Setup: setup, Solving: app.Solving{Fights: fights, Workers: 1}, Sides: app.Sides{Fight: text}, Brief: true}))(b)
			costs = append(costs, time.Since(start)/fights)
		}
	}
	slices.Sort(costs)
	each := b.Elapsed() / time.Duration(b.N)
	baseline.Party.Compare(b, int(each/costs[len(costs)/2]))
}
