package lower

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// tables writes a function for each column that a formula could read.
func (l *lowering) tables() {
	for _, t := range l.r.Tables.All() {
		if len(l.arrange(t).rows) == 0 {
			continue // its rows are definitions, or a ladder's
		}
		lookup := l.r.Globals.Tables[t.Name]
		for _, name := range lookup.Columns {
			if _, err := lookup.Cells(name); err != nil {
				l.Omitted = noted(l.Omitted, "columns of text", t.Name+"."+name)
			} else if !slices.Contains(t.Keys, name) {
				l.column(t, name)
			}
		}
	}
}

// An arrangement is a table's rows in the order that they are searched: in groups, and by the axis within each.
type arrangement struct {
	*rules.Table
	rows []int
	axis int // the last key that holds numbers, or -1
}

func (l *lowering) arrange(t *rules.Table) arrangement {
	a := arrangement{Table: t, axis: -1}
	for row, keys := range t.Rows {
		if keys != nil {
			a.rows = append(a.rows, row)
		}
	}
	for i := 0; a.rows != nil && i < len(t.Keys); i++ {
		if l.words[t.Rows[a.rows[0]][i]] == nil {
			a.axis = i
		}
	}
	slices.SortStableFunc(a.rows, func(x, y int) int {
		return cmp.Or(slices.Compare(a.group(x), a.group(y)), slices.Compare(t.Rows[x], t.Rows[y]))
	})
	return a
}

// group returns a row's keys, with 0 for the axis.
func (a arrangement) group(row int) []float64 {
	keys := slices.Clone(a.Rows[row])
	if a.axis >= 0 {
		keys[a.axis] = 0
	}
	return keys
}

func (c coder) keyParams(t *rules.Table) (keys []*ir.Expr) {
	for _, key := range t.Keys {
		keys = append(keys, c.f.Param(own(key, ""), number))
	}
	return keys
}

var manners = map[string]string{
	formula.BetweenError: "refuse", formula.BetweenStep: "hold", formula.BeyondClamp: "hold",
	formula.BetweenLinear: "follow", formula.BeyondExtend: "follow",
}

func blends(t *formula.Table) bool {
	return t.Between == formula.BetweenLinear || t.Beyond == formula.BeyondExtend
}

// rowFinder returns the function that finds a table's row, by its place in the arrangement.
func (l *lowering) rowFinder(a arrangement) *ir.Func {
	return l.once("table "+a.Name, tableSection, private(a.Name+"_row"), func(c coder) {
		c.f.Result = ir.Int
		keys, lookup := c.keyParams(a.Table), l.r.Globals.Tables[a.Name]
		missing := ir.String("table " + a.Name + " has no such row")
		var along []*ir.Expr
		for i := 0; a.axis >= 0 && i < len(a.rows); i++ {
			along = append(along, ir.Float(a.Rows[a.rows[i]][a.axis]))
		}
		if len(keys) == 1 && along != nil {
			c.wholeKeys(a, keys[0], l.array(a.Name+"_keys", along), lookup)
		}
		for first, end := 0, 0; first < len(a.rows); first = end {
			group := a.group(a.rows[first])
			for end < len(a.rows) && slices.Equal(a.group(a.rows[end]), group) {
				end++
			}
			matches, row := ir.Truth(true), ir.Whole(first)
			for i, key := range keys {
				if i != a.axis {
					matches = ir.Binary(matches, "&&", c.operation("==", []*ir.Expr{key, l.literal(group[i])}))
				}
			}
			if along != nil {
				row = c.call("findRow", l.array(a.Name+"_keys", along), row, ir.Whole(end-first), keys[a.axis],
					l.constant(manners[lookup.Between]), l.constant(manners[lookup.Beyond]), missing)
			}
			c.block.When(matches, c.f.Give(row))
		}
		if !c.block.Ends() {
			if blends(lookup) {
				c.add(ir.Set(c.rules.Dot("along"), ir.Float(0)))
			}
			c.give(c.call("fail", missing))
		}
	})
}

// wholeKeys spares a whole number the search, if each one from the first key to the last stands for a row.
func (c coder) wholeKeys(a arrangement, key, keys *ir.Expr, lookup *formula.Table) {
	const widest = 256
	keyOf := func(place int) float64 { return a.Rows[a.rows[place]][0] }
	low, high := keyOf(0), keyOf(len(a.rows)-1)
	gapless := high-low == float64(len(a.rows)-1)
	if max(-low, high) > 1e9 || !gapless && (lookup.Between == formula.BetweenError || high-low > widest) ||
		slices.ContainsFunc(a.rows, func(row int) bool { return a.Rows[row][0] != math.Floor(a.Rows[row][0]) }) {
		return
	}
	within := ir.Binary(ir.Binary(key, ">=", ir.Float(low)), "&&", ir.Binary(key, "<=", ir.Float(high)))
	c.when(ir.Binary(within, "&&", ir.Binary(key, "==", key.As(ir.Int).As(ir.Number))), func(c coder) {
		row := key.As(ir.Int)
		if low != 0 {
			row = ir.Binary(row, "-", ir.Whole(int(low)))
		}
		if !gapless {
			var places []*ir.Expr
			for whole, place := low, 0; whole <= high; whole++ {
				if place+1 < len(a.rows) && keyOf(place+1) == whole {
					place++
				}
				places = append(places, ir.Whole(place))
			}
			row = c.Module.Array(a.Name+"_rows", places).At(row)
		}
		if !gapless && lookup.Between == formula.BetweenLinear {
			c.give(c.call("between", keys, row, key))
			return
		}
		if blends(lookup) {
			c.add(ir.Set(c.rules.Dot("along"), ir.Float(0)))
		}
		c.give(row)
	})
}

// column returns the function that reads a column. Cells that are one number are in an array, and the rest are code.
func (l *lowering) column(t *rules.Table, name string) *ir.Func {
	doc := strings.TrimSpace(t.Name + "." + name + "[" + strings.Join(t.Keys, ", ") + "]. " + t.Doc)
	return l.once("column "+t.Name+"."+name, tableSection, own(t.Name+"_"+name, doc), func(c coder) {
		a, lookup := l.arrange(t), l.r.Globals.Tables[t.Name]
		l.Columns = append(l.Columns, Column{t, name, c.f})
		row := l.rowFinder(a).Call(append([]*ir.Expr{c.rules}, c.keyParams(t)...)...)
		cells, _ := lookup.Cells(name) // loading has checked the columns that formulas read
		numbers, cases := make([]*ir.Expr, len(a.rows)), []ir.Case(nil)
		for place, source := range a.rows {
			b := formula.Builder{Globals: &formula.Globals{Symbols: lookup.Symbols}}
			if n, err := b.Build(cells[source], nil); err == nil {
				if value, constant := n.Constant(); constant {
					numbers[place] = l.literal(value)
					continue
				}
			}
			numbers[place] = l.constant("None")
			cases = append(cases, ir.Case{Values: []*ir.Expr{ir.Whole(place)}, Body: c.apart(func(c coder) { c.give(c.formula(cells[source])) })})
		}
		if len(cases) == len(a.rows) {
			if c.block.Switch(row, cases); cases == nil {
				c.add(ir.Run(row))
			}
			c.give(ir.Float(0))
			return
		}
		row = c.local("row", row)
		c.block.Switch(row, cases)
		array := l.Module.Array(t.Name+"_"+name+"_cells", numbers)
		if blends(lookup) {
			c.give(c.call("blend", array, row))
		} else {
			c.give(array.At(row))
		}
	})
}
