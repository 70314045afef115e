package rules

import (
	"slices"
	"strings"
)

// Called returns the name of its own that a creature or group has, or else the one that was typed.
func (r *Ruleset) Called(typed string) string {
	var d Definition
	if g, ok := r.Groups.Get(typed); ok {
		d = g.Definition
	} else if t, ok := r.Creatures.Get(typed); ok {
		d = t.Definition
	}
	if d.Name == d.Key {
		return typed
	}
	return d.Name
}

// Retell returns a fight on one line, with the names of their own that its creatures and groups have.
func (r *Ruleset) Retell(fight *Fight) string {
	text, end := "", fight.Span.Start
	for _, spec := range slices.Concat(fight.Left, slices.Concat(fight.Stages...)) {
		if spec.Span.Source == fight.Span.Source {
			text, end = text+fight.Span.Source.Text[end:spec.Span.Start]+r.Called(spec.Name), spec.Span.End
		}
	}
	return strings.Join(strings.Fields(text+fight.Span.Source.Text[end:fight.Span.End]), " ")
}
