package tune

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/reach"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A statPlace is a plain number in a definition: a stat, a resource, or what a trait does to a stat.
type statPlace struct {
	paramPlace
	owner reach.Part
}

func (p *statPlace) parts() []reach.Part { return []reach.Part{p.owner} }

// statOwner returns the creature, trait or group of some name, and the maps that hold its own numbers.
func statOwner(r *rules.Ruleset, name string) (owner reach.Part, numbers []*yamltree.Node) {
	if c, ok := r.Creatures.Get(name); ok {
		n := r.Tree.Get("creatures").Get(c.Key)
		return reach.Part{Kind: reach.Creature, Name: c.Key}, []*yamltree.Node{n.Get("stats"), n.Get("rolls"), n.Get("resources")}
	}
	if t, ok := r.Traits.Get(name); ok {
		n := r.Tree.Get("traits").Get(t.Key)
		return reach.Part{Kind: reach.Trait, Name: t.Key}, []*yamltree.Node{n.Get(rules.Set), n.Get(rules.Add), n.Get(rules.Multiply), n.Get("resources")}
	}
	if g, ok := r.Groups.Get(name); ok {
		return reach.Part{Kind: reach.Group, Name: g.Key}, []*yamltree.Node{r.Tree.Get("groups").Get(g.Key).Get("resources")}
	}
	return owner, nil
}

// namesStat reports whether a name is owner.stat. A mode's param goes first, as it did before there were these.
func namesStat(r *rules.Ruleset, name diag.Span) bool {
	owner, stat := cutLast(name)
	_, numbers := statOwner(r, owner.Text())
	_, isMode := r.Modes.Get(owner.Text())
	_, isParam := r.Params.Get(stat.Text())
	return numbers != nil && (!isMode || !isParam)
}

func cutLast(name diag.Span) (owner, stat diag.Span) {
	dot := name.Start + strings.LastIndex(name.Text(), ".")
	return name.Source.Span(name.Start, max(name.Start, dot)), name.Source.Span(dot+1, name.End)
}

// addStat reads owner.stat.
func (s *search) addStat(name diag.Span, low, high float64) error {
	who, stat := cutLast(name)
	owner, maps := statOwner(s.Rules, who.Text())
	var choices []string
	var found *yamltree.Entry
	for _, n := range maps {
		for i := 0; n != nil && i < len(n.Entries); i++ {
			if entry := &n.Entries[i]; isPlainNumber(entry.Value) {
				if choices = append(choices, entry.Key); strings.EqualFold(entry.Key, stat.Text()) {
					found = cmp.Or(found, entry)
				}
			}
		}
	}
	if found == nil {
		return stat.Errorf("%s has no plain number of its own for %q, and only that can be varied%s", owner.Name, stat.Text(), diag.Choices(stat.Text(), choices))
	}
	start, _ := rules.ParseNumber(found.Value.Source())
	p := &statPlace{paramPlace{name: who.Text() + "." + found.Key, written: start, span: found.Value.Span}, owner}
	if slices.ContainsFunc(s.dials, func(other *dial) bool {
		same, ok := other.place.(*statPlace)
		return ok && same.span == p.span
	}) {
		return name.Errorf("%s is varied twice", p.name)
	}
	d := &dial{name: p.name, start: start, grid: s.gridOf(owner, found, start), place: p, copied: true, scale: cmp.Or(math.Abs(start)/10, 1)}
	if !d.narrow(low, high) {
		return name.Source.All().Errorf("this range leaves no value that %s can take", p.name)
	}
	s.dials, s.reloads = append(s.dials, d), true
	return nil
}

// isPlainNumber reports whether a value is a number that stands in its file just as it reads.
func isPlainNumber(n *yamltree.Node) bool {
	_, err := strconv.ParseFloat(strings.TrimSuffix(n.Text, "%"), 64)
	return err == nil && strings.ContainsAny(n.Text, "0123456789") && n.Span.Text() == n.Text
}

// gridOf keeps a number as fine as it is written, and on its side of 0. A project says what its editor takes.
func (s *search) gridOf(owner reach.Part, entry *yamltree.Entry, start float64) rules.Param {
	_, fraction, _ := strings.Cut(strings.TrimSuffix(entry.Value.Text, "%"), ".")
	grid := rules.Param{Min: math.Inf(-1), Max: math.Inf(1), Step: math.Pow10(-len(fraction))}
	if strings.HasSuffix(entry.Value.Text, "%") {
		grid.Step /= 100
	}
	if start >= 0 {
		grid.Min = 0
	}
	if s.Rules.FileOf(entry.Value.Span).InProject {
		grid.Min, grid.Max, grid.Step = s.Rules.Project.Allowed(entry.Key, owner.Kind == reach.Trait)
		grid.Min, grid.Max = min(grid.Min, start), max(grid.Max, start)
	}
	return grid
}
