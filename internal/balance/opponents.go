package balance

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/reach"
	"github.com/steelyard/steelyard/internal/rules"
)

// The search for the fight in which a change to something shows best.
const (
	probeFights = 32   // played under each ruleset, to judge one candidate
	allProbes   = 1000 // candidates, shared between all that the change reaches
	leastProbes = 6    // but each gets this many
	usualProbes = 24   // once the change shows, an evener fight is looked for no further than this
	evenEnough  = 0.35 // from a chance of a half
)

// fightable are the kinds of part that a diff finds fights for.
var fightable = []string{reach.Creature, reach.Trait, reach.Group, reach.Run, reach.Rest}

// findReached notes all that the change can reach in some setup.
func (a *agenda) findReached() {
	old, now := reach.Of(a.setups[0].rules[0]), reach.Of(a.setups[0].rules[1])
	isReached := func(p reach.Part) bool {
		return slices.ContainsFunc(a.setups, func(v *versions) bool { return v.reached[p] })
	}
	for _, kind := range fightable {
		for _, p := range union(old.Parts(kind), now.Parts(kind)) {
			if !old.Has(p) || !now.Has(p) {
				a.omit(p, OnlyInOne, nil)
			} else if isReached(p) {
				a.reached = append(a.reached, p)
			}
		}
	}
	if records := (reach.Part{Kind: reach.Bestiary}); a.setups[0].rules[1].Bestiary != nil && isReached(records) {
		a.omit(records, Unnamed, nil)
	}
}

// findBouts gives a fight, at a few levels, to all that the change can reach in some setup.
func (a *agenda) findBouts(ctx context.Context, changes []RuleChange, o odds.Options) ([]Bout, error) {
	a.findReached()
	var changedLevels []float64
	for _, c := range changes {
		if c.level != nil {
			changedLevels = append(changedLevels, *c.level)
		}
	}
	slices.Sort(changedLevels)
	changedLevels = rules.Spread(slices.Compact(changedLevels), max(3, allProbes/4/max(1, len(a.reached))))

	searches := make([]*search, len(a.reached))
	cast := newCast(a.setups[0])
	o.Progress = nil
	err := Each(ctx, len(searches), o, func(i int, _ odds.Options) error {
		searches[i] = a.newSearch(cast, a.reached[i])
		return searches[i].run(ctx, max(leastProbes, allProbes/len(searches)))
	})
	// The rare foe that brought the change out for one may do so for the rest.
	if telling := tellingFoes(searches); err == nil {
		err = Each(ctx, len(searches), o, func(i int, _ odds.Options) error {
			searches[i].retry(ctx, telling)
			return ctx.Err()
		})
	}
	if err != nil {
		return nil, err
	}
	var bouts []Bout
	for _, s := range searches {
		if s.best.Fight == nil {
			a.omit(s.subject, Failed, s.failure)
		} else {
			bouts = append(bouts, s.best.atLevels(s.levelsToFight(changedLevels))...)
		}
	}
	return bouts, nil
}

// tellingFoes returns the few foes against which the change showed most often.
func tellingFoes(searches []*search) []string {
	counts := map[string]int{}
	for _, s := range searches {
		if s != nil && s.shows {
			counts[s.chosen.foe]++
		}
	}
	foes := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return foes[:min(len(foes), leastProbes)]
}

// A cast is the names that both rulesets have.
type cast struct {
	creatures, groups, traits []string
	places                    map[string]int // of the creatures
	levels                    []float64
}

func newCast(v *versions) *cast {
	old, now := reach.Of(v.rules[0]), reach.Of(v.rules[1])
	shared := func(kind string) (names []string) {
		for _, p := range now.Parts(kind) {
			if old.Has(p) {
				names = append(names, p.Name)
			}
		}
		return names
	}
	c := &cast{shared(reach.Creature), shared(reach.Group), shared(reach.Trait), map[string]int{}, v.rules[1].Levels().Values()}
	for i, name := range c.creatures {
		c.places[name] = i
	}
	return c
}

// A search looks for a fight in which the change to one subject shows, and among those, for the
// evenest, since a foregone one would hide how much the change does.
type search struct {
	*agenda
	*cast
	subject reach.Part
	levels  []float64 // that it is meant for; none if it has a level of its own, or no use for one

	best     Bout
	shows    bool      // some fight of best ended otherwise under the new rules
	lopsided float64   // how far best's chance to win is from a half
	chosen   candidate // best's
	probes   int
	failure  error // of the first candidate that could not be fought
}

func (a *agenda) newSearch(c *cast, subject reach.Part) *search {
	s := &search{agenda: a, cast: c, subject: subject, levels: c.levels, lopsided: math.Inf(1)}
	r := a.setups[0].rules[1]
	name := subject.Name
	if (subject.Kind == reach.Trait || subject.Kind == reach.Rest) && len(c.creatures) > 0 {
		name = c.creatures[0]
	}
	t, isCreature := r.Creatures.Get(name)
	group, isGroup := r.Groups.Get(name)
	run, isRun := r.Runs.Get(name)
	ownLevel := isGroup && group.Level != nil || isRun && run.Level != nil ||
		isCreature && slices.ContainsFunc(t.Stats, func(stat rules.Stat) bool { return stat.Name == rules.Level && !stat.Implicit })
	switch {
	case a.Levels != nil:
		s.levels = a.Levels
	case isCreature && t.Levels != nil:
		s.levels = t.Levels.Values()
	case ownLevel || !reach.Of(r).Reads([]string{name, subject.Name}, rules.Level):
		s.levels = nil
	case isCreature:
		s.levels = r.LevelsOf(t).Values()
	}
	return s
}

func (s *search) levelsToFight(changed []float64) []float64 {
	if s.Levels != nil || s.best.Level == nil {
		return s.Levels
	}
	levels := []float64{*s.best.Level}
	if s.subject.Kind == reach.Creature {
		levels = append(levels, s.levels[0], s.levels[len(s.levels)-1])
	}
	for _, level := range changed {
		if level >= s.levels[0] && level <= s.levels[len(s.levels)-1] {
			levels = append(levels, level)
		}
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}

func (s *search) run(ctx context.Context, mostProbes int) error {
	for c := range s.candidates() {
		s.probe(ctx, c)
		if ctx.Err() != nil || s.probes >= mostProbes || s.shows && (s.lopsided < evenEnough || s.probes >= usualProbes) {
			break
		}
	}
	return ctx.Err()
}

// retry sets the best candidate against other foes, if the change has not shown.
func (s *search) retry(ctx context.Context, foes []string) {
	c := s.chosen
	for _, c.foe = range foes {
		if s.best.Fight != nil && !s.shows {
			s.probe(ctx, c)
		}
	}
}

// A candidate is a way to fight the subject. ours is who takes its part if it cannot fight by itself.
type candidate struct {
	ours, foe          string
	ourTrait, foeTrait string
	level              *float64
}

// candidates gives the likeliest opponents first. Then, since a change may show only against one foe,
// at one level or with some gear, it takes turns to vary each of those.
func (s *search) candidates() iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		usual := candidate{ours: s.subject.Name}
		if len(s.levels) > 0 {
			usual.level = &s.levels[(len(s.levels)-1)/2]
		}
		foes, bearers, likely := s.opponents(), []string{usual.ours}, usualProbes
		if s.subject.Kind == reach.Trait || s.subject.Kind == reach.Rest {
			bearers, likely = s.creatures, leastProbes
		}
		if len(bearers) == 0 || len(foes) == 0 {
			return
		}
		usual.ours = bearers[0]
		var pending []candidate
		for i := 0; i == 0 || len(pending) > 0; i++ {
			for _, c := range pending {
				if !yield(c) {
					return
				}
			}
			pending, usual.foe = pending[:0], cmp.Or(s.chosen.foe, foes[0])
			vary := func(change func(c *candidate)) {
				pending = append(pending, usual)
				change(&pending[len(pending)-1])
			}
			if i < len(bearers) && !s.shows {
				for _, foe := range foes[:min(likely, len(foes))] {
					vary(func(c *candidate) { c.ours, c.foe = bearers[i], foe })
				}
			}
			if i > 0 && likely+i <= len(foes) {
				vary(func(c *candidate) { c.foe = foes[likely+i-1] })
			}
			if i > 0 && i <= len(s.levels) && !s.shows {
				vary(func(c *candidate) { c.level = &s.levels[i-1] })
			}
			if i > 0 && i <= len(s.traits) && !s.shows {
				vary(func(c *candidate) { c.ourTrait = s.traits[i-1] })
				vary(func(c *candidate) { c.foeTrait = s.traits[i-1] })
			}
		}
	}
}

// opponents starts with the first creatures and groups, which are often the heroes, and with the
// subject's neighbours, which are often as strong.
func (s *search) opponents() []string {
	first := func(names []string, count int) []string { return names[:min(count, len(names))] }
	var neighbours []string
	if at, ok := s.places[s.subject.Name]; ok && s.subject.Kind == reach.Creature {
		neighbours = s.creatures[max(0, at-1):min(len(s.creatures), at+2)]
	}
	likely := slices.Concat(first(s.creatures, 2), neighbours, first(s.groups, 1), first(s.creatures, 12), first(s.groups, 12))
	if s.subject.Kind == reach.Group || s.subject.Kind == reach.Run {
		likely = slices.Concat(first(s.groups, 3), likely)
	}
	if len(s.reached) >= allProbes/usualProbes {
		return union(nil, likely)
	}
	return union(slices.Concat(s.creatures, s.groups), likely)
}

// fight writes a candidate out. The names are taken as they are, since some could not be typed.
func (s *search) fight(c candidate) *rules.Fight {
	spec := func(name string, traits ...string) rules.Spec {
		made := rules.Spec{Name: name, Span: diag.NewSource("fight", name).All()}
		for _, trait := range slices.DeleteFunc(traits, func(name string) bool { return name == "" }) {
			made.Traits = append(made.Traits, rules.Named{Name: trait, Span: made.Span})
		}
		return made
	}
	left, right := spec(c.ours, c.ourTrait), spec(c.foe, c.foeTrait)
	fight := &rules.Fight{}
	switch s.subject.Kind {
	case reach.Trait:
		left = spec(c.ours, s.subject.Name, c.ourTrait)
	case reach.Group, reach.Run:
		left, right = right, left
	}
	fight.Left, fight.Stages = []rules.Spec{left}, [][]rules.Spec{{right}}
	words := []string{left.String(), "vs", right.String()}
	if s.subject.Kind == reach.Rest {
		fight.Stages = append(fight.Stages, []rules.Spec{spec(s.subject.Name)}, []rules.Spec{right})
		words = append(words, "then", s.subject.Name, "then", right.String())
	}
	fight.Span = diag.NewSource("fight", rules.JoinWords(words)).All()
	return fight
}

// probe plays a few fights of a candidate in each setup, until the change shows, and keeps it if it is the best so far.
func (s *search) probe(ctx context.Context, c candidate) {
	b := Bout{Fight: s.fight(c), Level: c.level, about: s.subject, ties: s.Ties}
	for _, b.in = range s.setups {
		if !b.in.reached[s.subject] {
			continue
		}
		s.probes++
		twins, err := newTwins(b, s.Casting, odds.DefaultSeed)
		if err == nil {
			err = twins.play(ctx, probeFights)
		}
		if err != nil {
			s.failure = cmp.Or(s.failure, err)
			return
		}
		shows, lopsided := !twins.areAlike(), math.Abs(twins.meanWin()-0.5)
		if c.foe == s.subject.Name { // a last resort, since a change to both sides cancels out
			lopsided = 1
		}
		if shows && !s.shows || shows == s.shows && lopsided < s.lopsided {
			s.best, s.chosen, s.shows, s.lopsided = b, c, shows, lopsided
		}
		if shows {
			return
		}
	}
}
