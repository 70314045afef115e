package odds

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
)

// A Replay is one sampled fight, or run, in full.
type Replay struct {
	Number  int64 // counted from 1
	Events  []combat.Event
	Outcome combat.Outcome
	Rounds  int   // over all its stages
	Err     error // what stopped it, if Outcome is Failed
}

// MaxReplayEvents is the most that a replay may hold.
const MaxReplayEvents = 500_000

// Play replays fight number (counted from 1) of a seed, making the same draws as the sampler does.
func Play(ctx context.Context, plan *compile.Plan, seed uint64, number int64) (*Replay, error) {
	f, r := combat.NewFight(plan, combat.Mode{Trace: true}), &Replay{Number: number}
	f.Seed(seed, uint64(number-1))
	for f.Start(); ; f.NextStage() {
		for ; f.Outcome == combat.Ongoing; f.Step() {
			if len(f.Events) > MaxReplayEvents {
				return nil, fmt.Errorf("this fight has more than the limit of %d events to show: lower max_rounds", MaxReplayEvents)
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
		if r.Rounds += f.Round(); !f.HasNextStage() {
			break
		}
	}
	r.Events = slices.DeleteFunc(f.Events, func(e combat.Event) bool { return e.Idle() })
	r.Outcome, r.Err = f.Outcome, f.Err()
	return r, nil
}

// The fights that [Find] can look for, from the left side's view.
const (
	Best   = "best"
	Worst  = "worst"
	Median = "median"
)

// A standing ranks a finished fight: by how far it got, how it ended, and then the lead in hit points.
type standing struct {
	stage, outcome int
	lead           float64
}

var outcomeRanks = [combat.Failed + 1]int{combat.Loss: -1, combat.Win: 1}

func standingOf(f *combat.Fight) standing {
	var hp [2]float64
	for i, member := range f.Matchup().Members {
		hp[member.Side] += f.HP(i)
	}
	return standing{f.Matchup().Stage, outcomeRanks[f.Outcome], coarse(hp[compile.Left]) - coarse(hp[compile.Right])}
}

// Find returns the number of the best, worst or median of the first o.Fights fights of o.Seed.
func Find(ctx context.Context, plan *compile.Plan, o Options, which string) (int64, error) {
	if choices := []string{Best, Worst, Median}; !slices.Contains(choices, which) {
		return 0, fmt.Errorf("replay takes a fight's number or a word, and %q is neither%s", which, diag.Choices(which, choices))
	}
	if err := o.Check(); err != nil {
		return 0, err
	}
	type seen struct{ count, first int64 }
	note := func(all map[standing]seen, s standing, more seen) {
		if before, ok := all[s]; ok {
			more = seen{before.count + more.count, min(before.first, more.first)}
		}
		all[s] = more
	}
	c, fights := newCrew(plan, o, false), cmp.Or(o.Fights, firstWave)
	byWorker := make([]map[standing]seen, len(c.fights))
	for i := range byWorker {
		byWorker[i] = map[standing]seen{}
	}
	if o.Progress != nil {
		c.progress = func(done int64) { o.Progress(done, fights) }
	}
	err := c.each(ctx, 0, fights, func(worker int, f *combat.Fight, index int64) {
		PlayThrough(f)
		note(byWorker[worker], standingOf(f), seen{1, index})
	})
	if err != nil {
		return 0, err
	}
	all := byWorker[0]
	for _, other := range byWorker[1:] {
		for s, more := range other {
			note(all, s, more)
		}
	}
	ranked := slices.SortedFunc(maps.Keys(all), func(a, b standing) int {
		return cmp.Or(a.stage-b.stage, a.outcome-b.outcome, cmp.Compare(a.lead, b.lead))
	})
	below := map[string]int64{Worst: 0, Median: fights / 2, Best: fights - 1}[which]
	for ; below >= all[ranked[0]].count; ranked = ranked[1:] {
		below -= all[ranked[0]].count
	}
	return all[ranked[0]].first + 1, nil
}
