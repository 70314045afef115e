package audit

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

const doubtAdvice = "correct it or, if this game means something else by it, say so in the ruleset (docs/layouts.md)"

// doubtOf returns the first reason to think that a record is misread, or nil.
// What is just as true of the standard at either end of its levels, or comes of gear, is no such reason.
func (y *yardstick) doubtOf(s *subject) *rules.Gap {
	for i, doubt := range y.Doubts {
		raises := func(c *rules.Creature) bool {
			// Its stats have been settled, so this is much quicker than a sheet.
			holds, err := y.rules.ValueAt(doubt.When.Replace(func(ref *formula.Expr) *formula.Expr {
				if stat := c.Stat(strings.TrimPrefix(ref.Name(), "self.")); stat != nil && len(ref.Args) == 0 {
					return stat.Formula
				}
				return nil
			}), s.level)
			if err != nil {
				d, _ := compile.Evaluate(y.rules, doubt.When, c, nil)
				holds = d.Mean()
			}
			return holds > 0.5
		}
		atEnd := func(level float64) bool { return s.scale.at(level).err == nil && raises(s.scale.at(level).creature) }
		if !raises(s.creature) || atEnd(y.levels[0]) || atEnd(y.levels[len(y.levels)-1]) {
			continue
		}
		if bare, err := y.subject(y.withoutGear(s.record)); err != nil || raises(bare.creature) {
			return &y.Doubts[i]
		}
	}
	return nil
}

// misread returns an error if so many records raise one doubt that the others' numbers cannot be trusted either.
func (y *yardstick) misread(records []*bestiary.Record, lineOf []*statLine) error {
	const fewest = 5
	for i := range y.Doubts {
		doubt := &y.Doubts[i]
		raises := func(line *statLine) bool { return line.measure != nil && line.measure.doubt == doubt }
		count := 0
		for _, line := range lineOf {
			if raises(line) {
				count++
			}
		}
		if count >= fewest && bestiary.TooMany(count, len(records)) {
			first := records[slices.IndexFunc(lineOf, raises)]
			err := first.Span.Errorf("there are no verdicts, since %d of %d creatures seem to be misread. In the first, %s", count, len(records), doubt.Of(first.ForRules()))
			return diag.Note(err, "if this game means something else by that field, docs/layouts.md shows how to say so")
		}
	}
	return nil
}
