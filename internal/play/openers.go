package play

import (
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// mostOfAKind keeps the openers that pair things up from using the whole budget.
const mostOfAKind = 64

// openers are the edits that most often pay: putting an action first, having everyone aim alike,
// bracing for what the enemy gives away, and combos.
func (r *repertoire) openers() (edits []edit) {
	for i := range r.owners {
		for _, s := range r.owners[i].skills {
			if len(s.apt) > 0 {
				edits = append(edits, r.insert(i, 0, s.line(likeliest(s.apt[0]))))
			}
			edits = append(edits, r.insert(i, 0, s.line()), r.drop(i, s.Action))
		}
	}
	for _, aim := range r.sides[compile.Right].aims() {
		edits = append(edits, r.focus(aim))
	}
	return slices.Concat(edits, r.braces(), r.combos())
}

// braces put first each action that leaves a status, such as a guard or a stun, for when there is a sign.
func (r *repertoire) braces() (edits []edit) {
	for _, side := range []int{compile.Left, compile.Right} {
		for _, sign := range r.signs {
			for i := range r.owners {
				for _, s := range r.owners[i].skills {
					for step := 0; step < len(sign) && sideOf(s.Action) == side && len(s.Action.Apply)+len(s.Action.Self.Apply) > 0; step++ {
						edits = append(edits, r.insert(i, 0, s.line(clause{sign, step})))
					}
				}
			}
		}
	}
	return edits[:min(mostOfAKind, len(edits))]
}

func likeliest(f family) clause { return clause{f, (len(f) - 1) / 2} }

// combos put first an action that gains by a status, along with one that applies it. Neither pays alone, so one edit must do both.
func (r *repertoire) combos() (edits []edit) {
	for i := range r.owners {
		for _, payoff := range r.owners[i].skills {
			for _, ref := range statusesRead(payoff.Action) {
				who, status := ref.Path[0], ref.Path[2]
				use := r.insert(i, 0, payoff.line(clause{family{who + ".has." + status}, 0}))
				for j := range r.owners {
					for _, setup := range r.owners[j].skills {
						if prepare := setup.applying(status); prepare != nil && setup.Action != payoff.Action {
							edits = append(edits, func(d draft) draft { return use(r.insert(j, 0, *prepare)(d)) })
						}
					}
				}
			}
		}
	}
	return edits[:min(mostOfAKind, len(edits))]
}

// statusesRead returns the mentions of the user's and the target's statuses in an action's conditions and damage, one of each.
func statusesRead(a *rules.Action) (refs []*formula.Expr) {
	read := func(e *formula.Expr) {
		isKnown := func(known *formula.Expr) bool { return known.Path[0] == e.Path[0] && known.Path[2] == e.Path[2] }
		if e.IsRef() && len(e.Path) == 3 && (e.Path[0] == "self" || e.Path[0] == "target" && !a.HitsMany()) && !slices.ContainsFunc(refs, isKnown) {
			refs = append(refs, e)
		}
	}
	a.When.Walk(read)
	a.Requires.Walk(read)
	for _, named := range slices.Concat(a.Once, a.Let) {
		named.Formula.Walk(read)
	}
	for _, damage := range a.Damage {
		damage.Amount.Walk(read)
	}
	return refs
}

// applying returns a line that uses a skill for a status that is lacking, or nil if it does not apply it.
func (s *skill) applying(status string) *line {
	isIt := func(a rules.Application) bool { return a.Status.Key == status }
	switch {
	case slices.ContainsFunc(s.Action.Self.Apply, isIt):
		return new(s.line(likeliest(lacks("self", status))))
	case slices.ContainsFunc(s.Action.Apply, isIt):
		return new(s.line(likeliest(lacks("target", status))))
	}
	return nil
}
