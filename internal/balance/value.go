package balance

import (
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// mostPairings is how many pairs of a self and a target one value is worked out for.
const mostPairings = 20_000

// A subject is a creature that a goal's self or target may be, and its chance.
type subject struct {
	creature *rules.Creature
	p        float64
}

// subjectsOf lists who a spec can be. A group is one of its members: a line-up by its weight, and anyone in that alike.
func subjectsOf(r *rules.Ruleset, spec *rules.Spec, casting rules.Casting) ([]subject, error) {
	if spec == nil {
		return []subject{{p: 1}}, nil
	}
	lineups, err := r.Lineups([]rules.Spec{*spec}, casting)
	var subjects []subject
	places, total := map[*rules.Creature]int{}, 0.0
	for _, lineup := range lineups {
		for _, c := range lineup.Creatures {
			if _, listed := places[c]; !listed {
				places[c], subjects = len(subjects), append(subjects, subject{creature: c})
			}
			share := lineup.P / float64(len(lineup.Creatures))
			subjects[places[c]].p += share
			total += share
		}
	}
	for i := range subjects {
		subjects[i].p /= total
	}
	if err == nil && subjects == nil {
		err = spec.Span.Errorf("group %s has nobody in it here", spec.Name)
	}
	return subjects, err
}

// evaluate takes the readings of a goal that is about a value.
func (c *CaseResult) evaluate(r *rules.Ruleset, casting rules.Casting) error {
	selves, err := subjectsOf(r, c.Goal.Self, casting)
	if err != nil {
		return err
	}
	targets, err := subjectsOf(r, c.Goal.Target, casting)
	if err != nil {
		return err
	}
	if len(selves)*len(targets) > mostPairings {
		return c.Goal.Span.Errorf("self and target make more than the limit of %d pairs: use smaller groups", mostPairings)
	}
	var mixed dist.Builder
	for _, self := range selves {
		for _, target := range targets {
			values, err := formula.OrSampled(compile.Evaluate(r, casting.Bind(c.Goal.Value), self.creature, target.creature))
			if err != nil {
				return err
			}
			mixed.Mix(values.Dist, self.p*target.p)
			c.Samples = max(c.Samples, values.Samples)
		}
	}
	for i := range c.Readings {
		c.Readings[i].readValue(formula.Estimate{Dist: mixed.Dist(), Samples: c.Samples})
	}
	return nil
}

func (r *Reading) readValue(values formula.Estimate) {
	switch share, isPercentile := r.Band.Percentile(); {
	case isPercentile:
		_, least, most := chanceOf(share, float64(values.Samples))
		r.set(values.Percentile(share), values.Percentile(least), values.Percentile(most))
	case r.Band.Measure == rules.MeasureMin:
		r.setExtreme(values.Min(), float64(values.Samples))
	case r.Band.Measure == rules.MeasureMax:
		r.setExtreme(values.Max(), float64(values.Samples))
	default:
		mean, margin := values.Mean(), Sureness*values.StandardError()
		r.set(mean, mean-margin, mean+margin)
	}
}
