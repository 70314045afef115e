package lint

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

const (
	// weakerBy is how much more often a level must lose to the one below than beat it: 55 to 45.
	weakerBy = 0.1
	// mostSteps is how many steps from level to level are all fought. With more, only those that look uneven are.
	mostSteps    = 400
	mirrorRounds = 200
)

// A step is a creature's move up from one level to the next.
type step struct {
	species  int
	from, to *specimen
	lead     *odds.Result // of to against from, if it is weaker
}

func weakerLevels(ctx context.Context, r *rules.Ruleset, all []species, o odds.Options) ([]Warning, error) {
	total := 0
	for _, s := range all {
		total += len(s.specimens) - 1
	}
	var steps []*step
	for i, s := range all {
		for j := 1; j < len(s.specimens); j++ {
			if total <= mostSteps || j == 1 || s.uneven(j) {
				steps = append(steps, &step{species: i, from: s.specimens[j-1], to: s.specimens[j]})
			}
		}
	}
	err := balance.Each(ctx, len(steps), o, func(i int, o odds.Options) error {
		steps[i].fight(ctx, r, o)
		return nil
	})
	var warnings []Warning
	for i, s := range all {
		if weak := slices.DeleteFunc(slices.Clone(steps), func(st *step) bool { return st.species != i || st.lead == nil }); len(weak) > 0 {
			warnings = append(warnings, Warning{WeakerLevel, s.Span, describeSteps(s.Name, weak)})
		}
	}
	return warnings, err
}

// uneven reports whether, at a specimen, some stat goes against its trend or a ladder gives other abilities.
func (s species) uneven(at int) bool {
	first, last, from, to := s.specimens[0], s.specimens[len(s.specimens)-1], s.specimens[at-1], s.specimens[at]
	for i := range to.stats {
		if change := to.stats[i] - from.stats[i]; change != 0 && change*(last.stats[i]-first.stats[i]) <= 0 {
			return true
		}
	}
	return !slices.EqualFunc(from.slots, to.slots, func(a, b compile.Slot) bool { return a.Share == b.Share && slices.Equal(a.Swaps, b.Swaps) })
}

// fight plays more and more fights for as long as the higher level may be the weaker.
func (s *step) fight(ctx context.Context, r *rules.Ruleset, o odds.Options) {
	plan, err := stage(r, mirrorRounds, s.to.neutral(), s.from.neutral())
	if err != nil {
		return
	}
	for _, fights := range []int64{200, 1000, 5000, 25_000} {
		o.Method, o.Fights = odds.Sampled, fights
		result, err := odds.Solve(ctx, plan, o)
		if err != nil {
			return
		}
		deficit, noise := result.Loss-result.Win, math.Sqrt((result.Loss+result.Win)/float64(fights))
		if deficit+2*noise < weakerBy {
			return
		}
		if deficit-balance.Sureness*noise > weakerBy {
			s.lead = result
			return
		}
	}
}

func describeSteps(name string, weak []*step) string {
	worst, levels := weak[0], make([]float64, len(weak))
	for i, s := range weak {
		if levels[i] = s.to.level; s.lead.Loss-s.lead.Win > worst.lead.Loss-worst.lead.Win {
			worst = s
		}
	}
	return fmt.Sprintf("%[1]s is weaker at %[2]s than at the level below: %[1]s@%[3]s wins about %.0[5]f%% against %[1]s@%[4]s, and loses %.0[6]f%%",
		name, balance.Spans(rules.Level, levels), formula.Format(worst.to.level), formula.Format(worst.from.level), 100*worst.lead.Win, 100*worst.lead.Loss)
}
