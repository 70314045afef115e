package rules

import (
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/formula"
)

// LevelsOf returns the levels to use for a creature when the user names none. This is the one rule:
// those that it states, or else those that every table keyed by level covers, or else 1 to 20.
// t is nil for a creature that is none of the ruleset's.
func (r *Ruleset) LevelsOf(t *Template) Ranges {
	if t != nil && t.Levels != nil {
		return Ranges{*t.Levels}
	}
	type memoKey struct{}
	levels, ok := r.Memo.Load(memoKey{})
	if !ok {
		levels, _ = r.Memo.LoadOrStore(memoKey{}, r.chartedLevels())
	}
	return levels.(Ranges)
}

// Levels returns those of all the ruleset's creatures together.
func (r *Ruleset) Levels() Ranges {
	var all Ranges
	seen := map[Range]bool{}
	for _, t := range r.Creatures.All() {
		for _, levels := range r.LevelsOf(t) {
			if !seen[levels] {
				seen[levels], all = true, append(all, levels)
			}
		}
	}
	if all == nil {
		return r.LevelsOf(nil)
	}
	return all
}

// Ends returns the lowest and the highest value.
func (ranges Ranges) Ends() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, r := range ranges {
		low, high = min(low, r.Low), max(high, r.High)
	}
	return low, high
}

func (r *Ruleset) chartedLevels() Ranges {
	shared := Range{Low: math.Inf(-1), High: math.Inf(1)}
	var strict [][]float64 // the rows of each table that has no value between them
	for _, t := range r.Tables.All() {
		if rows := t.levelRows(); len(rows) > 0 {
			shared.Low, shared.High = max(shared.Low, rows[0]), min(shared.High, rows[len(rows)-1])
			if r.Globals.Tables[t.Name].Between == formula.BetweenError {
				strict = append(strict, rows)
			}
		}
	}
	var levels Ranges
	switch {
	case len(strict) > 0:
		for _, level := range Spread(strict[0], MaxLevels) {
			lacks := func(rows []float64) bool { _, found := slices.BinarySearch(rows, level); return !found }
			if level >= shared.Low && level <= shared.High && !slices.ContainsFunc(strict, lacks) {
				levels = append(levels, Range{Low: level, High: level})
			}
		}
	case !math.IsInf(shared.Low, 0) && shared.Low <= shared.High:
		shared.Step = math.Ceil(shared.count() / MaxLevels)
		levels = Ranges{shared}
	}
	if levels == nil {
		return Ranges{{Low: 1, High: 20}}
	}
	return levels
}

// levelRows returns the rising levels that a table has rows for, if level is one of its keys.
func (t *Table) levelRows() []float64 {
	key := slices.IndexFunc(t.Keys, func(name string) bool { return strings.EqualFold(name, Level) })
	var levels []float64
	for _, keys := range t.Rows {
		if key >= 0 && keys != nil {
			levels = append(levels, keys[key])
		}
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}
