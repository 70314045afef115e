package rules

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/table"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// How a record's field is compared with the standard.
const (
	CompareMean  = "mean" // its average is the standard's, or within the band
	CompareDice  = "dice" // count, sides and bonus are each the standard's
	CompareNone  = "none"
	ComparePeers = "peers" // it has no standard, and is held only to the records of about its level
)

// A StandardField says what one field of a record should be. Its formulas see the standard creature's stats.
type StandardField struct {
	Name     string
	Span     diag.Span
	Standard *formula.Expr
	Min, Max *formula.Expr // the band for its average; nil for the standard's own
	Compare  string
	Offset   string        // [Add] or [Multiply]: how a departure carries to another level
	Derive   *formula.Expr // if set, relevel writes this, which sees the relevelled creature's stats
}

// An Exception is an entry of an allow list: an id, a range of ids or a name, and why it may differ.
type Exception struct {
	Who, Reason string
	Span        diag.Span
}

// A Yardstick is the part of the bestiary section that says how records are judged and rewritten.
type Yardstick struct {
	Fields          []StandardField
	Roles           []*Trait // traits that the standard wears too, where the record does
	Ignored         []*Trait // traits that a record is measured without
	Doubts          []Gap    // when to think that a record is misread; their conditions see its stats
	Reward          string   // the field that pays for a kill, or ""
	Tolerance       *formula.Expr
	RewardTolerance *formula.Expr
	Allow           []Exception
}

// Tolerances for a ruleset that gives none: levels either way, and a factor either way.
const (
	defaultTolerance       = "max(2, level / 5)"
	defaultRewardTolerance = "3"
)

func (t *Template) statNames() formula.Names {
	stats := formula.Names{}
	for _, stat := range t.Stats {
		stats[BaseName(stat.Name)] = true
	}
	return stats
}

func (l *loader) readYardstick(n *yamltree.Node, b *Bestiary) {
	stats := b.statNames()
	for _, item := range l.items(n.Get("ignore")) {
		b.Ignored = append(b.Ignored, find(l, &l.Traits, "trait", item))
	}
	for _, doubt := range l.formulas(n.Get("doubts"), "doubts and their conditions", ownContext(stats)) {
		b.Doubts = append(b.Doubts, Gap{doubt.Name, doubt.Formula, doubt.Span})
	}
	for _, entry := range l.entries(n.Get("fields"), "fields and their standard values") {
		b.Fields = append(b.Fields, l.standardField(entry, ownContext(stats)))
	}
	if b.Fields != nil && n.Get("like") == nil {
		l.errorf(n.Get("fields").Span, "fields are held to a standard creature: name it with like")
	}
	for _, item := range l.items(n.Get("roles")) {
		b.Roles = append(b.Roles, find(l, &l.Traits, "trait", item))
	}
	if name, at := l.word(n.Get("reward")); name != "" {
		if b.Reward = table.ColumnName(name); b.Field(b.Reward) == nil {
			l.errorf(at, "the reward is one of the bestiary's fields, and %q is not among them", name)
		}
	}
	b.Tolerance, b.RewardTolerance = implied(defaultTolerance), implied(defaultRewardTolerance)
	if given := n.Get("tolerance"); given != nil {
		b.Tolerance = l.formula(given, onlyLevel)
	}
	if given := n.Get("reward_tolerance"); given != nil {
		b.RewardTolerance = l.formula(given, onlyLevel)
	}
	for _, entry := range l.entries(n.Get("allow"), "creatures and the reasons for allowing them") {
		b.Allow = append(b.Allow, Exception{entry.Key, l.text(entry.Value), entry.Span})
	}
}

func (l *loader) standardField(entry yamltree.Entry, c context) StandardField {
	n := entry.Value
	if !n.Is(yamltree.Map) {
		n = n.Wrap("standard")
	}
	l.checkKeys(n, "a field", fieldKeys)
	f := StandardField{
		Name: table.ColumnName(entry.Key), Span: entry.Span,
		Standard: l.formula(n.Get("standard"), c), Derive: l.formula(n.Get("derive"), c),
		Min: l.formula(n.Get("min"), c), Max: l.formula(n.Get("max"), c),
		Compare: l.choice(n.Get("compare"), CompareMean, CompareDice, CompareNone, ComparePeers),
		Offset:  l.choice(n.Get("offset"), Add, Multiply),
	}
	switch {
	case f.Compare == ComparePeers && f.Standard == nil && f.Derive == nil:
	case (n.Get("standard") == nil) == (n.Get("derive") == nil):
		l.errorf(entry.Span, "field %s needs either standard: with what it should be, or derive: with how it follows from the stats", entry.Key)
	case n.Get("derive") != nil || f.Compare == ComparePeers:
		f.Compare = CompareNone
	}
	return f
}

// Field returns what the standard says of a field, or nil.
func (y *Yardstick) Field(name string) *StandardField {
	if i := slices.IndexFunc(y.Fields, func(f StandardField) bool { return f.Name == name }); i >= 0 {
		return &y.Fields[i]
	}
	return nil
}

// MentionedFields returns the fields that formulas read, and those that they only test for with record.has.
func MentionedFields(formulas ...*formula.Expr) (read, tested []string) {
	for _, e := range formulas {
		e.Walk(func(ref *formula.Expr) {
			if !ref.IsRef() || ref.Path[0] != "record" || len(ref.Path) < 2 {
				return
			}
			list, name := &read, strings.ToLower(ref.Path[len(ref.Path)-1])
			if len(ref.Path) == 3 && ref.Path[1] == "has" {
				list = &tested
			}
			if !slices.Contains(*list, name) {
				*list = append(*list, name)
			}
		})
	}
	return read, tested
}

// LevelField returns the field that a record's level comes from, or "" if it is not just one.
func (b *Bestiary) LevelField() string {
	for _, stat := range b.Stats {
		if read, _ := MentionedFields(stat.Formula); stat.Name == Level && len(read) == 1 {
			return read[0]
		}
	}
	return ""
}

// NoteLeftOut adds to omissions what the ruleset leaves out of every fight.
func (r *Ruleset) NoteLeftOut(omissions *Omissions) error {
	s := r.survey(omissions)
	s.encounter(&Encounter{})
	return s.err
}

// ValueFor returns the value of a formula that sees only globals and a record.
func (r *Ruleset) ValueFor(e *formula.Expr, record *Record) (float64, error) {
	return constant(r.Globals, e.Replace(r.fieldsOf(record)))
}

// ValueAt returns the value of a formula that sees only globals and a level.
func (r *Ruleset) ValueAt(e *formula.Expr, level float64) (float64, error) {
	return constant(r.Globals, Casting{}.AtLevel(level).Bind(e))
}
