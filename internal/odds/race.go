package odds

import (
	"context"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/dist"
)

// A race solves duels in which every turn is alike, by comparing the two sides' times to kill.
type race struct {
	ctx        context.Context
	plan       *compile.Plan
	tally      *tally
	left       budget
	walk       dist.Walk
	fight      *combat.Fight
	rough      bool
	unresolved float64
}

// A race's multiplications run through arrays in order, so its budget buys this many for one of the states solver's.
const raceSpeed = 5

// solveRace gives ErrTooLarge for a plan that is no race, as for one past the budget.
func solveRace(ctx context.Context, plan *compile.Plan, detail bool, limit budget, rough bool) (*Result, error) {
	for _, m := range plan.Matchups {
		if !m.Stateless || plan.Play.Solved || len(m.Members) != 2 || len(m.Party.Stages) != 1 || m.Members[0].Side == m.Members[1].Side {
			return nil, ErrTooLarge
		}
	}
	r := &race{ctx: ctx, plan: plan, rough: rough, tally: newTally(plan, detail), left: budget{paths: limit.paths / 4, flow: limit.flow * raceSpeed}}
	r.fight = combat.NewFight(plan, combat.Mode{Walk: &r.walk, Work: limit.perRoll(), Record: detail})
	for _, m := range plan.Matchups {
		if err := r.matchup(m); err != nil {
			return nil, exactError(err)
		}
	}
	result := r.tally.result(Race, 1)
	result.Unresolved = r.unresolved
	return result, nil
}

// matchup runs a race for each pair of builds, such as each strength that a side can be rolled with.
func (r *race) matchup(m *compile.Matchup) error {
	var builds [2][]combat.Build
	for side := range builds {
		var err error
		if builds[side], err = r.fight.Builds(m, side); err != nil {
			return err
		}
		for _, build := range builds[side] {
			if build.HP.Min() <= 0 || build.HP.Max() >= combat.Untiring {
				return ErrTooLarge
			}
		}
	}
	const pathsPerPair = 100
	if r.left.paths -= pathsPerPair * len(builds[0]) * len(builds[1]); r.left.paths < 0 {
		return ErrTooLarge
	}
	for _, left := range builds[compile.Left] {
		for _, right := range builds[compile.Right] {
			if err := r.duel(m, [2]combat.Build{left, right}); err != nil {
				return err
			}
		}
	}
	return nil
}

// A duel is one race. Its arrays are by side.
type duel struct {
	*compile.Matchup
	builds [2]combat.Build
	chance float64
	first  [2]float64 // the chance of going first in a round
	turns  [2]turn
	clocks [2]*clock // how long the side lasts
	rounds int       // how many were worked out
	won    float64   // the chance that it comes up and is won
}

func (r *race) duel(m *compile.Matchup, builds [2]combat.Build) error {
	d := &duel{Matchup: m, builds: builds, chance: m.Party.P * m.P * builds[0].HP.Total() * builds[1].HP.Total()}
	if d.chance == 0 {
		return nil
	}
	if err := r.watchOrder(d); err != nil {
		return err
	}
	for side := range d.turns {
		if err := r.watchTurn(d, side); err != nil {
			return err
		}
		var err error
		if d.clocks[1-side], err = newClock(builds[1-side].HP, d.turns[side].damage, &r.left.flow); err != nil {
			return err
		}
		if r.rough {
			d.clocks[1-side].spectrum = newSpectrum(d.clocks[1-side])
		}
	}
	r.tally.enter(m, d.chance, d.first[compile.Left])
	if err := r.run(d); err != nil {
		return err
	}
	if d.Bounties != nil {
		r.fight.Spar(m, builds)
		r.tally.loot(r.fight, m.Sides[compile.Right], d.won)
	}
	if !r.tally.detail {
		return nil
	}
	return r.describe(d)
}

// run takes both clocks through the rounds together, and stops when either side is surely out.
func (r *race) run(d *duel) error {
	left, right := d.clocks[compile.Left], d.clocks[compile.Right]
	for round := 1; ; round++ {
		if !left.tick() || !right.tick() {
			return ErrTooLarge
		}
		d.rounds = round
		// Order matters only if both would strike the last blow in the same round.
		both := left.falls(round) * right.falls(round)
		won := d.chance * (right.falls(round)*left.standing[round] + both*d.first[compile.Left])
		d.won += won
		r.tally.end(d.Matchup, combat.Win, round, won)
		r.tally.end(d.Matchup, combat.Loss, round, d.chance*(left.falls(round)*right.standing[round]+both*d.first[compile.Right]))
		switch going := left.standing[round] * right.standing[round]; {
		case round == r.plan.Rules.MaxRounds:
			r.tally.end(d.Matchup, combat.OutOfRounds, round, d.chance*going)
			return nil
		case going < mostInFlight/10:
			r.unresolved += d.chance * going
			return nil
		case round%256 == 0 && r.ctx.Err() != nil:
			return r.ctx.Err()
		}
	}
}

// describe tallies the detail: what the winner has left, and what each action did.
func (r *race) describe(d *duel) error {
	for side, own := range d.clocks {
		foe, first := d.clocks[1-side], d.first[side]
		// By the number of the other side's turns so far: the chance that this side wins then, and that it takes a turn.
		wins, acts := make([]float64, d.rounds+1), make([]float64, d.rounds)
		for round := 1; round <= d.rounds; round++ {
			wins[round-1] += first * foe.falls(round)
			wins[round] += (1 - first) * foe.falls(round)
			acts[round-1] = first*own.standing[round-1] + (1-first)*own.standing[round]
		}
		taken, dealt := own.after(wins), foe.after(acts)
		hpLeft := own.remaining(taken)
		r.tallyEnd(d, side, Ending(side), hpLeft)
		r.tallyEnd(d, 1-side, Ending(side), dist.Point(0).Scale(hpLeft.Total()))
		if own.standing[d.rounds]*foe.standing[d.rounds] > 0 && d.rounds == r.plan.Rules.MaxRounds {
			draws := make([]float64, d.rounds+1)
			draws[d.rounds] = foe.standing[d.rounds]
			r.tallyEnd(d, side, Drawn, own.remaining(own.after(draws)))
		}
		if r.left.flow < 0 {
			return ErrTooLarge
		}
		r.tally.counts.FellInRoundOne[0][d.Members[1-side].Index] += d.chance * foe.falls(1) * acts[0]
		r.tallyTurn(d, &d.turns[side], foe, dealt)
	}
	return nil
}

// tallyEnd counts one side's hit points after an ending. Their chances sum to the ending's.
func (r *race) tallyEnd(d *duel, side int, ending Ending, hp dist.Dist) {
	stage, weight := &r.tally.stages[0], d.chance*hp.Total()
	if weight == 0 {
		return
	}
	end := &stage.members[d.Members[side].Index].ends[ending]
	end.P, end.HP = end.P+weight, end.HP+weight*hp.Mean()
	for i := range end.Resources {
		end.Resources[i] += weight * d.builds[side].Resource(i)
	}
	for _, o := range hp {
		stage.hp[side][ending].add(o.Value, d.chance*o.P)
	}
	if ending == Ending(1-side) {
		end.Falls, stage.casualty[side] = end.Falls+weight, stage.casualty[side]+weight
	}
	if ending == Lost && side == compile.Left {
		r.tally.casualty += weight
	}
}

// tallyTurn weights each event of a turn by how often the foe is still standing when it would happen.
func (r *race) tallyTurn(d *duel, t *turn, foe *clock, dealt []float64) {
	standing := map[float64]float64{} // by the damage done earlier in the turn
	for _, step := range t.steps {
		for i := range step.events {
			e, weight := &step.events[i], 0.0
			for _, earlier := range step.earlier {
				damage := earlier.Value + e.earlier
				if _, known := standing[damage]; !known {
					standing[damage] = foe.survives(dealt, damage)
				}
				weight += earlier.P * standing[damage]
			}
			if weight > 0 {
				r.tally.counts.Event(&e.Event, d.chance*e.p*weight, 0)
			}
		}
	}
}
