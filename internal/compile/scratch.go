package compile

import (
	"math"
	"math/bits"
	"slices"
)

// Scratches is a table's alias with each outcome's [Table.ScratchOf] in place of its number.
// Most draws of most fights then touch one line of memory.
type Scratches []scratchColumn

type scratchColumn struct {
	threshold uint32
	damage    [2]int32 // of the other outcome, and of the column's own
}

// ScratchOf returns an outcome's damage, or -1 if there is more to it than damage.
func (t *Table) ScratchOf(outcome int) int32 {
	row := t.Row(outcome)
	if row[0] < 0 || row[0] > math.MaxInt32 || slices.ContainsFunc(row[1:], func(x float64) bool { return x != 0 }) {
		return -1
	}
	return int32(row[0])
}

func newScratches(t *Table) Scratches {
	s := make(Scratches, len(t.Alias))
	for i, column := range t.Alias {
		s[i] = scratchColumn{column.Threshold, [2]int32{t.ScratchOf(int(column.Other)), t.ScratchOf(i)}}
	}
	return s
}

// Draw returns the damage of the outcome that the table's alias gives for the same bits.
func (s Scratches) Draw(random uint64) int32 {
	index, fraction := bits.Mul64(random, uint64(len(s)))
	column := &s[index]
	return column.damage[(fraction>>32-uint64(column.threshold))>>63]
}
