package odds

import (
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/dist"
)

// A Result is how a fight or a whole run goes for the left side.
type Result struct {
	Method string // Exact or Sampled
	Solver string // Race, States or Sampled

	Play    string // "" for the lists
	AtLeast bool   // better play than was found may win more

	Win, Loss, Draw float64
	OutOfRounds     float64 // the part of Draw that is max_rounds passing
	Flight          Flight
	Rounds          float64 // the mean, summed over a run's fights

	Unresolved   float64 // exact: the probability left over
	Margin       float64 // sampled: half the 95% Wilson interval on Win
	RoundsMargin float64 // sampled: half the 95% interval on Rounds
	Fights       int64   // sampled: how many
	Partial      bool    // it was stopped early

	Casualty float64 // with Options.Detail: the chance that one of the left side is out when the fight, or wherever the run, ends

	Stages      []Stage
	MatchupWins []float64         // for each of the plan's matchups, the chance that it comes up and is won
	Spoils      [][]compile.Spoil // and those of its victories, if it has any and they differ in what they pay
	RoughSpoils bool              // they were sampled, though the odds are exact
}

// Flight is the parts of a win, a loss and a draw in which the fight ended because somebody left it standing.
type Flight struct{ Win, Loss, Draw float64 }

// A Stage is one fight of a run, or the only one.
type Stage struct {
	Name                     string
	Reached, Win, Loss, Draw float64 // chances out of all runs, so that Win+Loss+Draw is Reached
	Flight                   Flight  // likewise

	// The rest is given that the stage is reached.
	FirstStrike float64 // the chance that the left side acts first
	Rounds      dist.Dist

	// Only with Options.Detail. Arrays are by side.
	HP           [2][Endings]dist.Dist // the side's total, given an ending; empty if that does not happen
	HPLeft       [2]dist.Dist          // of those, the one given that the side wins
	Casualty     [2]float64            // the chance that at least one of the side is out at the end
	LargestTaken float64               // the most damage that one of the left side can take at once
	Creatures    []Creature
}

// A Creature is how one member of a stage fares, given that it is there.
type Creature struct {
	Member          *compile.Member
	Present         float64
	Falls           float64 // the chance that it is out at the end
	FallsInRoundOne float64
	Flees           float64   // the chance that it leaves standing
	HPLeft          float64   // the mean, given that its side wins
	ResourcesLeft   []float64 // likewise, in the order of Member.Resources
	End             End       // however the fight ends
	Ends            [Endings]End
	Actions         []Action
}

// An Action is what one of a creature's actions, or a status or hook on it, does in an average fight.
type Action struct {
	Cause           *compile.Cause
	Uses, Wasted    float64
	Attempts, Hits  float64 // times that it was rolled for damage against a target, and did some
	Damage, Healing float64 // damage is as rolled, overkill included; healing is as received
	Revivals        float64 // creatures that it gets up
	Arrivals        float64 // creatures that it summons or brings in
	LargestHit      float64
	LargestIsSeen   bool   // LargestHit is only the largest that sampling came across
	Unused          string // for a listed action that is never used, why
}

// Why an action is never used, besides the names of combat's reasons.
const (
	UnusedShadowed    = "shadowed"    // an earlier entry is always taken
	UnusedUntriggered = "untriggered" // a reaction to something that never happens
	UnusedNotChosen   = "not_chosen"  // by a player who stands in for the list
	UnusedNoTurn      = "no_turn"     // the creature never gets to act
)

// z95 is the normal quantile of a two-sided 95% interval.
const z95 = 1.959963984540054

// Wilson returns the Wilson interval for a share of count trials, z standard deviations wide on each side.
func Wilson(share, count, z float64) (low, high float64) {
	spread := float64(z*z) / count
	centre := (share + spread/2) / (1 + spread)
	half := z * math.Sqrt(share*(1-share)/count+spread/count/4) / (1 + spread)
	return max(0, centre-half), min(1, centre+half)
}

// ratio is a/b, or 0 for something that never happens.
func ratio(a, b float64) float64 {
	if b <= 0 {
		return 0
	}
	return a / b
}

func chance(a, b float64) float64 { return min(1, max(0, ratio(a, b))) }

// result reads a tally whose weights add up to total.
func (t *tally) result(solver string, total float64) *Result {
	r := &Result{Method: Exact, Solver: solver, Play: t.plan.Play.Name, AtLeast: t.plan.Play.AtLeast}
	for i := range t.stages {
		s := &t.stages[i]
		stage := t.stageResult(i, total, solver == Sampled)
		r.Stages = append(r.Stages, stage)
		r.Win, r.Loss, r.Draw = stage.Win, r.Loss+stage.Loss, r.Draw+stage.Draw
		r.OutOfRounds += chance(s.outcomes[combat.OutOfRounds], total)
		r.Flight = Flight{stage.Flight.Win, r.Flight.Loss + stage.Flight.Loss, r.Flight.Draw + stage.Flight.Draw}
		r.Rounds += float64(stage.Rounds.Mean() * stage.Reached)
	}
	for i, wins := range t.matchupWins {
		r.MatchupWins, r.Spoils = append(r.MatchupWins, chance(wins, total)), append(r.Spoils, t.hauls[i].list())
	}
	r.Casualty = chance(t.casualty, total)
	return r
}

func (t *tally) stageResult(index int, total float64, sampled bool) Stage {
	s, stage := &t.stages[index], t.plan.Stages[index]
	r := Stage{
		Name: stage.Name, Reached: chance(s.reached, total),
		Win: chance(s.outcomes[combat.Win], total), Loss: chance(s.outcomes[combat.Loss], total),
		Draw:        chance(s.outcomes[combat.BothOut]+s.outcomes[combat.OutOfRounds], total),
		Flight:      Flight{chance(s.fled[combat.Win], total), chance(s.fled[combat.Loss], total), chance(s.fled[combat.BothOut], total)},
		FirstStrike: chance(s.leftFirst, s.reached), Rounds: dist.FromWeights(0, s.rounds).Scale(ratio(1, s.reached)),
	}
	if !t.detail {
		return r
	}
	for side := range s.hp {
		for ending := range Endings {
			hp := s.hp[side][ending].dist()
			r.HP[side][ending] = hp.Scale(ratio(1, hp.Total()))
		}
		r.HPLeft[side], r.Casualty[side] = r.HP[side][side], chance(s.casualty[side], s.reached)
	}
	counts := t.counts.In(stage)
	r.LargestTaken = counts.LargestOnLeft
	for i, m := range s.members {
		c := Creature{
			Member: stage.Members[i], Present: chance(m.present, s.reached),
			FallsInRoundOne: chance(counts.FellInRoundOne[index][i], m.present), Flees: chance(m.fled, m.present),
		}
		all := newEndTally(c.Member)
		for ending := range Endings {
			all.add(&m.ends[ending])
			c.Ends[ending] = m.ends[ending].result(m.present)
		}
		c.End, c.Falls = all.result(m.present), chance(all.Falls, m.present)
		c.HPLeft, c.ResourcesLeft = c.Ends[c.Member.Side].HP, c.Ends[c.Member.Side].Resources
		r.Creatures = append(r.Creatures, c)
	}
	acted := make([]bool, len(stage.Members))
	for _, cause := range stage.Causes {
		c := &counts.Causes[cause.Index]
		if slices.Max(c.Passed[:]) > 0 || cause.Kind == compile.CauseAction && c.Uses > 0 {
			acted[cause.Member.Index] = true
		}
	}
	for _, cause := range stage.Causes {
		c, m := &counts.Causes[cause.Index], &s.members[cause.Member.Index]
		if cause.Kind == compile.CauseRest || !cause.Listed && c.Uses+c.Wasted+c.Attempts+c.Healing+c.Arrivals == 0 {
			continue
		}
		unused := whyUnused(c, cause, m.present > 0, acted[cause.Member.Index])
		if unused != "" && t.plan.Play.Name != "" && cause.Member.Side == compile.Left && cause.Kind == compile.CauseAction {
			unused = UnusedNotChosen
		}
		creature := &r.Creatures[cause.Member.Index]
		creature.Actions = append(creature.Actions, Action{
			Cause: cause, Uses: ratio(c.Uses, m.present), Wasted: ratio(c.Wasted, m.present),
			Attempts: ratio(c.Attempts, m.present), Hits: ratio(c.Hits, m.present),
			Damage: ratio(c.Damage, m.present), Healing: ratio(c.Healing, m.present),
			Revivals: ratio(c.Revivals, m.present), Arrivals: ratio(c.Arrivals, m.present),
			LargestHit: c.Largest, LargestIsSeen: sampled && c.Unbounded, Unused: unused,
		})
	}
	return r
}

func whyUnused(c *combat.Count, cause *compile.Cause, present, acted bool) string {
	commonest := combat.NoReason
	for reason, count := range c.Passed {
		if count > c.Passed[commonest] {
			commonest = combat.Reason(reason)
		}
	}
	switch {
	case !cause.Listed || c.Uses+c.Swapped > 0 || !present:
		return ""
	case cause.Never:
		return combat.ReasonCondition.String()
	case c.Passed[combat.ReasonNotPicked] > 0:
		return combat.ReasonNotPicked.String()
	case commonest != combat.NoReason:
		return commonest.String()
	case cause.Kind == compile.CauseReaction:
		return UnusedUntriggered
	case !acted:
		return UnusedNoTurn
	}
	return UnusedShadowed
}
