package odds

import (
	"context"
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/rules"
)

// What keeps a side from winning. Each says what an [Obstacle]'s Share and Name are.
const (
	NoTurn         = "no_turn"        // it takes no turn, in Share of the fights
	Held           = "held"           // it skips Share of its turns, most often for the status Name
	Idle           = "idle"           // it has nothing to use on Share of its turns
	Harmless       = "harmless"       // it makes no attack
	NoDamage       = "no_damage"      // Share of its attacks do no damage, or are cancelled
	Absorbed       = "absorbed"       // shields and answers stop Share of its damage
	Healing        = "healing"        // the foe regains Share of what it loses, most of it by Name
	Revival        = "revival"        // the foe gets up Times a fight, most often by Name
	Reinforcements = "reinforcements" // Times more foes arrive in a fight, most often by Name
	TooSlow        = "too_slow"       // none of those: it takes off Share of the foe's hit points
)

// An Obstacle is why a side all but never wins, as a few played fights show it.
type Obstacle struct {
	Kind        string
	Side, Stage int
	Name        string
	Share       float64
	Times       float64

	Fights          int
	Rounds          float64 // in a fight
	Dealt, Regained float64 // the hit points that the foe loses and gets back, in a round
	FoeHP           float64 // that it starts with
}

// A record sums what one side does and suffers in the fights that are watched.
type record struct {
	fightsWithTurn, acts, idles     float64
	attacks, hits, through, stopped float64 // against the other side
	hp, lost                        float64 // its own
	skips                           byName
	regained, revivals, arrivals    byName
}

// byName sums something by what brought it about.
type byName map[string]float64

func (b byName) total() (sum float64) {
	for _, name := range slices.Sorted(maps.Keys(b)) {
		sum += b[name]
	}
	return sum
}

func (b byName) most() (most string) {
	for _, name := range slices.Sorted(maps.Keys(b)) {
		if b[name] > b[most] {
			most = name
		}
	}
	return most
}

// A watch is the events of one stage, summed over some fights.
type watch struct {
	fights, rounds float64
	sides          [2]record
	hp             map[*compile.Member]float64
	hadTurn        [2]bool
}

// Why explains a result in which the left side all but never wins some fight, or in which most fights never end. For any other it is nil.
func Why(ctx context.Context, plan *compile.Plan, r *Result, seed uint64) []Obstacle {
	const allButNever = 0.01
	worst := 0
	for i, s := range r.Stages {
		if s.Loss+s.Draw > r.Stages[worst].Loss+r.Stages[worst].Draw {
			worst = i
		}
	}
	var sides []int
	switch s := r.Stages[worst]; {
	case r.Partial || s.Rounds.Mean() == 0:
	case r.OutOfRounds > 0.5:
		sides = []int{compile.Left, compile.Right}
	case s.Win < allButNever*s.Reached && s.Flight.Loss+s.Flight.Draw < s.Reached/2:
		sides = []int{compile.Left}
	}
	if sides == nil {
		return nil
	}
	w := watchStage(ctx, plan, worst, seed)
	var obstacles []Obstacle
	for i := 0; w.rounds > 0 && i < len(sides); i++ {
		o := w.obstacle(sides[i])
		o.Stage = worst
		obstacles = append(obstacles, o)
	}
	return obstacles
}

func watchStage(ctx context.Context, plan *compile.Plan, stage int, seed uint64) *watch {
	const mostFights, enoughSteps = 100, 20_000
	w := &watch{hp: map[*compile.Member]float64{}}
	for side := range w.sides {
		w.sides[side] = record{skips: byName{}, regained: byName{}, revivals: byName{}, arrivals: byName{}}
	}
	f, steps := combat.NewFight(plan, combat.Mode{Record: true}), 0
	for i := uint64(0); i < mostFights && steps < enoughSteps && ctx.Err() == nil; i++ {
		f.Seed(seed, i)
		for f.Start(); f.Matchup().Stage < stage; f.NextStage() {
			if f.Play(); !f.HasNextStage() {
				break
			}
			f.Events = f.Events[:0]
		}
		for w.hadTurn = [2]bool{}; f.Matchup().Stage == stage && ctx.Err() == nil; f.Step() {
			for i := range f.Events {
				w.note(&f.Events[i])
			}
			if f.Events, steps = f.Events[:0], steps+1; f.Outcome != combat.Ongoing {
				w.fights, w.rounds = w.fights+1, w.rounds+float64(f.Round())
				break
			}
		}
		f.Events = f.Events[:0]
	}
	return w
}

func (w *watch) note(e *combat.Event) {
	own := &w.sides[e.Actor.Side]
	switch e.Kind {
	case combat.Entered:
		if w.hp[e.Actor] = e.Left; e.Cause == nil {
			own.hp += e.Left
		} else {
			own.arrivals[e.Cause.Name]++
		}
	case combat.Paid, combat.Changed:
		if e.Name == rules.HP {
			w.hp[e.Actor] = e.Left
		}
	case combat.Used, combat.Wasted, combat.Waited, combat.Skipped:
		w.noteTurn(e)
	case combat.Cancelled:
		own.attacks++
	case combat.Lessened:
		own.stopped += e.Amount
	case combat.Hit:
		w.sides[e.Target.Side].lost += w.hp[e.Target] - e.Left
		if w.hp[e.Target] = e.Left; e.Target.Side != e.Actor.Side {
			own.attacks, own.hits = own.attacks+1, own.hits+min(1, e.Amount)
			own.through, own.stopped = own.through+e.Amount-e.Absorbed, own.stopped+e.Absorbed
		}
	case combat.Healed:
		if w.hp[e.Target] = e.Left; e.Round > 0 { // a rest is before the fight
			w.sides[e.Target.Side].regained[e.Cause.Name] += e.Amount
		}
	case combat.Revived:
		w.hp[e.Target] = e.Left
		w.sides[e.Target.Side].revivals[e.Cause.Name]++
	}
}

func (w *watch) noteTurn(e *combat.Event) {
	own := &w.sides[e.Actor.Side]
	switch {
	case e.Cause != nil && e.Cause.Kind != compile.CauseAction:
		return
	case e.Kind == combat.Used:
		own.acts++
	case e.Kind == combat.Skipped:
		own.skips[e.Name]++
	default:
		own.idles++
	}
	if !w.hadTurn[e.Actor.Side] {
		w.hadTurn[e.Actor.Side], own.fightsWithTurn = true, own.fightsWithTurn+1
	}
}

// obstacle names the first link that fails, in the chain from getting a turn to keeping the foe down.
func (w *watch) obstacle(side int) Obstacle {
	const most, nearlyAll = 0.75, 0.9
	own, foe := &w.sides[side], &w.sides[1-side]
	o := Obstacle{
		Side: side, Fights: int(w.fights), Rounds: w.rounds / w.fights,
		Dealt: foe.lost / w.rounds, Regained: foe.regained.total() / w.rounds, FoeHP: foe.hp / w.fights,
	}
	turns, undone := own.acts+own.idles+own.skips.total(), ratio(o.Regained, o.Dealt)
	stopped := ratio(own.stopped, own.stopped+own.through)
	enough := foe.lost >= nearlyAll*foe.hp // it would have won, had the foe stayed as it was left
	switch {
	case !enough && own.fightsWithTurn <= (1-nearlyAll)*w.fights:
		o.Kind, o.Share = NoTurn, 1-own.fightsWithTurn/w.fights
	case !enough && own.skips.total() >= most*turns:
		o.Kind, o.Share, o.Name = Held, own.skips.total()/turns, own.skips.most()
	case !enough && own.idles >= most*turns:
		o.Kind, o.Share = Idle, own.idles/turns
	case stopped >= nearlyAll || !enough && stopped >= most:
		o.Kind, o.Share = Absorbed, stopped
	case own.attacks == 0 && foe.lost == 0:
		o.Kind = Harmless
	case !enough && own.attacks > 0 && own.hits <= (1-nearlyAll)*own.attacks:
		o.Kind, o.Share = NoDamage, 1-own.hits/own.attacks
	case foe.revivals.total() >= most*w.fights && enough:
		o.Kind, o.Times, o.Name = Revival, foe.revivals.total()/w.fights, foe.revivals.most()
	case undone >= most || enough && undone >= 1-most:
		o.Kind, o.Share, o.Name = Healing, undone, foe.regained.most()
	case foe.arrivals.total() >= most*w.fights:
		o.Kind, o.Times, o.Name = Reinforcements, foe.arrivals.total()/w.fights, foe.arrivals.most()
	default:
		o.Kind, o.Share = TooSlow, chance(foe.lost-foe.regained.total(), foe.hp)
	}
	return o
}
