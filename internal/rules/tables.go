package rules

import (
	"maps"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/table"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A Table is rows of CSV that formulas look up, or that definitions are made from.
type Table struct {
	Definition
	Data *table.Table
	Keys []string    // the key columns
	Rows [][]float64 // each row's keys; nil for a row that only text can name

	rules *Ruleset
	empty *formula.Expr // what an empty cell is, if anything
}

// Cell returns the formula in a cell.
func (t *Table) Cell(row, column int) (*formula.Expr, error) {
	cell := t.Data.Rows[row].Cells[column]
	if cell.Text == "" {
		if t.empty != nil {
			return t.empty, nil
		}
		return formula.Failing(cell.Span, "this cell of column "+t.Data.Columns[column].Name+" is empty: fill it in, or give table "+t.Name+" an empty: value"), nil
	}
	if whole, ok := plainNumber(cell.Text); ok {
		return formula.Number(whole, cell.Span), nil
	}
	if _, isKind := t.rules.Kinds.exact[cell.Text]; isKind {
		value, _ := t.rules.symbol(cell.Text)
		return formula.Number(value, cell.Span), nil
	}
	text, err := t.Data.Formula(cell)
	if err != nil {
		return nil, err
	}
	return t.rules.literal(text, cell.Span)
}

// literal reads a cell or a record's field: a number, dice, arithmetic on those, or a kind's value.
func (r *Ruleset) literal(text string, at diag.Span) (*formula.Expr, error) {
	if whole, err := strconv.ParseUint(text, 10, 32); err == nil { // as nearly all of a world's fields are
		return formula.Number(float64(whole), at.Embed(text).All()), nil
	}
	e, err := formula.Parse(at.Embed(text))
	named := err != nil
	e.Walk(func(part *formula.Expr) { named = named || part.IsRef() })
	if !named {
		return e, (&formula.Globals{}).Check(e, formula.Vocabulary{})
	}
	if value, ok := r.symbol(text); ok {
		return formula.Number(value, at), nil
	}
	if err != nil && strings.ContainsAny(text[:min(1, len(text))], "0123456789(+-.") {
		return nil, err
	}
	return nil, at.Errorf("%q is not a number, dice or a value under kinds%s", text, diag.Suggest(text, r.Kinds.Names()))
}

func (t *Table) cells(column string) ([]*formula.Expr, error) {
	var errs diag.List
	index, cells := t.Data.Index(column), make([]*formula.Expr, len(t.Data.Rows))
	for row := range cells {
		var err error
		cells[row], err = t.Cell(row, index)
		if errs.Add(err); len(errs) > diag.MaxShown {
			break
		}
	}
	return cells, errs.Err()
}

// WithCells returns the ruleset with formulas, by row, in place of some cells of one column.
// Lookups see them; definitions that were made from the table's rows do not.
func (r *Ruleset) WithCells(t *Table, column string, values map[int]*formula.Expr) *Ruleset {
	old := r.Globals.Tables[t.Name]
	lookup := *old
	lookup.Cells = func(name string) ([]*formula.Expr, error) {
		cells, err := old.Cells(name)
		if err == nil && name == column {
			for row, value := range values {
				cells[row] = value
			}
		}
		return cells, err
	}
	lookup.Index(t.Rows)
	changed, globals := *r, *r.Globals
	changed.Globals, globals.Tables = &globals, maps.Clone(globals.Tables)
	globals.Tables[t.Name] = &lookup
	return &changed
}

func (l *loader) readTables(section *yamltree.Node) {
	for _, entry := range l.entries(section, "tables") {
		n := entry.Value
		if l.checkName("table", entry.Key, entry.Span); isReserved(entry.Key) {
			l.errorf(entry.Span, "formulas already use %q: give the table another name", entry.Key)
		}
		t := &Table{Definition: Definition{Name: entry.Key, Doc: l.text(n.Get("doc")), Span: entry.Span}, rules: l.Ruleset}
		lookup := &formula.Table{
			Name: t.Name, Symbols: l.Globals.Symbols, Cells: t.cells,
			Between: l.choice(n.Get("between"), formula.BetweenError, formula.BetweenStep, formula.BetweenLinear),
			Beyond:  l.choice(n.Get("beyond"), formula.BeyondError, formula.BeyondClamp, formula.BeyondExtend),
		}
		l.Tables.add(t.Name, t)
		l.Globals.Tables[t.Name] = lookup
		if !l.checkKeys(n, "a table", tableKeys) || !l.readTableData(t, n) {
			t.Data = nil
			continue
		}
		lookup.Keys = t.Keys
		for _, column := range t.Data.Columns {
			lookup.Columns = append(lookup.Columns, column.Name)
		}
		lookup.Index(t.Rows)
	}
}

func (l *loader) readTableData(t *Table, n *yamltree.Node) bool {
	before := len(l.errs)
	for _, key := range l.items(n.Get("key")) {
		t.Keys = append(t.Keys, table.ColumnName(l.text(key)))
	}
	if len(t.Keys) > formula.MaxKeys {
		l.errorf(n.Get("key").Span, "a table has at most %d key columns", formula.MaxKeys)
	}
	if text, at := l.word(n.Get("empty")); text != "" {
		var err error
		t.empty, err = l.literal(text, at)
		l.errs.Add(err)
	}
	src := l.tableSource(t, n.Get("file"), n.Get("csv"))
	if src == nil || len(l.errs) > before {
		return false
	}
	var err error
	if t.Data, err = table.Parse(src, t.Keys); err != nil {
		l.errs.Add(err)
		return false
	}
	if len(t.Data.Rows) == 0 {
		l.errorf(t.Span, "table %s has no rows under its header", t.Name)
		return false
	}
	if len(t.Keys) == 0 {
		t.Keys = []string{t.Data.Columns[0].Name}
	}
	l.readTableKeys(t)
	return len(l.errs) == before
}

func (l *loader) tableSource(t *Table, file, inline *yamltree.Node) *diag.Source {
	switch {
	case (file == nil) == (inline == nil):
		l.errorf(t.Span, "table %s needs either file: with a path, or csv: | with its rows below", t.Name)
	case inline.Is(yamltree.Scalar):
		return inline.Source()
	case inline != nil:
		l.wrongKind(inline, "csv: | and then the rows")
	case l.text(file) != "":
		read, err := l.readFile(l.text(file), file.Span)
		l.errs.Add(err)
		return read.Source
	}
	return nil
}

// readTableKeys gives each row its keys. A key column holds numbers or words, never both, so
// that a mistyped number cannot pass for a name and drop its row without a word.
func (l *loader) readTableKeys(t *Table) {
	t.Rows = make([][]float64, len(t.Data.Rows))
	seen := map[string]diag.Span{}
	numeric := make([]bool, len(t.Keys))
	for i, name := range t.Keys {
		numeric[i] = l.mostlyNumbers(t, t.Data.Index(name))
	}
	for row, data := range t.Data.Rows {
		var keys []float64
		var identity []string
		for i, name := range t.Keys {
			cell := data.Cells[t.Data.Index(name)]
			value, isNumber := l.keyNumber(t, cell)
			switch symbol, declared := l.symbol(cell.Text); {
			case cell.Text == "":
				l.errorf(cell.Span, "this row has no %s, which is a key of table %s: fill it in, or remove the row", name, t.Name)
			case isNumber != numeric[i]:
				l.errorf(cell.Span, "key column %s must hold all numbers or all words, and %q is not like its other rows", name, cell.Text)
			case isNumber:
				keys, identity = append(keys, value), append(identity, formula.Format(value))
			case declared:
				keys, identity = append(keys, symbol), append(identity, l.Globals.Symbols.Format(symbol))
			default:
				identity = append(identity, strings.ToLower(cell.Text))
			}
		}
		if len(keys) == len(t.Keys) {
			t.Rows[row] = keys
		}
		key := strings.Join(identity, "\x00")
		if first, repeated := seen[key]; repeated && len(identity) == len(t.Keys) {
			l.errorf(data.Span, "this row has the same %s as line %d: remove one, or add a column to the table's key",
				strings.Join(t.Keys, " and "), first.Position().Line)
		}
		if seen[key] = data.Span; l.hopeless() {
			return
		}
	}
}

func (l *loader) keyNumber(t *Table, cell table.Cell) (float64, bool) {
	if whole, ok := plainNumber(cell.Text); ok || !strings.ContainsAny(cell.Text, "0123456789") {
		return whole, ok
	}
	text, err := t.Data.Formula(cell)
	if l.errs.Add(err); err != nil {
		return 0, true
	}
	value, err := ParseNumber(cell.Span.Embed(text))
	return value, err == nil
}

// mostlyNumbers lets the many decide what a key column holds, so that the odd cell out gets the blame.
func (l *loader) mostlyNumbers(t *Table, column int) bool {
	numbers := 0
	for _, row := range t.Data.Rows {
		if _, isNumber := l.keyNumber(t, row.Cells[column]); isNumber {
			numbers++
		}
	}
	return 2*numbers >= len(t.Data.Rows)
}

// A row is the one that a definition with each is being made from.
type row struct {
	table *Table
	index int
}

func (r *row) name() (string, diag.Span) {
	var words []string
	cells := r.table.Data.Rows[r.index].Cells
	for _, key := range r.table.Keys {
		words = append(words, cells[r.table.Data.Index(key)].Text)
	}
	return strings.Join(words, " "), cells[r.table.Data.Index(r.table.Keys[0])].Span
}

// column finds a column of the current row's table, or reports it and returns -1.
func (l *loader) column(name string, at diag.Span) int {
	t := l.row.table
	index := t.Data.Index(strings.ToLower(name))
	if index < 0 {
		columns := l.Globals.Tables[t.Name].Columns
		l.errorf(at, "table %s has no column %q%s", t.Name, name, diag.Choices(name, columns))
	}
	return index
}

func (l *loader) cellText(column string, at diag.Span) (string, diag.Span) {
	index := l.column(column, at)
	if index < 0 {
		return "", at
	}
	cell := l.row.table.Data.Rows[l.row.index].Cells[index]
	return cell.Text, cell.Span
}

// cellFormula replaces row.x in a formula.
func (l *loader) cellFormula(ref *formula.Expr) *formula.Expr {
	if ref.Path[0] != "row" || len(ref.Path) != 2 || len(ref.Args) > 0 {
		return nil
	}
	if index := l.column(ref.Path[1], ref.PartSpan(1)); index >= 0 {
		cell, err := l.row.table.Cell(l.row.index, index)
		if l.errs.Add(err); err == nil {
			return formula.Quote(cell, ref.Name(), ref.Span)
		}
	}
	return formula.Number(0, ref.Span)
}
