package balance

import (
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
)

// mostSamples is how many creatures and traits that no goal mentions a diff tries out.
const mostSamples = 40

// A Bout is a fight that a diff plays under both rulesets.
type Bout struct {
	Fight *rules.Fight
	Level *float64
	Modes []string // on top of each ruleset's own

	settings []rules.Setting
	ties     string
	named    bool // by the user, so it is an error if it cannot be fought
}

// Name returns the fight as it was written.
func (b Bout) Name() string { return strings.Join(strings.Fields(b.Fight.Span.Text()), " ") }

func (b Bout) atLevels(levels []float64) []Bout {
	if len(levels) == 0 {
		return []Bout{b}
	}
	bouts := make([]Bout, len(levels))
	for i := range levels {
		bouts[i] = b
		bouts[i].Level = &levels[i]
	}
	return bouts
}

// chooseBouts returns the fights that the user names, or else those of the goals and one for each creature
// that they leave out. With EveryMode, those that are in no mode are fought again in each.
func chooseBouts(before, after *rules.Ruleset, o DiffOptions, withTraits bool) []Bout {
	var plain, inModes []Bout
	empty := emptyModes(before, after)
	for _, fight := range o.Fights {
		plain = append(plain, Bout{Fight: fight, named: true}.atLevels(o.Levels)...)
	}
	if len(o.Fights) == 0 {
		for _, b := range goalBouts(before, after, o.Levels) {
			if b.Modes = slices.DeleteFunc(slices.Clone(b.Modes), func(mode string) bool { return slices.Contains(empty, mode) }); len(b.Modes) == 0 {
				b.Modes = nil
				plain = append(plain, b)
			} else {
				inModes = append(inModes, b)
			}
		}
		plain = append(plain, sampleBouts(after, o, plain, withTraits)...)
	}
	bouts := slices.Clone(plain)
	for _, mode := range after.Modes.All() {
		if _, had := before.Modes.Get(mode.Name); !o.EveryMode || !had || slices.Contains(empty, mode.Name) {
			continue
		}
		for _, b := range plain {
			b.Modes = []string{mode.Name}
			bouts = append(bouts, b)
		}
	}
	return append(bouts, inModes...)
}

// emptyModes returns the modes that set nothing in either ruleset.
func emptyModes(before, after *rules.Ruleset) []string {
	var names []string
	for _, mode := range after.Modes.All() {
		if old, had := before.Modes.Get(mode.Name); had && len(mode.Settings)+len(old.Settings) == 0 {
			names = append(names, mode.Name)
		}
	}
	return names
}

func goalBouts(before, after *rules.Ruleset, levels []float64) []Bout {
	var bouts []Bout
	for _, name := range union(before.Goals.Names(), after.Goals.Names()) {
		g, ok := after.Goals.Get(name)
		if !ok {
			g, _ = before.Goals.Get(name)
		}
		if g.Fight == nil {
			continue
		}
		var own []float64
		if g.Levels != nil {
			if own = levels; levels == nil {
				own = g.Levels.Values()
			}
		}
		bouts = append(bouts, Bout{Fight: g.Fight, Modes: g.Modes, settings: g.Settings, ties: g.Ties}.atLevels(own)...)
	}
	return bouts
}

// sampleBouts sets each creature that is in none of covered, and perhaps each trait, against the ruleset's first creatures.
func sampleBouts(r *rules.Ruleset, o DiffOptions, covered []Bout, withTraits bool) []Bout {
	all := r.Creatures.All()
	if len(all) == 0 {
		return nil
	}
	seen := creaturesIn(r, o.Casting, covered)
	var bouts []Bout
	count := 0
	add := func(left string, foe *rules.Template, levels []float64) {
		fight, err := rules.ParseFight(diag.NewSource("fight", rules.JoinWords([]string{left, "vs", foe.Name})))
		if count++; err == nil && count <= mostSamples {
			if o.Levels != nil {
				levels = o.Levels
			}
			bouts = append(bouts, Bout{Fight: fight, ties: rules.TiesRandom}.atLevels(levels)...)
		}
	}
	first := all[0]
	for _, t := range all[min(1, len(all)-1):] {
		if !seen[t] || !seen[first] {
			add(first.Name, t, someLevels(first, t))
			seen[first] = true
		}
	}
	if levels := someLevels(first, first); withTraits {
		for _, trait := range r.Traits.All() {
			add(first.Name+"+"+trait.Name, first, levels[len(levels)/2:min(len(levels), len(levels)/2+1)])
		}
	}
	return bouts
}

func creaturesIn(r *rules.Ruleset, casting rules.Casting, bouts []Bout) map[*rules.Template]bool {
	seen := map[*rules.Template]bool{}
	for i, b := range bouts {
		if i > 0 && b.Fight == bouts[i-1].Fight {
			continue
		}
		t := b.trial(r, casting)
		if encounter, err := r.Encounter(t.Fight, t.Casting); err == nil {
			for _, side := range lineupsOf(encounter) {
				for _, lineup := range side {
					for _, c := range lineup.Creatures {
						seen[c.Template] = true
					}
				}
			}
		}
	}
	return seen
}

// someLevels returns the lowest, middle and highest level that two creatures are both meant for, if they say.
func someLevels(a, b *rules.Template) []float64 {
	low, high := math.Inf(-1), math.Inf(1)
	for _, t := range []*rules.Template{a, b} {
		if t.Levels != nil {
			low, high = max(low, t.Levels.Low), min(high, t.Levels.High)
		}
	}
	if math.IsInf(low, 0) || low > high {
		return nil
	}
	return slices.Compact([]float64{low, max(low, math.Floor((low+high)/2)), high})
}

func (b Bout) trial(r *rules.Ruleset, casting rules.Casting) Trial {
	if b.Level != nil {
		casting = casting.AtLevel(*b.Level)
	}
	return Trial{Rules: r, Fight: b.Fight, Casting: casting, Ties: b.ties}
}
