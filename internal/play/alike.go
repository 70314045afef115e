package play

import (
	"context"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// This file plays fights that are to be compared. Two searches differ by luck, and that must not pass for a difference between the fights.

// Like is [Apply] for a variation on a fight that is already played. Where that one's best play was searched for, this one follows it.
func Like(ctx context.Context, played, plan *compile.Plan, o odds.Options) (*compile.Plan, error) {
	if played.Play.AtLeast && !played.Play.Solved {
		return Roughly(played, plan)
	}
	return Apply(ctx, plan, o)
}

// Roughly is [Like] for a quick look at what can happen. In place of exact best play it has random play, which tries everything.
func Roughly(played, plan *compile.Plan) (*compile.Plan, error) {
	switch player := played.Play.Player.(type) {
	case nil:
		return playedBy(plan, played.Play), nil
	case listPlayer:
		return Following(plan, player)
	}
	offered, err := playable(plan)
	if err != nil {
		return nil, err
	}
	return playedBy(offered, compile.Play{Name: played.Play.Name, AtLeast: played.Play.AtLeast, Player: randomPlayer{}}), nil
}

// Both is [Apply] for one fight under two rulesets. Where both are searched, they have the same lists unless others are clearly better.
func Both(ctx context.Context, plans [2]*compile.Plan, o odds.Options) (played [2]*compile.Plan, err error) {
	for i, plan := range plans {
		if played[i], err = Apply(ctx, plan, o); err != nil {
			return played, err
		}
	}
	old, oldWasSearched := played[0].Play.Player.(listPlayer)
	now, nowWasSearched := played[1].Play.Player.(listPlayer)
	if !oldWasSearched || !nowWasSearched {
		return played, nil
	}
	beats := func(a, b *compile.Plan) bool {
		c := &climber{Objective: Objective{Score: won, Turns: searchTurns}, ctx: ctx, o: o, next: unseen + unseen/2, best: &candidate{plan: b}}
		return c.winsMore(&candidate{plan: a})
	}
	if carried := borrow(plans[1], old); carried != nil && !beats(played[1], carried) {
		played[1] = carried
	} else if carried := borrow(plans[0], now); carried != nil && !beats(played[0], carried) {
		played[0] = carried
	}
	return played, ctx.Err()
}

// borrow returns a plan that follows lists from another ruleset, or nil if they name what it does not have.
func borrow(plan *compile.Plan, lists []List) *compile.Plan {
	own := map[Owner]map[string]rules.Option{}
	for _, lineup := range plan.Encounter.Left {
		for _, c := range lineup.Creatures {
			for _, part := range parts(c) {
				own[part.Owner] = map[string]rules.Option{}
				for _, entry := range slices.Backward(part.Entries) {
					for _, option := range entry.Options {
						own[part.Owner][option.Action.Key] = option
					}
				}
			}
		}
	}
	var borrowed []List
	for _, list := range lists {
		list.Entries = slices.Clone(list.Entries)
		for i := range list.Entries {
			options := slices.Clone(list.Entries[i].Options)
			for j := range options {
				here, has := own[list.Owner][options[j].Action.Key]
				if !has {
					return nil
				}
				options[j].Action, options[j].Requires, options[j].Modifier = here.Action, here.Requires, here.Modifier
			}
			list.Entries[i].Options = options
		}
		borrowed = append(borrowed, list)
	}
	played, _ := Following(plan, borrowed)
	return played
}
