package odds

import (
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/dist"
)

// A turn is what a race has learnt of one side by watching it take every branch of one turn.
type turn struct {
	damage dist.Dist
	steps  []step // only for detail
}

type step struct {
	at      combat.Progress
	earlier dist.Dist // the damage done before it; the chances sum to that of reaching it
	events  []stepEvent
}

type stepEvent struct {
	combat.Event
	p       float64
	earlier float64 // damage done before it within the step
}

// spar runs one path of a walk on a duel whose sides cannot fall.
func (r *race) spar(d *duel, run func()) error {
	f := r.fight
	f.Events = f.Events[:0]
	f.Spar(d.Matchup, d.builds)
	run()
	r.left.paths, f.Work = r.left.paths-1-len(f.Events)-f.Work/4, 0
	if f.Outcome == combat.Failed {
		return f.Err()
	}
	if r.left.paths < 0 || f.Outcome == combat.Win || f.Outcome == combat.Loss {
		return ErrTooLarge
	}
	return nil
}

func (r *race) watchOrder(d *duel) error {
	for r.walk.Start(); r.walk.Next(); {
		if err := r.spar(d, r.fight.Open); err != nil {
			return err
		}
		d.first[r.fight.Current()] += r.walk.P
	}
	return nil
}

// watchTurn finds the damage of a side's whole turn. Each step is watched once, and
// their damages are summed as distributions, so several actions or repeats a turn do not multiply the paths.
func (r *race) watchTurn(d *duel, side int) error {
	f := r.fight
	var total dist.Builder
	for pending := []step{{earlier: dist.Point(0)}}; len(pending) > 0; pending = pending[1:] {
		s := pending[0]
		var next []combat.Progress
		var damages []dist.Builder
		for r.walk.Start(); r.walk.Next(); {
			if err := r.spar(d, func() { f.StepFrom(side, s.at) }); err != nil {
				return err
			}
			i := slices.Index(next, f.Progress())
			if i < 0 {
				i, next, damages = len(next), append(next, f.Progress()), append(damages, dist.Builder{})
				damages[i].Grow(32)
			}
			damages[i].Add(combat.Untiring-f.HP(1-side), r.walk.P)
			s.note(f.Events, r.walk.P)
		}
		d.turns[side].steps = append(d.turns[side].steps, s)
		for i, at := range next {
			damage := damages[i].Dist()
			if r.left.flow -= 32 * len(damage) * len(s.earlier); r.left.flow < 0 {
				return ErrTooLarge
			}
			if sum := dist.Sum(s.earlier, damage); at == (combat.Progress{}) {
				total.Mix(sum, 1)
			} else {
				pending = joinPending(pending, step{at: at, earlier: sum})
			}
		}
	}
	d.turns[side].damage = total.Dist()
	return nil
}

// joinPending adds a step after the one under way, as part of another if that starts from the same point.
func joinPending(pending []step, s step) []step {
	i := 1 + slices.IndexFunc(pending[1:], func(other step) bool { return other.at == s.at })
	if i == 0 {
		return append(pending, s)
	}
	var both dist.Builder
	both.Mix(pending[i].earlier, 1)
	both.Mix(s.earlier, 1)
	pending[i].earlier = both.Dist()
	return pending
}

func (s *step) note(events []combat.Event, p float64) {
	earlier := 0.0
	for _, e := range events {
		s.events = append(s.events, stepEvent{e, p, earlier})
		if e.Kind == combat.Hit {
			earlier += e.Amount
		}
	}
}
