package bestiary

import (
	"cmp"
	"slices"

	"github.com/steelyard/steelyard/internal/table"
	"github.com/steelyard/steelyard/internal/textfile"
)

// readSheet reads a file of CSV, XLSX or JSON: one creature to a row.
func (b *Bestiary) readSheet(file *File, opts Options) (err error) {
	var want []string
	for _, column := range append([]string{opts.ID, opts.Name}, opts.Columns...) {
		if column != "" {
			want = append(want, table.ColumnName(column))
		}
	}
	b.Files = []*File{file}
	if b.table, err = b.readTable(file, want, opts); err != nil {
		return err
	}
	b.Columns = b.table.Names()
	id, name := b.table.Index(cmp.Or(opts.ID, "id")), b.table.Index(cmp.Or(opts.Name, "name"))
	b.table.Rows = withoutTotals(b.table.Rows)
	rows, columns := b.table.Rows, make([]*column, len(b.Columns))
	for i, name := range b.Columns {
		columns[i] = columnOf(b.table, i, slices.ContainsFunc(opts.Columns, func(level string) bool { return table.ColumnName(level) == name }))
	}
	if name < 0 && len(rows) > 0 {
		name = max(id, 0)
		if text := firstText(columns, rows[0]); text >= 0 && id < 0 {
			name = text
		}
	}
	if id < 0 {
		id = name
	}
	for _, row := range rows {
		if b.tooLarge() {
			break
		}
		record := &Record{ID: cmp.Or(row.Cells[id].Text, row.Cells[name].Text), Span: row.Span, File: file}
		record.Name = cmp.Or(row.Cells[name].Text, record.ID)
		if p := readRow(record, row, columns, opts.Columns); p != nil {
			p.ID = record.ID
			b.report(p)
		} else {
			b.Records = append(b.Records, record)
		}
	}
	b.markStrayWords()
	return b.checkMentions(opts.Mentions)
}

// markStrayWords faults each word in a column of numbers, so that n/a is never taken for a value.
func (b *Bestiary) markStrayWords() {
	numbers := map[string]int{} // less the words
	for _, record := range b.Records {
		for _, field := range record.Fields {
			if numbers[field.Name]++; field.Word && field.Notation == nil {
				numbers[field.Name] -= 2
			}
		}
	}
	for _, record := range b.Records {
		for i, field := range record.Fields {
			if field.Word && field.Err == nil && numbers[field.Name] >= 0 {
				record.Fields[i].Err = field.Span.Errorf("%s must be a number or dice like the rest of its column, or empty, not %.40q", field.Name, field.Text)
			}
		}
	}
}

// firstText returns the position of a row's first cell of plain text, or -1.
func firstText(columns []*column, row table.Row) int {
	for i, cell := range row.Cells {
		if field, _ := columns[i].field(&cell); field.Word && field.Err == nil && cell.Text != "" {
			return i
		}
	}
	return -1
}

var totalLabels = []string{"total", "totals", "grand_total", "sum", "average", "mean", "median"}

// withoutTotals drops the rows at the foot of a sheet that sum up the others.
func withoutTotals(rows []table.Row) []table.Row {
	for len(rows) > 1 && slices.Contains(totalLabels, table.ColumnName(rows[len(rows)-1].Cells[0].Text)) {
		rows = rows[:len(rows)-1]
	}
	return rows
}

func (b *Bestiary) readTable(file *File, want []string, opts Options) (t *table.Table, err error) {
	if b.Format == XLSX {
		t, b.sheet, err = readWorkbook(file, want, opts.Sheet)
		return t, err
	}
	if file.source, err = textfile.Decode(file.Path, file.Data, opts.Encoding); err != nil {
		return nil, err
	}
	if b.Format == JSON {
		return readJSON(file.source, want)
	}
	return table.Parse(file.source, want)
}

func readRow(record *Record, row table.Row, columns []*column, wanted []string) *Problem {
	if record.ID == "" {
		return problem(Broken, row.Span, "this row is left out: it has no name")
	}
	for i := range row.Cells {
		if row.Cells[i].Text == "" {
			continue
		}
		field, cause := columns[i].field(&row.Cells[i])
		if cause != "" && slices.ContainsFunc(wanted, func(column string) bool { return table.ColumnName(column) == field.Name }) {
			return problem(Broken, field.Span, "%s is left out: %s", record.Name, cause)
		}
		record.Fields = append(record.Fields, field)
	}
	if len(record.Fields) == 1 && len(columns) > 2 {
		return problem(Broken, row.Span, "this row is left out: it has a name and nothing else, like a heading or a note")
	}
	return nil
}
