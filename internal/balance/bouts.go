package balance

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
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
func chooseBouts(ctx context.Context, before, after *rules.Ruleset, o DiffOptions, changes []RuleChange) []Bout {
	var plain, inModes []Bout
	empty := emptyModes(before, after)
	for _, fight := range o.Fights {
		plain = append(plain, Bout{Fight: fight, named: true}.atLevels(o.Levels)...)
	}
	if len(o.Fights) == 0 {
		for _, b := range goalBouts(before, after, o.Levels) {
			if !slices.ContainsFunc(b.Modes, func(mode string) bool { return !slices.Contains(empty, mode) }) {
				b.Modes = nil
				plain = append(plain, b)
			} else {
				inModes = append(inModes, b)
			}
		}
		plain = append(plain, sampleBouts(ctx, before, o, plain, changes)...)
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

// emptyModes returns the modes that leave the params of both rulesets as they are.
func emptyModes(before, after *rules.Ruleset) []string {
	return slices.DeleteFunc(slices.Clone(after.Modes.Names()), func(mode string) bool {
		return slices.ContainsFunc([]*rules.Ruleset{before, after}, func(r *rules.Ruleset) bool {
			in, err := r.With([]string{mode}, nil)
			return err != nil || !maps.Equal(in.Globals.Params, r.Globals.Params)
		})
	})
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

// sampleBouts gives a fight to each creature that is in none of covered, and to each trait if they may have changed.
func sampleBouts(ctx context.Context, r *rules.Ruleset, o DiffOptions, covered []Bout, changes []RuleChange) []Bout {
	seen := creaturesIn(r, o.Casting, covered)
	var bouts []Bout
	count := 0
	add := func(name string, t *rules.Template, levels []float64) {
		if o.Levels != nil {
			levels = o.Levels
		}
		if count++; count <= mostSamples {
			if b, ok := closestBout(ctx, r, o.Casting, name, t, levels); ok {
				bouts = append(bouts, b.atLevels(levels)...)
				if foe, isCreature := r.Creatures.Get(b.Fight.Stages[0][0].Name); isCreature {
					seen[foe] = true
				}
			}
		}
	}
	for _, t := range r.Creatures.All() {
		if !seen[t] {
			add(t.Name, t, someLevels(r, t, changes))
		}
	}
	withTraits := slices.ContainsFunc(changes, func(c RuleChange) bool {
		return c.level == nil && (strings.HasPrefix(c.Path, "traits.") || strings.HasPrefix(c.Path, "tables."))
	})
	if all := r.Creatures.All(); withTraits && len(all) > 0 {
		levels := someLevels(r, all[0], nil)
		for _, trait := range r.Traits.All() {
			add(all[0].Name+"+"+trait.Name, all[0], levels[len(levels)/2:min(len(levels), len(levels)/2+1)])
		}
	}
	return bouts
}

// closestBout finds the opponent that gives a creature its evenest fight, since a foregone one would hide any change.
// Its own kind is the last resort: a change to both sides cancels out.
func closestBout(ctx context.Context, r *rules.Ruleset, casting rules.Casting, name string, own *rules.Template, levels []float64) (best Bout, found bool) {
	const opponents, fights = 12, 32
	groups, creatures := r.Groups.Names(), r.Creatures.Names()
	least := math.Inf(1)
	for _, foe := range union([]string{own.Name}, slices.Concat(creatures[:min(len(creatures), opponents)], groups[:min(len(groups), opponents)])) {
		fight, err := rules.ParseFight(diag.NewSource("fight", rules.JoinWords([]string{name, "vs", foe})))
		if err != nil {
			continue
		}
		b := Bout{Fight: fight, ties: rules.TiesRandom}
		plan, err := b.atLevels(levels)[len(levels)/2].trial(r, casting).Prepare()
		if err != nil {
			continue
		}
		endings, err := playEndings(ctx, plan, odds.DefaultSeed, fights)
		if err != nil {
			continue
		}
		win, _ := meanOf(endings, nil, func(e ending) float32 { return e.won })
		lopsided := math.Abs(win - 0.5)
		if foe == name {
			lopsided = 0.49
		}
		if lopsided < least {
			best, found, least = b, true, lopsided
		}
	}
	return best, found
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

// someLevels returns a few levels across the range that a creature is meant for, or else that the
// ruleset's chart has, and a few of those whose rows changed.
func someLevels(r *rules.Ruleset, t *rules.Template, changes []RuleChange) []float64 {
	var meant, changed []float64
	if t.Levels != nil {
		meant = t.Levels.Values()
	} else if i := slices.IndexFunc(r.Tables.All(), isLevelChart); i >= 0 {
		meant = slices.Concat(r.Tables.All()[i].Rows...)
	}
	for _, c := range changes {
		if c.level != nil {
			changed = append(changed, *c.level)
		}
	}
	var levels []float64
	for _, all := range [][]float64{meant, changed} {
		if slices.Sort(all); len(all) > 0 {
			levels = append(levels, all[0], all[(len(all)-1)/2], all[len(all)-1])
		}
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}

func isLevelChart(t *rules.Table) bool { return slices.Equal(t.Keys, []string{rules.Level}) }

func (b Bout) trial(r *rules.Ruleset, casting rules.Casting) Trial {
	if b.Level != nil {
		casting = casting.AtLevel(*b.Level)
	}
	return Trial{Rules: r, Fight: b.Fight, Casting: casting, Ties: b.ties}
}
