package workspace

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/table"
	"github.com/steelyard/steelyard/internal/textfile"
)

// A TableEdit changes some of a table and leaves every other byte of its file.
type TableEdit struct {
	Table  string     `json:"table"`
	Cells  []CellEdit `json:"cells,omitempty"`
	Remove []string   `json:"remove,omitempty" doc:"The names of rows to remove."`
	Add    bool       `json:"add,omitempty" doc:"Add a copy of the last row, under the next key."`
}

// A CellEdit is a cell's new text.
type CellEdit struct {
	Row    string `json:"row" doc:"The row's name."`
	Column string `json:"column"`
	Text   string `json:"text"`
	Was    string `json:"was" doc:"The text that it replaces. If the cell has changed since, the edit is refused."`
}

// RowName names a row by its keys, which stay its own when other rows come and go.
func RowName(t *rules.Table, row int) string {
	keys := make([]string, len(t.Keys))
	for i, key := range t.Keys {
		keys[i] = t.Data.Rows[row].Cells[t.Data.Index(key)].Text
	}
	return strings.Join(keys, ", ")
}

// EditTable makes an edit a draft. It refuses all of one that would leave the ruleset with an error.
func (w *Workspace) EditTable(edit TableEdit) error {
	return w.change(func(s *State) ([]File, error) {
		if s.Problem != nil {
			return nil, errBroken
		}
		t, err := s.Rules.Tables.Find("table", edit.Table, diag.Span{})
		if err != nil {
			return nil, err
		}
		if file := s.Rules.FileOf(t.Data.Rows[0].Span); file != nil && file.InProject {
			return nil, fmt.Errorf("table %s belongs to the project: change it in %s", t.Name, s.Rules.Project.Maker)
		}
		edits, err := edit.spans(t)
		if err != nil {
			return nil, err
		}
		rewrites, err := s.Rules.Rewrite(edits)
		if err != nil {
			return nil, err
		}
		files, err := s.Edited(rewrites)
		if err != nil {
			return nil, err
		}
		after, err := w.loadFrom(files, File.data)
		if err != nil {
			return nil, err
		}
		return files, edit.check(t, after)
	})
}

func rowIndex(t *rules.Table) map[string]int {
	rows := map[string]int{}
	for i := range t.Data.Rows {
		rows[RowName(t, i)] = i
	}
	return rows
}

func (e TableEdit) spans(t *rules.Table) (edits []textfile.Edit, err error) {
	rows, texts := rowIndex(t), map[int]map[int]string{}
	for _, cell := range e.Cells {
		row, found := rows[cell.Row]
		column := t.Data.Index(cell.Column)
		if !found || column < 0 {
			return nil, fmt.Errorf("table %s has no %s at %s: %w", t.Name, cell.Column, cell.Row, ErrStale)
		}
		switch old := t.Data.Rows[row].Cells[column]; {
		case strings.ContainsAny(cell.Text, "\r\n"):
			return nil, fmt.Errorf("the %s at %s has a line break in it", cell.Column, cell.Row)
		case old.Text == table.Trim(cell.Text):
		case old.Text != cell.Was:
			return nil, fmt.Errorf("the %s at %s is now %q: %w", cell.Column, cell.Row, old.Text, ErrStale)
		case texts[row] == nil:
			texts[row] = map[int]string{column: spell(t.Data, old, cell.Text)}
		default:
			texts[row][column] = spell(t.Data, old, cell.Text)
		}
	}
	for row, byColumn := range texts {
		edits = append(edits, cellEdits(t.Data, t.Data.Rows[row], byColumn)...)
	}
	for _, name := range e.Remove {
		row, found := rows[name]
		if !found {
			return nil, fmt.Errorf("table %s has no row %s: %w", t.Name, name, ErrStale)
		}
		edits = append(edits, textfile.Edit{Span: lineOf(t.Data.Rows[row])})
	}
	if e.Add {
		edits = append(edits, addedRow(t))
	}
	return edits, nil
}

var (
	fraction  = regexp.MustCompile(`^([-+]?\d*)[.,](\d+) ?(%?)$`)
	thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3} ?%?$`)
)

// spell gives a fraction the table's decimal mark, since another would change how the rest of the table reads.
func spell(t *table.Table, old table.Cell, text string) string {
	text = table.Trim(text)
	parts := fraction.FindStringSubmatch(text)
	if parts == nil || thousands.MatchString(text) {
		return t.Quote(old, text)
	}
	value, _ := strconv.ParseFloat(parts[1]+"."+parts[2], 64) // the pattern has checked it
	if parts[3] != "" {
		value /= 100
	}
	return t.Spell(table.Cell{Text: parts[3], Span: old.Span}, value)
}

// cellEdits puts texts in a row. One that stops short gets the separators that it lacks.
func cellEdits(t *table.Table, row table.Row, texts map[int]string) (edits []textfile.Edit) {
	var missing []string
	for i, cell := range row.Cells {
		text, changed := texts[i]
		if i > 0 && cell.Span.End == row.Cells[i-1].Span.End {
			missing = append(missing, text)
		} else if changed {
			edits = append(edits, textfile.Edit{Span: cell.Span, Text: text})
		}
	}
	if strings.Join(missing, "") == "" {
		return edits
	}
	first, second := t.Columns[0].Span, t.Columns[1].Span
	separator := strings.Trim(first.Source.Text[first.End:second.Start], " ")[:1]
	end := row.Span.InFile()
	end.Start = end.End
	return append(edits, textfile.Edit{Span: end, Text: separator + strings.Join(missing, separator)})
}

// lineOf returns a row in its file, with its indentation and the end of its line.
func lineOf(row table.Row) diag.Span {
	span := row.Span.InFile()
	text := span.Source.Text
	span.Start = strings.LastIndexAny(text[:span.Start], "\r\n") + 1
	span.End += len(restOfLine.FindString(text[span.End:]))
	return span
}

var restOfLine = regexp.MustCompile(`^[^\r\n]*\r?\n?`)

func addedRow(t *rules.Table) textfile.Edit {
	last, key := len(t.Data.Rows)-1, len(t.Keys)-1
	row := t.Data.Rows[last]
	cell := row.Cells[t.Data.Index(t.Keys[key])]
	next := t.Data.Quote(cell, cell.Text+"_copy")
	if value, err := strconv.ParseFloat(cell.Text, 64); err == nil && t.Rows[last] != nil {
		step := 1.0
		if last > 0 && t.Rows[last-1] != nil {
			step = cmp.Or(value-t.Rows[last-1][key], 1)
		}
		next = spell(t.Data, cell, formula.Format(value+step))
	}
	line, at := lineOf(row), cell.Span.InFile()
	text := line.Source.Text
	added := text[line.Start:at.Start] + next + text[at.End:line.End]
	if !strings.HasSuffix(added, "\n") && !strings.HasSuffix(added, "\r") {
		before := text[:line.Start] // the file has no last line end, so the row borrows the one above
		added = before[strings.LastIndexFunc(before, func(r rune) bool { return r != '\r' && r != '\n' })+1:] + added
	}
	line.Start = line.End
	return textfile.Edit{Span: line, Text: added}
}

// check finds what loading does not: a cell is only read once a fight needs it.
func (e TableEdit) check(before *rules.Table, after *rules.Ruleset) error {
	t, _ := after.Tables.Get(before.Name)
	if len(e.Remove) > 0 {
		return nil
	}
	if len(t.Data.Rows) < len(before.Data.Rows) {
		return fmt.Errorf("that would drop a row from table %s, as one that starts with # or is empty does", t.Name)
	}
	rows := rowIndex(before)
	for _, cell := range e.Cells {
		row, column := rows[cell.Row], before.Data.Index(cell.Column)
		if _, err := t.Cell(row, column); err != nil && !slices.Contains(t.Keys, cell.Column) && holdsValues(before, column) {
			return err
		}
	}
	return nil
}

// holdsValues reports whether a column is of numbers, dice or kinds, and not of free text.
func holdsValues(t *rules.Table, column int) bool {
	filled := false
	for row, data := range t.Data.Rows {
		if _, err := t.Cell(row, column); err != nil {
			return false
		}
		filled = filled || data.Cells[column].Text != ""
	}
	return filled
}
