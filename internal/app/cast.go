package app

import (
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A LevelSpan is the levels from Low to High.
type LevelSpan struct {
	Low  float64   `json:"low"`
	High float64   `json:"high"`
	Only []float64 `json:"only,omitempty" doc:"The levels, if they are not one apart."`
}

// spanOf takes rising levels, of which there is at least one.
func spanOf(levels []float64) LevelSpan {
	span := LevelSpan{Low: levels[0], High: levels[len(levels)-1]}
	for i, level := range levels {
		if level != span.Low+float64(i) {
			span.Only = levels
		}
	}
	return span
}

func (l LevelSpan) values() []float64 {
	if l.Only != nil {
		return l.Only
	}
	return rules.Range{Low: l.Low, High: l.High}.Values()
}

func (l LevelSpan) middle() float64 {
	levels := l.values()
	return levels[(len(levels)-1)/2]
}

// thinned lists at most about so many of the levels, with both ends, and at a round step if they are one apart.
func (l LevelSpan) thinned(most int) string {
	levels := rules.Spread(l.Only, most)
	if l.Only == nil {
		step := math.Ceil((l.High - l.Low + 1) / float64(most))
		if step > 3 {
			step = 5 * math.Ceil(step/5)
		}
		levels = slices.DeleteFunc(l.values(), func(level float64) bool { return level != l.Low && level != l.High && math.Mod(level, step) != 0 })
	}
	return strings.Join(describeEach(levels, formula.Format), ",")
}

// A Cast is who a group, a run or a fight can have in it.
type Cast struct {
	Creatures []string  `json:"creatures"`
	Levels    LevelSpan `json:"levels" doc:"Those at which it can be named, with every member at one of its own levels."`
	HasLevel  bool      `json:"has_level,omitempty" doc:"It needs no level, since it or every member has one."`
}

// A caster works out the casts of a ruleset, each once.
type caster struct {
	rules *rules.Ruleset
	all   LevelSpan
	known map[*rules.Definition]Cast
}

func newCaster(r *rules.Ruleset) *caster {
	return &caster{r, spanOf(r.Levels().Values()), map[*rules.Definition]Cast{}}
}

func (c *caster) ofFight(fight *rules.Fight) Cast {
	return c.of(slices.Concat(fight.Left, slices.Concat(fight.Stages...)))
}

func (c *caster) ofGroup(g *rules.Group) Cast {
	specs := describeEach(g.Members, func(m rules.Member) rules.Spec { return m.Spec })
	for _, alternative := range g.OneOf {
		specs = append(specs, alternative.Side...)
	}
	return c.once(&g.Definition, g.Level, specs)
}

func (c *caster) ofRun(run *rules.Run) Cast {
	return c.once(&run.Definition, run.Level, slices.Concat(run.Stages...))
}

func (c *caster) once(d *rules.Definition, level *formula.Expr, specs []rules.Spec) Cast {
	if _, known := c.known[d]; !known {
		c.known[d] = c.of(nil) // for one that contains itself
		cast := c.of(specs)
		cast.HasLevel = cast.HasLevel || level != nil
		c.known[d] = cast
	}
	return c.known[d]
}

// named passes over rests, and the records of a bestiary, which keep their own levels.
func (c *caster) named(name string) Cast {
	if run, ok := c.rules.Runs.Get(name); ok {
		return c.ofRun(run)
	}
	if group, ok := c.rules.Groups.Get(name); ok {
		return c.ofGroup(group)
	}
	if t, ok := c.rules.Creatures.Get(name); ok {
		return Cast{[]string{about(t.Definition).Name}, spanOf(c.rules.LevelsOf(t).Values()), t.HasLevel}
	}
	return c.of(nil)
}

func (c *caster) of(specs []rules.Spec) Cast {
	cast := Cast{Creatures: []string{}, Levels: c.all, HasLevel: true}
	for _, spec := range specs {
		part := c.named(spec.Name)
		for _, name := range part.Creatures {
			if !slices.Contains(cast.Creatures, name) {
				cast.Creatures = append(cast.Creatures, name)
			}
		}
		if spec.Level != nil && !spec.Level.Mentions(rules.Level) {
			continue
		}
		cast.HasLevel = cast.HasLevel && part.HasLevel && spec.Level == nil
		own := part.Levels.values()
		suited := slices.DeleteFunc(slices.Clone(cast.Levels.values()), func(level float64) bool { return !c.suits(spec.Level, level, own) })
		if len(suited) > 0 {
			cast.Levels = spanOf(suited)
		}
	}
	return cast
}

// suits reports whether a member's level, which may be a formula of the fight's, is one of its own.
func (c *caster) suits(written *formula.Expr, level float64, own []float64) bool {
	low, high := level, level
	if written != nil {
		d, err := c.rules.Globals.Distribution(rules.Casting{}.AtLevel(level).Bind(written))
		if err != nil {
			return false
		}
		low, high = d[0].Value, d[len(d)-1].Value
	}
	_, hasLow := slices.BinarySearch(own, low)
	_, hasHigh := slices.BinarySearch(own, high)
	return hasLow && hasHigh
}
