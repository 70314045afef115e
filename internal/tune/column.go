package tune

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/table"
)

// A cell is one number of a table. Of dice, it is the mean, and only the bonus changes.
type cell struct {
	table.Cell
	column string
	start  float64
	ratio  float64     // to its dial's value
	grid   rules.Param // as many decimal places as the column has

	dice     string // "2d6"
	diceMean float64
}

var (
	plainDice    = regexp.MustCompile(`^(\d*[dD]\d+)\s*(?:([+-])\s*(\d+))?$`)
	plainDecimal = regexp.MustCompile(`^[+-]?\d*(?:\.(\d*))?(%?)$`)
)

// follow returns the cell's value for one of its dial's.
func (c cell) follow(value float64) float64 { return formula.Tidy(c.grid.Snap(c.ratio * value)) }

func (c cell) formula(value float64) string {
	bonus := int64(math.Round(value - c.diceMean))
	switch {
	case c.dice == "":
		return formula.Format(value)
	case bonus < 0:
		return c.dice + strconv.FormatInt(bonus, 10)
	case bonus == 0 && c.Text == c.dice:
		return c.dice
	case strings.Contains(c.Text, " + "):
		return c.dice + " + " + strconv.FormatInt(bonus, 10)
	}
	return c.dice + "+" + strconv.FormatInt(bonus, 10)
}

func (c cell) spell(t *rules.Table, value float64) string {
	if c.dice != "" {
		return t.Data.Quote(c.Cell, c.formula(value))
	}
	return t.Data.Spell(c.Cell, value)
}

// expr returns the cell's formula for a value of its dial.
func (c cell) expr(value float64) (*formula.Expr, error) {
	if value == trap {
		return formula.Failing(c.Span, "this cell was read"), nil
	}
	value = c.follow(value)
	if c.dice != "" {
		return formula.Parse(c.Span.Embed(c.formula(value)))
	}
	return formula.Number(value, c.Span), nil
}

// readColumn returns a cell for each row, or nil for one that is empty or that no formula can read.
func readColumn(r *rules.Ruleset, t *rules.Table, column string) ([]*cell, error) {
	cells, places, least := make([]*cell, len(t.Data.Rows)), 0, math.Inf(1)
	for row := range cells {
		if t.Data.Rows[row].Cells[t.Data.Index(column)].Text == "" {
			continue
		}
		c, decimals, err := readCell(r, t, row, column)
		if err != nil {
			return nil, err
		}
		cells[row], places, least = c, max(places, decimals), min(least, c.start)
	}
	for _, c := range cells {
		if c == nil || c.dice != "" {
			continue
		}
		// A column that is all above 0, or never below it, stays so.
		c.grid = rules.Param{Min: math.Inf(-1), Max: math.Inf(1), Step: math.Pow10(-places)}
		if least >= 0 {
			c.grid.Min = min(c.grid.Step, math.Ceil(least))
		}
	}
	return cells, nil
}

func readCell(r *rules.Ruleset, t *rules.Table, row int, column string) (c *cell, decimals int, err error) {
	index := t.Data.Index(column)
	c = &cell{Cell: t.Data.Rows[row].Cells[index], column: column, ratio: 1}
	e, err := t.Cell(row, index)
	if err != nil {
		return nil, 0, err
	}
	values, err := r.Globals.Distribution(e)
	if err != nil {
		return nil, 0, err
	}
	c.start = formula.Tidy(values.Mean())
	if match := plainDice.FindStringSubmatch(c.Text); match != nil {
		bonus, _ := strconv.ParseFloat(match[2]+match[3], 64) // 0 if there is none
		c.dice, c.diceMean = match[1], c.start-bonus
		c.grid = rules.Param{Min: c.diceMean + min(0, bonus), Max: math.Inf(1), Step: 1}
		return c, 0, nil
	}
	if _, named := r.Globals.Symbols.Name(c.start); named || len(values) > 1 {
		return nil, 0, c.Span.Errorf("tune cannot vary this cell: it changes numbers, and the bonus of plain dice such as 2d6+3")
	}
	const ofFraction, most = 2, 9 // decimal places
	text, err := t.Data.Formula(c.Cell)
	if match := plainDecimal.FindStringSubmatch(text); match != nil {
		return c, min(most, len(match[1])+2*len(match[2])), err
	}
	if c.start != math.Round(c.start) {
		decimals = ofFraction
	}
	return c, decimals, err
}

// columnDials returns a dial for each row of a choice of columns, in series.
func columnDials(r *rules.Ruleset, choice *columnChoice) ([]*series, error) {
	t, name := choice.table, choice.table.Name+"."+strings.Join(choice.columns, "+")
	rows := make([][]cell, len(t.Data.Rows))
	for _, column := range choice.columns {
		cells, err := readColumn(r, t, column)
		if err != nil {
			return nil, err
		}
		for row, c := range cells {
			if c != nil && c.start < 0 && len(choice.columns) > 1 {
				return nil, c.Span.Errorf("%s.%s has numbers below 0, so it cannot share a factor with another column: vary it alone, or use --separately", t.Name, column)
			}
			if c != nil {
				rows[row] = append(rows[row], *c)
			}
		}
	}
	var all []*series
	byGroup, axis := map[string]*series{}, axisOf(r, t)
	if choice.rows != nil && axis < 0 {
		return nil, choice.span.Errorf("table %s is not keyed by a number, so its rows cannot be chosen by a range", t.Name)
	}
	isChosen := func(keys []float64) bool {
		return keys != nil && choice.rows.Low <= keys[axis] && keys[axis] <= choice.rows.High
	}
	if choice.rows != nil && !slices.ContainsFunc(t.Rows, isChosen) {
		return nil, choice.span.Errorf("table %s has no row in this range", t.Name)
	}
	for row, cells := range rows {
		if len(cells) == 0 {
			continue
		}
		// The largest cell leads, since it has the finest steps.
		slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(b.start/b.grid.Step, a.start/a.grid.Step) })
		d := &dial{name: name, start: cells[0].start, grid: cells[0].grid, row: row, cells: cells}
		d.place = rowPlace{d}
		for i := 1; i < len(cells); i++ {
			cells[i].ratio = cells[i].start / cmp.Or(d.start, 1)
		}
		group := strconv.Itoa(row) // a row that is keyed by words alone has no neighbours
		if keys := t.Rows[row]; keys != nil && axis >= 0 {
			d.key, group = keys[axis], "keys"+string(formula.AppendKey(nil, slices.Delete(slices.Clone(keys), axis, axis+1)))
		}
		if byGroup[group] == nil {
			byGroup[group] = &series{table: t, axis: axis}
			all = append(all, byGroup[group])
		}
		d.series = byGroup[group]
		d.series.dials = append(d.series.dials, d)
		if err := choice.limit(d); err != nil {
			return nil, err
		}
	}
	for _, s := range all {
		s.arrange()
	}
	return all, nil
}

// limit keeps every cell of a dial within the choice's range, and pins a row that is not chosen.
func (choice *columnChoice) limit(d *dial) error {
	if choice.rows != nil && (d.key < choice.rows.Low || d.key > choice.rows.High) {
		d.grid = rules.Param{Min: d.start, Max: d.start}
		return nil
	}
	for _, c := range d.cells {
		if c.ratio > 0 && !d.narrow(choice.low/c.ratio, choice.high/c.ratio) {
			return choice.span.Errorf("this range leaves no value for %s", d.label())
		}
	}
	return nil
}

// axisOf returns which of a table's keys orders its rows: the last that is a number, or -1.
func axisOf(r *rules.Ruleset, t *rules.Table) int {
	for _, keys := range t.Rows {
		for i, key := range slices.Backward(keys) {
			if _, named := r.Globals.Symbols.Name(key); !named {
				return i
			}
		}
	}
	return -1
}
