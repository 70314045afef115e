package rules

import (
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// Resources called slots_1, slots_2 and so on are numbered: slots[n] is the one that the formula n picks.
// The loader writes that out in the plain names, so nothing after it knows of them.

// maxNumbered is the highest number that brackets can pick. docs/limits.md states it for users.
const maxNumbered = 32

func numberedName(name string, number int) string { return name + "_" + strconv.Itoa(number) }

// countNumbered notes how many of each there are, ahead of the actions that pay with them.
func (l *loader) countNumbered(tree *yamltree.Node) {
	owners := []*yamltree.Node{tree.Get("bestiary")}
	for _, section := range []string{"creatures", "traits", "groups"} {
		for _, entry := range entriesOf(tree.Get(section)) {
			owners = append(owners, entry.Value)
		}
	}
	resources, stats := formula.Names{}, formula.Names{}
	for _, owner := range owners {
		for _, entry := range entriesOf(owner.Get("resources")) {
			resources[entry.Key] = true
		}
		for _, entry := range append(entriesOf(owner.Get("stats")), entriesOf(owner.Get("rolls"))...) {
			stats[BaseName(entry.Key)] = true
		}
	}
	l.numbered = map[string]int{}
	for first := range resources {
		name, isFirst := strings.CutSuffix(first, "_1")
		for isFirst && !stats[name] && !resources[name] && l.numbered[name] < maxNumbered && resources[numberedName(name, l.numbered[name]+1)] {
			l.numbered[name]++
		}
	}
}

func entriesOf(n *yamltree.Node) []yamltree.Entry {
	if n == nil {
		return nil
	}
	return n.Entries[:len(n.Entries):len(n.Entries)]
}

// WithPlainNames writes out each mention of a numbered resource in a formula.
func (r *Ruleset) WithPlainNames(e *formula.Expr) *formula.Expr {
	if len(r.numbered) == 0 {
		return e
	}
	return e.Replace(r.numberedMention)
}

// numberedMention writes out self.slots[n] or self.max_slots[n]. It returns nil for any other reference.
func (r *Ruleset) numberedMention(ref *formula.Expr) *formula.Expr {
	name := ref.Path[len(ref.Path)-1]
	options := make([]*formula.Expr, r.numbered[WithoutMax(name)])
	if len(options) == 0 || len(ref.Args) != 1 || len(ref.Path) > 1 && r.Globals.Tables[ref.Path[0]] != nil || ref.Path[0] == "record" {
		return nil
	}
	for i := range options {
		options[i] = ref.Renamed(numberedName(name, i+1))
	}
	return formula.Numbered(name, ref.Args[0].Replace(r.numberedMention), options, ref.Span)
}

// numberedAmounts writes out an entry of a cost or a change as one for each resource that it may mean.
// Without brackets, the name of numbered resources means them all.
func (l *loader) numberedAmounts(item Named, c context) []Named {
	name, _, picks := strings.Cut(item.Name, "[")
	amounts := make([]Named, l.numbered[name])
	if len(amounts) == 0 || item.Formula == nil {
		return []Named{item}
	}
	var number *formula.Expr
	if picks {
		key, err := formula.Parse(item.Span.Embed(item.Name))
		if err != nil || !key.IsRef() || len(key.Args) != 1 {
			l.errorf(item.Span, "write the name and one formula in brackets, as in %s[self.level]", name)
			return nil
		}
		if number = l.admit(key.Args[0], c); number == nil {
			return nil
		}
	}
	for i := range amounts {
		amounts[i] = Named{numberedName(name, i+1), item.Span, item.Formula}
		if picks {
			options := make([]*formula.Expr, len(amounts))
			for j := range options {
				options[j] = formula.Number(0, item.Span)
			}
			options[i] = item.Formula
			amounts[i].Formula = formula.Numbered(name, number, options, item.Span)
		}
	}
	return amounts
}
