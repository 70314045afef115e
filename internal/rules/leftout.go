package rules

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

const leftOutKey = "left_out"

var leftOutKeys = keys{
	{leftOutKey, namesOr(Either(scalar, formulas), scalar), "What of the game this leaves out, which results repeat: a text, a list, or a map from texts to conditions."},
}

// A Gap is an entry of left_out: something of the game that fights leave out, wherever When is nil or holds.
type Gap struct {
	What string // in the bestiary, {record.x} stands for a field's text
	When *formula.Expr
	Span diag.Span
}

// Of returns the text with a record's fields filled in, or "" if it lacks one of them.
// A text without any is followed by the record's word for what its condition asks if it has.
func (g Gap) Of(record *Record) string {
	if _, tested := MentionedFields(g.When); !placeholder.MatchString(g.What) {
		for _, name := range tested {
			if word, _, _ := record.Field(name); formula.IsName(word) {
				return g.What + " (" + word + ")"
			}
		}
	}
	return fillIn(g.What, "record", func(field string) string {
		text, _, _ := record.Field(strings.ToLower(field))
		return text
	})
}

var placeholder = regexp.MustCompile(`\{(row|record)\.(\w+)\}`)

// fillIn replaces each {root.x} of text. It returns "" if one of them is empty, since then there is nothing to tell.
func fillIn(text, root string, value func(name string) string) string {
	complete := true
	text = placeholder.ReplaceAllStringFunc(text, func(whole string) string {
		name, ours := strings.CutPrefix(whole[1:len(whole)-1], root+".")
		if !ours {
			return whole
		}
		filled := value(name)
		complete = complete && filled != ""
		return filled
	})
	if !complete {
		return ""
	}
	return text
}

// gapsByText gives left_out its longest form, a map from texts to conditions, so that inherited entries add up.
func gapsByText(n *yamltree.Node) *yamltree.Node {
	if !n.Is(yamltree.Scalar) && !n.Is(yamltree.List) {
		return n
	}
	items, gaps := n.Items, &yamltree.Node{Kind: yamltree.Map, Span: n.Span}
	if n.Is(yamltree.Scalar) {
		items = []*yamltree.Node{n}
	}
	for _, item := range items {
		switch item.Kind {
		case yamltree.Scalar:
			gaps.Entries = append(gaps.Entries, yamltree.Entry{Key: item.Text, Span: item.Span, Value: always})
		case yamltree.Map:
			gaps.Entries = append(gaps.Entries, item.Entries...)
		default:
			return item
		}
	}
	return gaps
}

// always is the condition of an entry that is written without one.
var always = &yamltree.Node{Kind: yamltree.Scalar, Text: "true"}

func mergeGaps(base, over *yamltree.Node) *yamltree.Node {
	return yamltree.Merge(gapsByText(base), gapsByText(over), nil)
}

// gaps reads a left_out. roots are what its conditions see besides params and tables.
func (l *loader) gaps(n *yamltree.Node, roots ...string) []Gap {
	var gaps []Gap
	c := context{roots: roots, why: "a condition under left_out sees only params, tables, a row and a record"}
	for _, entry := range l.entries(gapsByText(n), "what is left out, and when,") {
		gap := Gap{What: l.text(entry.KeyNode()), Span: entry.Span}
		if l.row != nil {
			gap.What = fillIn(gap.What, "row", func(column string) string {
				text, _ := l.cellText(column, entry.Span)
				return text
			})
		}
		if found := placeholder.FindStringSubmatch(gap.What); found != nil && !slices.Contains(roots, found[1]) {
			l.errorf(entry.Span, "there is no %s here for %s: a definition with each has a row, and the bestiary a record", found[1], found[0])
		}
		if entry.Value != always {
			gap.When = l.formula(entry.Value, c)
		}
		if gap.What != "" {
			gaps, l.leavesOut = append(gaps, gap), true
		}
	}
	return gaps
}

// An Omission is a [Gap] that bears on a fight.
type Omission struct {
	Kind string // what has it: ruleset, group, creature, trait, action or status
	Name string
	What string
	Span diag.Span
}

var omissionKinds = []string{"creature", "group", "trait", "action", "status", "ruleset"}

// Omissions gathers what is left out of every fight that is mustered with it in its [Casting].
// The zero value is empty, and it is safe for concurrent use.
type Omissions struct {
	lock  sync.Mutex
	found map[[3]string]Omission
}

// All returns each omission once, the creatures' first.
func (o *Omissions) All() []Omission {
	o.lock.Lock()
	defer o.lock.Unlock()
	return slices.SortedFunc(maps.Values(o.found), func(a, b Omission) int {
		return cmp.Or(
			slices.Index(omissionKinds, a.Kind)-slices.Index(omissionKinds, b.Kind), cmp.Compare(a.Name, b.Name),
			a.Span.Start-b.Span.Start, cmp.Compare(a.What, b.What),
		)
	})
}

func (o *Omissions) add(omission Omission) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if o.found == nil {
		o.found = map[[3]string]Omission{}
	}
	key := [3]string{omission.Kind, omission.Name, omission.What}
	if earlier, known := o.found[key]; !known || omission.Span.Start < earlier.Span.Start {
		o.found[key] = omission
	}
}

// LeftOutOf returns what is left out of one creature: its own, its traits', its actions' and those of the statuses that they apply.
func (r *Ruleset) LeftOutOf(c *Creature) ([]Omission, error) {
	var found Omissions
	s := r.survey(&found)
	s.creature(c)
	return found.All(), s.err
}

// A survey visits what can come into a fight. One with nowhere to put its findings does nothing.
type survey struct {
	*Ruleset
	into    *Omissions
	seen    map[any]bool
	outlook *Outlook
	err     error
}

func (r *Ruleset) survey(into *Omissions) *survey {
	if into == nil || !r.leavesOut {
		return &survey{Ruleset: r}
	}
	return &survey{Ruleset: r, into: into, seen: map[any]bool{}}
}

// first marks something as seen, and reports whether it is still to be visited.
func (s *survey) first(visited any) bool {
	if s.into == nil || s.seen[visited] {
		return false
	}
	s.seen[visited] = true
	return true
}

func (s *survey) note(kind, name string, gaps []Gap, record *Record) {
	for _, gap := range gaps {
		holds, err := 1.0, error(nil)
		if gap.When != nil && record != nil {
			holds, err = s.ValueFor(gap.When, record)
		} else if gap.When != nil {
			holds, err = constant(s.Globals, gap.When)
		}
		if s.err = cmp.Or(s.err, err); holds != 0 && record != nil {
			gap.What = gap.Of(record)
		}
		if holds != 0 && gap.What != "" {
			s.into.add(Omission{kind, name, gap.What, gap.Span})
		}
	}
}

func (s *survey) group(g *Group) {
	if s.first(g) {
		s.note("group", g.Name, g.LeftOut, nil)
	}
}

func (s *survey) encounter(e *Encounter) {
	if !s.first(e) {
		return
	}
	s.outlook = s.Outlook(e, nil, true)
	s.note("ruleset", s.Name, s.LeftOut, nil)
	lineups := slices.Clone(e.Left)
	for _, stage := range e.Stages {
		lineups = append(lineups, stage.Lineups...)
		for _, rest := range stage.Rests {
			s.effects(&rest.Effects)
		}
	}
	for _, lineup := range lineups {
		for _, c := range lineup.Creatures {
			s.creature(c)
		}
	}
}

func (s *survey) creature(c *Creature) {
	if !s.first(c) {
		return
	}
	s.note("creature", c.Name, c.Template.LeftOut, c.Record)
	if c.Record != nil && c.isIdle() {
		s.into.add(Omission{"creature", c.Name, idleRecord, c.Template.Span})
	}
	for _, trait := range c.Traits {
		s.note("trait", trait.Name, trait.LeftOut, nil)
	}
	s.deeds(c.Deeds())
}

func (s *survey) deeds(deeds []Deed) {
	for _, deed := range deeds {
		if !s.outlook.Uses(deed.Action) {
			continue
		}
		if deed.Action != nil && s.first(deed.Action) {
			s.note("action", deed.Action.Name, deed.Action.LeftOut, nil)
		}
		s.effects(deed.Effects)
	}
}

func (s *survey) effects(e *Effects) {
	for _, application := range e.Apply {
		if status := application.Status; s.outlook.Bears(status) && s.first(status) {
			s.note("status", status.Name, status.LeftOut, nil)
			s.deeds(status.Deeds(nil))
		}
	}
	for _, arrival := range []*Arrival{e.Summon, e.Become} {
		if arrival == nil || !s.first(arrival) {
			continue
		}
		if c, err := s.Arriving(arrival, 1); err == nil {
			s.creature(c)
		}
	}
}
