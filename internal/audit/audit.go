// Package audit holds a game's own creatures to a ruleset's standard, and restats them from it.
//
// [Run] compares each record's fields with the standard for its level (target.go), finds its
// effective level from solved fights (effective.go), and turns both into findings (findings.go).
// Records with the same numbers are measured once. [Relevel] works out new values for records,
// [FitChart] draws a level chart through a world that has none, and [Fits] says which built-in
// ruleset a world follows best.
//
// Which fields matter, and how much they may differ, is all in the ruleset's bestiary section.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/pool"
	"github.com/steelyard/steelyard/internal/rules"
)

// Options say what to audit, and how. The zero value takes every record.
type Options struct {
	Selection
	Allow []rules.Exception // besides the ruleset's own

	// Solving is for each fight, but for Workers and Progress, which are for the whole audit.
	Solving odds.Options
}

// A Report is an audit's result.
type Report struct {
	Creatures []*Creature // worst first
	Problems  []Problem   // worst first

	Lowest, Highest float64 // the levels of the standard
	Sampled         bool    // some fights were sampled rather than solved exactly
}

// A Creature is one record, measured and judged.
type Creature struct {
	Record *bestiary.Record
	*Measure
	Unpriced []string
	Findings []Finding // worst first
	Allowed  string    // the allow list's reason, if it is on it

	ignored string // the traits that it wears and was measured without
}

// A Measure is what follows from a record's numbers alone. Records with the same numbers share one.
type Measure struct {
	Level    float64
	Standard string       // the creature that it is held to, with its roles: mob+warrior
	Charted  bool         // the standard exists at Level
	Fields   []Comparison // empty unless Charted
	Extras   []string     // traits and optional fields that the standard lacks: "sanctuary", "weapon 3d8"
	Strength

	findings []Finding
	unpriced []string // of its traits and actions
	doubt    *rules.Gap
}

// Matches reports whether every compared field is within the standard.
func (m *Measure) Matches() bool {
	return m.Charted && !slices.ContainsFunc(m.Fields, func(c Comparison) bool { return c.Departs })
}

// A Problem is something wrong with the files, rather than with a creature's balance.
type Problem struct {
	bestiary.Problem
	Severity Severity
	Group    int // from 1; the same for problems that differ only in their places and values
}

// Run audits a bestiary.
func Run(ctx context.Context, r *rules.Ruleset, b *bestiary.Bestiary, o Options) (*Report, error) {
	y, err := newYardstick(r)
	if err != nil {
		return nil, err
	}
	records, err := o.pick(y, b)
	if err != nil {
		return nil, err
	}
	lines, lineOf := y.statLines(records)
	if err := y.measureAll(ctx, lines, o.Solving); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(lines, func(l *statLine) bool { return l.err == nil }) {
		return nil, lineOf[0].err
	}
	if err := y.misread(records, lineOf); err != nil {
		return nil, err
	}
	report := &Report{Lowest: y.levels[0], Highest: y.levels[len(y.levels)-1]}
	problems := o.problemsOf(b, records)
	allowed, stale := allowList(b, slices.Concat(r.Bestiary.Allow, o.Allow))
	if !b.Partial {
		problems = append(problems, stale...)
	}
	for i, record := range records {
		c := &Creature{Record: record, Measure: lineOf[i].measure, Allowed: allowed[record]}
		err := lineOf[i].err
		if err == nil {
			err = y.complete(c)
		}
		if err != nil {
			problems = append(problems, unmeasured(record, err))
			continue
		}
		report.Creatures, report.Sampled = append(report.Creatures, c), report.Sampled || c.Sampled
	}
	y.findOutliers(report.Creatures, b.Records)
	report.addProblems(problems)
	for _, c := range report.Creatures {
		slices.SortStableFunc(c.Findings, worseFinding)
	}
	slices.SortStableFunc(report.Creatures, worseCreature)
	return report, nil
}

// A statLine is the numbers that some records have in common.
type statLine struct {
	first   *bestiary.Record
	level   float64
	measure *Measure
	err     error
}

// statLines groups records that would measure alike, and returns each record's group too.
func (y *yardstick) statLines(records []*bestiary.Record) (lines, lineOf []*statLine) {
	byKey := map[string]*statLine{}
	for _, record := range records {
		key := y.keyOf(record)
		if byKey[key] == nil {
			byKey[key] = &statLine{first: record}
			lines = append(lines, byKey[key])
		}
		lineOf = append(lineOf, byKey[key])
	}
	// Neighbouring levels fight the same standards, whose work the solver then has to hand.
	levelField := y.LevelField()
	for _, line := range lines {
		line.level, _ = levelOf(line.first, levelField)
	}
	slices.SortStableFunc(lines, func(a, b *statLine) int { return cmp.Compare(b.level, a.level) })
	return lines, lineOf
}

// keyOf spells out all of a record that bears on its measure. Of flags, only the traits that they give count.
func (y *yardstick) keyOf(record *bestiary.Record) string {
	var key strings.Builder
	for _, name := range y.measured {
		if field := cmp.Or(record.Field(name), record.Field(strings.TrimSuffix(name, "_dice"))); field != nil {
			key.WriteString(field.Written())
			for _, term := range field.Dice {
				key.WriteString(term.Type + ",")
			}
		}
		key.WriteByte(0)
	}
	for _, w := range y.rules.Bestiary.With {
		if w.When != nil {
			holds, err := y.holds(w.When, record)
			fmt.Fprint(&key, holds, err != nil)
		}
	}
	return key.String()
}

func (y *yardstick) measureAll(ctx context.Context, lines []*statLine, solving odds.Options) error {
	if err := solving.Check(); err != nil {
		return err
	}
	rings := make([]ring, pool.Size(solving.Workers))
	for i := range rings {
		rings[i] = ring{ctx: ctx, rules: y.rules, solving: solving}
	}
	finished := pool.Counter(len(lines), solving.Progress)
	return pool.Each(ctx, solving.Workers, len(lines), func(worker, i int) error {
		lines[i].measure, lines[i].err = y.measure(&rings[worker], lines[i].first)
		finished()
		return nil
	})
}

func (y *yardstick) measure(ring *ring, record *bestiary.Record) (*Measure, error) {
	s, err := y.subject(record)
	if err != nil {
		return nil, err
	}
	m := &Measure{Level: s.level, Standard: s.scale.name, Extras: y.extras(s), doubt: y.doubtOf(s)}
	omissions, err := y.rules.LeftOutOf(s.creature)
	if err != nil {
		return nil, err
	}
	for _, omission := range omissions {
		m.unpriced = append(m.unpriced, omission.What)
	}
	if own := s.scale.at(s.level); own.err == nil {
		m.Charted = true
		if m.Fields, err = own.compare(record); err != nil {
			return nil, err
		}
	} else if slices.Contains(y.levels, s.level) {
		return nil, own.err
	}
	if m.Strength, err = ring.strength(s, m.Matches()); err != nil {
		return nil, err
	}
	return m, y.judge(m, s)
}

// complete adds what is the record's own, rather than its stat line's.
func (y *yardstick) complete(c *Creature) error {
	c.Findings = slices.Concat(c.findings, outsideZone(c), variedGear(c))
	for _, trait := range y.Ignored {
		if y.wears(c.Record, trait) {
			c.ignored += trait.Name + " "
		}
	}
	for _, gap := range y.LeftOut {
		holds, err := y.holds(gap.When, c.Record)
		if err != nil {
			return err
		}
		if !holds {
			continue
		}
		if what := gap.Of(c.Record.ForRules()); what != "" {
			c.Unpriced = append(c.Unpriced, what)
		}
	}
	c.Unpriced = append(c.Unpriced, c.unpriced...)
	for i := range c.Findings {
		c.Findings[i].Allowed = c.Allowed != ""
	}
	return nil
}

// unmeasured is the problem of a record that the ruleset can make nothing of.
func unmeasured(record *bestiary.Record, err error) bestiary.Problem {
	p := bestiary.Problem{Span: record.Span, Kind: bestiary.Kind(Unmeasured), ID: record.ID}
	cause := diag.Flatten(err)[0]
	p.Cause = cause.Message
	for _, field := range record.Fields {
		if at := cause.Span.InFile(); at.Source == field.Span.Source && field.Span.Start <= at.Start && at.Start < field.Span.End {
			p.Span = field.Span
		}
	}
	p.Message = record.Name + " is left out: " + cause.Message
	return p
}

// addProblems keeps the problems, and gives each that is in a creature to it as a finding too.
func (r *Report) addProblems(problems []bestiary.Problem) {
	byID := map[string][]*Creature{}
	for _, c := range r.Creatures {
		byID[c.Record.ID] = append(byID[c.Record.ID], c)
	}
	for _, p := range problems {
		problem := Problem{Problem: p, Severity: severityOf(p)}
		r.Problems = append(r.Problems, problem)
		// Of records that share an id, it is in the last that starts before it.
		sharing := byID[p.ID]
		for i := len(sharing) - 1; i >= 0 && Kind(p.Kind) != Unmeasured; i-- {
			if c := sharing[i]; c.Record.Span.Source == p.Span.Source && c.Record.Span.Start <= p.Span.Start {
				c.Findings = append(c.Findings, Finding{Kind: Kind(p.Kind), Severity: problem.Severity, Message: p.Message, InFile: true})
				break
			}
		}
	}
	slices.SortStableFunc(r.Problems, func(a, b Problem) int {
		return cmp.Or(compareBools(b.StopsBoot, a.StopsBoot), cmp.Compare(b.Severity, a.Severity), b.Weight()-a.Weight())
	})
	groups := map[string]int{}
	for i, p := range r.Problems {
		cause := string(p.Kind) + cmp.Or(p.Cause, p.Message)
		if groups[cause] == 0 {
			groups[cause] = len(groups) + 1
		}
		r.Problems[i].Group = groups[cause]
	}
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// Keep drops the findings and problems of other kinds, and the creatures that are left with none.
func (r *Report) Keep(kinds []Kind) {
	r.Creatures = slices.DeleteFunc(r.Creatures, func(c *Creature) bool {
		c.Findings = slices.DeleteFunc(c.Findings, func(f Finding) bool { return !slices.Contains(kinds, f.Kind) })
		return len(c.Findings) == 0
	})
	slices.SortStableFunc(r.Creatures, worseCreature)
	r.Problems = slices.DeleteFunc(r.Problems, func(p Problem) bool { return !slices.Contains(kinds, Kind(p.Kind)) })
}

// round1 writes a level for a message.
func round1(level float64) string { return formula.Format(roundTo(level, 0.1)) }
