package rpgmaker_test

import (
	"fmt"
	"runtime"
	"testing"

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
	baseline.Exact.Beside(b, 1, func() { must(open(files, ""))(b) })
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys>>20), "MB")
}

// BenchmarkRealBattles gives the cost of a battle for each row of odds.csv, with preparing spread over 2,000.
func BenchmarkRealBattles(b *testing.B) {
	const fights = 2000
	for i, r := range rowsOf(b, "odds.csv") {
		b.Run(fmt.Sprint(i+1, "-", r["project"]), func(b *testing.B) {
			session, text, setup := r.battle(b)
			request := app.FightRequest{Setup: setup, Solving: app.Solving{Method: "sampled", Fights: fights, Workers: 1}, Sides: app.Sides{Fight: text}, Brief: true}
			baseline.Party.Beside(b, fights, func() { must(session.Fight(b.Context(), request))(b) })
		})
	}
}
