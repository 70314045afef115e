package compile

import (
	"math"
	"math/bits"
	"slices"
)

// Scratches is a table's alias with each outcome's damage in place of its number, or -1 where
// there is more to it than damage. Most draws of most fights then touch one line of memory.
type Scratches []scratchColumn

type scratchColumn struct {
	threshold uint32
	damage    [2]int32 // of the other outcome, and of the column's own
}

func newScratches(t *Table) Scratches {
	damage := func(outcome int) int32 {
		row := t.Row(outcome)
		if row[0] < 0 || row[0] > math.MaxInt32 || slices.ContainsFunc(row[1:], func(x float64) bool { return x != 0 }) {
			return -1
		}
		return int32(row[0])
	}
	s := make(Scratches, len(t.Alias))
	for i, column := range t.Alias {
		s[i] = scratchColumn{column.Threshold, [2]int32{damage(int(column.Other)), damage(i)}}
	}
	return s
}

// Draw returns the damage of the outcome that the table's alias gives for the same bits.
func (s Scratches) Draw(random uint64) int32 {
	index, fraction := bits.Mul64(random, uint64(len(s)))
	column := &s[index]
	return column.damage[(fraction>>32-uint64(column.threshold))>>63]
}
