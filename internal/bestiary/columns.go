package bestiary

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Mention is a place where a ruleset reads a field.
type Mention struct {
	Field  string
	Span   diag.Span
	Silent bool // without the field it is 0, and the ruleset does not show that it expects that
}

func mentionsIn(r *rules.Ruleset) (mentions []Mention) {
	var tested []string
	for _, e := range r.Formulas {
		e.Walk(func(ref *formula.Expr) {
			if !ref.IsRef() || ref.Path[0] != "record" || len(ref.Path) < 2 {
				return
			}
			name := strings.ToLower(ref.Path[len(ref.Path)-1])
			if ref.Path[1] == "has" {
				tested = append(tested, name)
			}
			mentions = append(mentions, Mention{name, ref.Span, len(ref.Args) == 1 && ref.Args[0].IsRef() && r.Bestiary.Defaults[name] == nil})
		})
	}
	for i, m := range mentions {
		mentions[i].Silent = m.Silent && !slices.Contains(tested, m.Field) && !slices.Contains(tested, strings.TrimSuffix(m.Field, diceSuffix))
	}
	for _, field := range r.Bestiary.Fields {
		mentions = append(mentions, Mention{Field: field.Name, Span: field.Span})
	}
	return mentions
}

// checkMentions finds fields that a ruleset reads and no record has, where that would otherwise go unseen,
// and cells that it reads which contradict themselves.
func (b *Bestiary) checkMentions(mentions []Mention) error {
	isRead := func(column string) bool {
		return slices.ContainsFunc(mentions, func(m Mention) bool { return m.Field == column || m.Field == column+diceSuffix })
	}
	unread := slices.DeleteFunc(slices.Clone(b.Columns), isRead)
	var told []string
	for _, m := range mentions {
		name := strings.TrimSuffix(m.Field, diceSuffix)
		if slices.Contains(b.Columns, m.Field) || slices.Contains(b.Columns, name) || slices.Contains(told, name) {
			continue
		}
		// A second attack's damage2 is no slip for damage.
		stem := func(name string) string { return strings.Trim(name, "0123456789_") }
		alike := func(column string) bool { return stem(column) == stem(name) }
		switch slip := diag.Nearest(name, slices.DeleteFunc(slices.Clone(b.Columns), alike)); {
		case m.Silent && slip != "" && len(name) > 4:
			return m.Span.Errorf("no record has the field %q (did you mean %q?); if this sheet may lack it, give it a value under the bestiary's defaults", name, slip)
		case m.Silent:
			b.report(problem(NoColumn, m.Span, "no record has the field %q, so it counts as 0; if that is meant, give it a value under the bestiary's defaults", name))
		case slices.Contains(unread, slip) && len(name) > 4:
			b.report(problem(NoColumn, m.Span, "no record has the field %q, and nothing reads the column %q", name, slip))
		default:
			continue
		}
		told = append(told, name)
	}
	for _, record := range b.Records {
		for _, field := range record.Fields {
			if field.Notation != nil && field.Notation.stated != "" && isRead(field.Name) {
				p := problem(Contradiction, field.Span, "%s of %s contradicts itself: %s; the dice are used", field.Name, record.Name, field.Notation.stated)
				p.ID = record.ID
				b.report(p)
			}
		}
	}
	return nil
}
