package balance

import (
	"context"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/reach"
	"github.com/steelyard/steelyard/internal/rules"
)

// findEncounters is findBouts for two copies of a game's project, whose own fights are known: the party against each
// encounter, at the level where that is closest to even. Other actors and gear get a fight too, if the party's lack them.
func (a *agenda) findEncounters(ctx context.Context, _ []RuleChange, o odds.Options) ([]Bout, error) {
	base := a.setups[0]
	about, now := base.rules[1].Project, reach.Of(base.rules[1])
	a.findReached()
	isReached := func(kind, name string) bool { return slices.Contains(a.reached, reach.Part{Kind: kind, Name: name}) }
	var bouts []Bout
	add := func(subject reach.Part, left, right string) {
		if fight, err := rules.ParseFight(diag.NewSource("fight", left+" vs "+right)); err == nil {
			bouts = append(bouts, Bout{Fight: fight, about: subject, in: base, ties: a.Ties})
		}
	}
	encounters := slices.DeleteFunc(slices.Clone(about.Encounters), func(name string) bool {
		return !reach.Of(base.rules[0]).Has(reach.Part{Kind: reach.Group, Name: name})
	})
	for _, name := range encounters {
		if isReached(reach.Group, about.Party) || isReached(reach.Group, name) {
			add(reach.Part{Kind: reach.Group, Name: name}, about.Party, name)
		}
	}
	drawnOn := now.DrawnOn(append([]string{about.Party}, encounters...))
	for _, p := range a.reached {
		t, _ := base.rules[1].Creatures.Get(p.Name)
		switch {
		case drawnOn[p] || p.Kind == reach.Group:
		case p.Kind == reach.Creature && t.Levels == nil:
			add(p, about.Party, p.Name)
		case len(encounters) == 0 || p.Kind != reach.Creature && p.Kind != reach.Trait:
			a.omit(p, Unnamed, nil)
		case p.Kind == reach.Creature:
			add(p, p.Name, encounters[len(encounters)/2])
		default:
			add(p, about.Party+"+"+p.Name, encounters[len(encounters)/2])
		}
	}
	if a.Levels != nil {
		var all []Bout
		for _, b := range bouts {
			all = append(all, b.atLevels(a.Levels)...)
		}
		return all, nil
	}
	party, err := base.rules[1].Lineups([]rules.Spec{{Name: about.Party}}, rules.Casting{})
	if err != nil {
		return nil, err
	}
	levels := base.rules[1].LevelsOf(party[0].Creatures[0].Template).Values()
	o.Progress = nil
	err = Each(ctx, len(bouts), o, func(i int, _ odds.Options) error {
		bouts[i].Level = a.evenestLevel(ctx, bouts[i], levels)
		return ctx.Err()
	})
	return bouts, err
}

// evenestLevel halves its way to the level at which a bout is closest to even. One that cannot be fought fails later.
func (a *agenda) evenestLevel(ctx context.Context, b Bout, levels []float64) (best *float64) {
	least := math.Inf(1)
	for len(levels) > 0 {
		middle := len(levels) / 2
		b.Level = &levels[middle]
		t, err := newTwins(b, a.Casting, odds.DefaultSeed)
		if err != nil || t.play(ctx, probeFights) != nil {
			return b.Level
		}
		win := t.meanWin()
		if off := math.Abs(win - 0.5); off < least || off == least && win > 0.5 {
			best, least = b.Level, off
		}
		if win < 0.5 {
			levels = levels[middle+1:]
		} else {
			levels = levels[:middle]
		}
	}
	return best
}
