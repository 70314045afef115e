package formula

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/steelyard/steelyard/internal/diag"
)

// What a table does with a key between two rows, or beyond the first or last.
const (
	BetweenError  = "error"
	BetweenStep   = "step"
	BetweenLinear = "linear"
	BeyondError   = "error"
	BeyondClamp   = "clamp"
	BeyondExtend  = "extend"
)

// A Table is rows of cells, found by keys. Fill in the fields, then call [Table.Index].
type Table struct {
	Name            string
	Keys            []string // the key columns
	Columns         []string
	Between, Beyond string
	Symbols         *Symbols

	// Cells parses a column, one formula a row. It is called on the column's first
	// use, so that columns of notes are never taken for formulas.
	Cells func(column string) ([]*Expr, error)

	axis    int // the key that Between and Beyond apply to: the last that holds numbers, or -1
	groups  map[tableKey][]axisRow
	columns map[string]func() (*column, error)
}

type tableKey [MaxKeys]float64

// tidied returns the keys as they would be typed, without the error of binary fractions.
func (k tableKey) tidied() tableKey {
	for i, key := range k {
		if k[i] = nearWhole(key); k[i] != Floor(key) && same(key, Tidy(key)) {
			k[i] = Tidy(key)
		}
	}
	return k
}

type axisRow struct {
	key float64
	row int
}

type column struct {
	table *Table
	exprs []*Expr
	cells []*Node

	compiled func() []Func
}

// Index records each row's keys. A nil entry is a row that no formula can ask for.
func (t *Table) Index(rows [][]float64) {
	t.axis, t.groups = -1, map[tableKey][]axisRow{}
	for row, keys := range rows {
		if keys == nil {
			continue
		}
		if len(t.groups) == 0 {
			for i, key := range keys {
				if _, named := t.Symbols.Name(key); !named {
					t.axis = i
				}
			}
		}
		var full tableKey
		copy(full[:], keys)
		group, at := t.split(full)
		t.groups[group] = append(t.groups[group], axisRow{at, row})
	}
	for _, group := range t.groups {
		slices.SortStableFunc(group, func(a, b axisRow) int { return cmp.Compare(a.key, b.key) })
	}
	t.columns = map[string]func() (*column, error){}
	for _, name := range t.Columns {
		t.columns[name] = sync.OnceValues(func() (*column, error) { return t.load(name) })
	}
}

// Range returns the lowest and highest value of the key that holds numbers.
func (t *Table) Range() (low, high float64, ok bool) {
	for _, rows := range t.groups {
		first, last := rows[0].key, rows[len(rows)-1].key
		if !ok {
			low, high, ok = first, last, true
		}
		low, high = min(low, first), max(high, last)
	}
	return low, high, ok && t.axis >= 0
}

func (t *Table) split(keys tableKey) (group tableKey, at float64) {
	if t.axis >= 0 {
		at, keys[t.axis] = keys[t.axis], 0
	}
	return keys, at
}

func (t *Table) load(name string) (*column, error) {
	exprs, err := t.Cells(name)
	if err != nil {
		return nil, err
	}
	var errs diag.List
	c := &column{table: t, exprs: exprs, cells: make([]*Node, len(exprs))}
	c.compiled = sync.OnceValue(func() []Func {
		funcs := make([]Func, len(c.cells))
		for row, cell := range c.cells {
			funcs[row] = cell.Compile()
		}
		return funcs
	})
	b := Builder{Globals: &Globals{Symbols: t.Symbols}}
	for row, e := range exprs {
		c.cells[row], err = b.Build(e, nil)
		errs.Add(err)
	}
	return c, errs.Err()
}

// columnFor returns the column that a reference such as chart.hp[level] reads.
func (t *Table) columnFor(ref *Expr) (*column, error) {
	name := strings.ToLower(ref.Path[1])
	load := t.columns[name]
	switch {
	case t.columns == nil: // the table itself is broken, and that has been reported
		return nil, nil
	case load == nil:
		return nil, ref.PartSpan(1).Errorf("table %s has no column %q%s", t.Name, ref.Path[1], diag.Choices(name, t.Columns))
	case len(ref.Path) != 2 || len(ref.Args) != len(t.Keys):
		return nil, ref.Span.Errorf("write %s.%s[%s] to read a cell of this table", t.Name, name, strings.Join(t.Keys, ", "))
	}
	return load()
}

// A place is where keys fall in a column: at a row, or along the line from that row to another.
type place struct {
	row, other int
	along      float64 // 0 at row, 1 at other
}

func (c *column) blend(p place) float64 {
	from, to := c.cells[p.row].value, c.cells[p.other].value
	return from + float64((to-from)*p.along)
}

// find locates keys for the lookup n.
func (c *column) find(n *Node, keys tableKey) (place, error) {
	t := c.table
	group, at := t.split(keys)
	rows := t.groups[group]
	if rows == nil {
		rows = t.groups[group.tidied()]
	}
	if rows == nil {
		return place{}, n.errorf("table %s has no row for %s", t.Name, t.describe(keys))
	}
	above, _ := slices.BinarySearchFunc(rows, at-Snap(at), func(r axisRow, key float64) int { return cmp.Compare(r.key, key) })
	if above < len(rows) && rows[above].key <= at+Snap(at) {
		return place{row: rows[above].row}, nil
	}
	near, far, linear := above-1, above, t.Between == BetweenLinear
	switch {
	case above > 0 && above < len(rows):
		if t.Between == BetweenError {
			return place{}, n.errorf("table %s has no row for %s, which is between %s and %s: add one, or give the table between: step or linear",
				t.Name, t.describe(keys), Format(rows[near].key), Format(rows[far].key))
		}
	case t.Beyond == BeyondError:
		return place{}, n.errorf("%s is outside table %s, which covers %s %s to %s: add rows, or give the table beyond: clamp or extend",
			t.describe(keys), t.Name, t.Keys[t.axis], Format(rows[0].key), Format(rows[len(rows)-1].key))
	case above == 0:
		near, far, linear = 0, 1, t.Beyond == BeyondExtend
	default:
		far, linear = near-1, t.Beyond == BeyondExtend
	}
	if !linear || len(rows) == 1 || !c.isNumber(rows[near].row) || !c.isNumber(rows[far].row) {
		return place{row: rows[near].row}, nil
	}
	p := place{rows[near].row, rows[far].row, (at - rows[near].key) / (rows[far].key - rows[near].key)}
	if !finite(c.blend(p)) {
		return place{}, n.errorf("%s is too far outside table %s", t.describe(keys), t.Name)
	}
	return p, nil
}

func (c *column) isNumber(row int) bool {
	value, constant := c.cells[row].Constant()
	_, named := c.table.Symbols.Name(value)
	return constant && !named
}

func (t *Table) describe(keys tableKey) string {
	parts := make([]string, len(t.Keys))
	for i, name := range t.Keys {
		parts[i] = fmt.Sprintf("%s %s", name, t.Symbols.Format(keys[i]))
	}
	return strings.Join(parts, ", ")
}
