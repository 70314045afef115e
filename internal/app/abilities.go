package app

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Line is a place in a creature's lists of actions.
type Line struct {
	List string `json:"list" enum:"actions,bonus_actions,reactions,hooks"`
	Line int    `json:"line" doc:"Counted from 1. The chances within one line add up to 1."`
}

// A LineShare is a name and its chance, given that a line is taken with all its options usable.
type LineShare struct {
	Share
	Line
}

// A ListedAction is one mention of an action in a creature's lists.
type ListedAction struct {
	LineShare
	On   string `json:"on,omitempty" doc:"What a reaction or a hook answers."`
	When string `json:"when,omitempty" doc:"The conditions that the list adds to the action's own."`
	Swaps
}

// Swaps are what one use of an ability becomes.
type Swaps struct {
	Ladder    string      `json:"ladder,omitempty" doc:"Absent if no ladder swaps the ability, which then stays itself."`
	Classes   []Share     `json:"classes"`
	Tiers     []TierShare `json:"tiers" doc:"From the lowest up."`
	Abilities []Share     `json:"abilities" doc:"The likeliest first."`
}

// A TierShare is a tier and its chance.
type TierShare struct {
	Tier int     `json:"tier"`
	P    float64 `json:"p"`
}

// swapsOf sums the ways that a use of action can turn out. ladder may be nil.
func swapsOf(action *rules.Action, ladder *rules.Ladder, swaps []rules.Swap) Swaps {
	s := Swaps{Classes: []Share{}, Tiers: []TierShare{}}
	if ladder == nil {
		s.Abilities = []Share{{action.Name, 1}}
		return s
	}
	s.Ladder = ladder.Name
	for _, swap := range swaps {
		s.Classes, s.Abilities = withShare(s.Classes, swap.Class.Name, swap.P), withShare(s.Abilities, swap.Action.Name, swap.P)
		at, found := slices.BinarySearchFunc(s.Tiers, swap.Tier, func(t TierShare, tier int) int { return t.Tier - tier })
		if !found {
			s.Tiers = slices.Insert(s.Tiers, at, TierShare{Tier: swap.Tier})
		}
		s.Tiers[at].P += swap.P
	}
	likeliestFirst(s.Classes)
	likeliestFirst(s.Abilities)
	return s
}

func withShare(shares []Share, name string, p float64) []Share {
	if i := slices.IndexFunc(shares, func(s Share) bool { return s.Name == name }); i >= 0 {
		shares[i].P += p
		return shares
	}
	return append(shares, Share{name, p})
}

// likeliestFirst compares in single precision, so that roundoff does not reorder equal chances.
func likeliestFirst(shares []Share) {
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(float32(b.P), float32(a.P)) })
}

func (b *StatBlock) listActions(r *rules.Ruleset, sheet *compile.Sheet) error {
	slots, err := sheet.Slots(r)
	if err != nil {
		return err
	}
	for _, entry := range append(sheet.Creature.Entries(), sheet.Creature.Hooks...) {
		var abilities, classes []Share
		var line Line
		for _, option := range entry.Options {
			slot := slots[len(b.Actions)]
			line = Line{slot.List, slot.Entry + 1}
			action := ListedAction{
				LineShare: LineShare{Share{slot.Action.Name, slot.Share}, line},
				When:      conditionsOf(entry.When, option.When, option.Requires), Swaps: swapsOf(slot.Action, slot.Ladder, slot.Swaps),
			}
			if slot.List == "reactions" || slot.List == "hooks" {
				action.On = entry.On.String()
			}
			b.Actions = append(b.Actions, action)
			for _, ability := range action.Abilities {
				abilities = withShare(abilities, ability.Name, slot.Share*ability.P)
			}
			for _, class := range action.Classes {
				classes = withShare(classes, class.Name, slot.Share*class.P)
			}
		}
		b.Abilities, b.Classes = appendLine(b.Abilities, abilities, line), appendLine(b.Classes, classes, line)
	}
	return nil
}

func appendLine(list []LineShare, shares []Share, line Line) []LineShare {
	likeliestFirst(shares)
	for _, share := range shares {
		if share.P > 0 {
			list = append(list, LineShare{share, line})
		}
	}
	return list
}

func conditionsOf(conditions ...*formula.Expr) string {
	var texts []string
	for _, condition := range conditions {
		if condition != nil {
			texts = append(texts, condition.String())
		}
	}
	if len(texts) > 1 {
		return "(" + strings.Join(texts, ") and (") + ")"
	}
	return strings.Join(texts, "")
}
