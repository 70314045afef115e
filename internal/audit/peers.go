package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/formula"
)

// What makes a value an outlier. Builders vary a number tenfold on purpose, and a slip of the keyboard does more.
const (
	timesMedian = 100
	timesMost   = 10 // of what nine peers in ten stay within
	fewestPeers = 3
	wantedPeers = 8 // beyond a record's own level, no more are sought
)

// A census is one field's values above 0, by level.
type census struct {
	levels []float64
	values map[float64][]float64
	around map[float64][]float64 // sorted, with those of the nearest levels
}

func takeCensus(records []*bestiary.Record, levelField, field string) *census {
	c := &census{values: map[float64][]float64{}, around: map[float64][]float64{}}
	for _, record := range records {
		level, hasLevel := levelOf(record, levelField)
		if mean, _ := levelOf(record, field); hasLevel && mean > 0 {
			if c.values[level] == nil {
				c.levels = append(c.levels, level)
			}
			c.values[level] = append(c.values[level], mean)
		}
	}
	slices.Sort(c.levels)
	return c
}

// near returns the values at a level and, if they are few, at the nearest within two levels or a fifth.
func (c *census) near(level float64) []float64 {
	if c.around[level] == nil {
		reach := max(2, level/5)
		levels := slices.Clone(c.levels[sort.SearchFloat64s(c.levels, level-reach):sort.SearchFloat64s(c.levels, level+reach+1e-9)])
		slices.SortStableFunc(levels, func(a, b float64) int { return cmp.Compare(math.Abs(a-level), math.Abs(b-level)) })
		var values []float64
		for _, other := range levels {
			if len(values) <= wantedPeers {
				values = append(values, c.values[other]...)
			}
		}
		slices.Sort(values)
		c.around[level] = values
	}
	return c.around[level]
}

// outlier returns the peers' median, and by what factor a value that is among them is off it, or 0 if it is no outlier.
func (c *census) outlier(level, value float64) (median, factor float64) {
	values := c.near(level)
	if len(values) <= fewestPeers {
		return 0, 0
	}
	median, tenth := values[len(values)/2], 1+len(values)/10
	switch {
	case value >= timesMedian*median && value >= timesMost*values[len(values)-1-tenth]:
		return median, value / median
	case value <= median/timesMedian && value <= values[tenth]/timesMost:
		return median, median / value
	}
	return median, 0
}

// findOutliers gives a finding to each creature with a field that is wildly off that of the bestiary's others
// of its level, unless another finding already points to that field.
func (y *yardstick) findOutliers(creatures []*Creature, all []*bestiary.Record) {
	levelField := y.LevelField()
	for _, field := range y.Fields {
		census := takeCensus(all, levelField, field.Name)
		for _, c := range creatures {
			level, hasLevel := levelOf(c.Record, levelField)
			value, _ := levelOf(c.Record, field.Name)
			explained := field.Standard != nil && c.Has(TooStrong, TooWeak, Doubtful) || field.Name == y.Reward && c.Has(RewardHigh, RewardLow)
			if !hasLevel || value <= 0 || explained {
				continue
			}
			if median, factor := census.outlier(level, value); factor > 0 {
				c.Findings = append(c.Findings, Finding{
					Kind: Outlier, Severity: Warning, Score: math.Log10(factor), Advice: "check it for a slip", Allowed: c.Allowed != "",
					Message: fmt.Sprintf("its %s is %s, where others of about its level have %s", field.Name, c.Record.Field(field.Name).Text, formula.Format(median)),
				})
			}
		}
	}
}
