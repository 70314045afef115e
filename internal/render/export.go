package render

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
)

// The formats that [Export] writes.
const (
	CSV      = "csv"
	Markdown = "markdown"
	XLSX     = "xlsx"
)

// Export returns sheets as a file. In CSV and Markdown an empty line parts them; in XLSX each has a tab.
func Export(format string, sheets ...*Sheet) ([]byte, error) {
	if format == XLSX {
		return workbook(sheets)
	}
	var out bytes.Buffer
	for i, s := range sheets {
		if i > 0 {
			out.WriteByte('\n')
		}
		switch format {
		case CSV:
			if err := csv.NewWriter(&out).WriteAll(csvRecords(s)); err != nil {
				return nil, err
			}
		case Markdown:
			if len(sheets) > 1 && s.Name != "" {
				fmt.Fprintf(&out, "### %s\n\n", markdownText(s.Name))
			}
			writeMarkdown(&out, s)
		default:
			return nil, fmt.Errorf("no format %q%s", format, diag.Choices(format, []string{CSV, Markdown, XLSX}))
		}
	}
	return out.Bytes(), nil
}

func csvRecords(s *Sheet) [][]string {
	var records [][]string
	for _, row := range s.grid() {
		record := make([]string, len(row))
		for i, cell := range row {
			record[i] = csvField(cell)
		}
		records = append(records, record)
	}
	return records
}

func csvField(cell Cell) string {
	if cell.kind != textCell {
		return strconv.FormatFloat(cell.tidyValue(), 'f', -1, 64)
	}
	text := diag.Printable(cell.Text)
	// A spreadsheet would run text that starts like a formula. The apostrophe is its own mark for text.
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

// tidyValue drops the digits that are only roundoff, so that a mean of 10.5 is not 10.499999999999998.
func (c Cell) tidyValue() float64 {
	if c.Value == float64(int64(c.Value)) {
		return float64(int64(c.Value))
	}
	return formula.Significant(c.Value, 13)
}

var markdownEscapes = strings.NewReplacer(
	"\\", "\\\\", "|", "\\|", "*", "\\*", "`", "\\`", "[", "\\[", "]", "\\]", "~", "\\~", "<", "&lt;", "&", "&amp;",
)

func markdownText(text string) string {
	words := strings.Split(markdownEscapes.Replace(diag.Printable(text)), " ")
	for i, word := range words {
		// An underscore within a word, as in max_hp, stresses nothing.
		if strings.HasPrefix(word, "_") || strings.HasSuffix(word, "_") {
			words[i] = strings.ReplaceAll(word, "_", "\\_")
		}
	}
	return strings.Join(words, " ")
}

func writeMarkdown(out *bytes.Buffer, s *Sheet) {
	if s.Columns == nil {
		s = &Sheet{Columns: []string{""}, Rows: s.Rows} // Markdown has no table without a header
	}
	grid := s.grid()
	columns := layOut(grid, markdownText)
	rule := "|"
	for i := range columns {
		columns[i].width = max(3, columns[i].width)
		if dashes := strings.Repeat("-", columns[i].width); columns[i].right {
			rule += " " + dashes[1:] + ": |"
		} else {
			rule += " " + dashes + " |"
		}
	}
	for r, row := range grid {
		for i, cell := range row {
			out.WriteString("| " + columns[i].pad(cell.Text) + " ")
		}
		if out.WriteString("|\n"); r == 0 {
			out.WriteString(rule + "\n")
		}
	}
}

func workbook(sheets []*Sheet) (data []byte, err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	taken := map[string]bool{}
	for i, s := range sheets {
		name := tabName(s.Name)
		if taken[strings.ToLower(name)] {
			name = fmt.Sprintf("%s %d", name, i+1)
		}
		if taken[strings.ToLower(name)] = true; i == 0 {
			err = book.SetSheetName(book.GetSheetName(0), name)
		} else {
			_, err = book.NewSheet(name)
		}
		if err = cmp.Or(err, fillTab(book, name, s)); err != nil {
			return nil, err
		}
	}
	buffer, err := book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return buffer.Bytes(), nil
}

// tabName keeps what a tab's name may hold, and leaves room for a number after it.
func tabName(name string) string {
	kept := strings.Map(func(r rune) rune {
		if strings.ContainsRune(":\\/?*[]'", r) || r > 0xFFFF {
			return ' '
		}
		return r
	}, diag.Printable(name))
	return cmp.Or(strings.TrimSpace(fmt.Sprintf("%.27s", kept)), "Sheet")
}

func fillTab(book *excelize.File, name string, s *Sheet) error {
	const percentFormat = 10 // built in: 0.00%
	bold, err1 := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	percent, err2 := book.NewStyle(&excelize.Style{NumFmt: percentFormat})
	tab, err3 := book.NewStreamWriter(name)
	if err := cmp.Or(err1, err2, err3); err != nil {
		return err
	}
	grid := s.grid()
	for i, c := range layOut(grid, diag.Printable) {
		if err := tab.SetColWidth(i+1, i+1, float64(min(80, max(8, c.width)+2))); err != nil {
			return err
		}
	}
	if s.Columns != nil {
		if err := tab.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
			return err
		}
	}
	for r, row := range grid {
		values := make([]any, len(row))
		for i, cell := range row {
			switch {
			case r == 0 && s.Columns != nil:
				values[i] = excelize.Cell{StyleID: bold, Value: cell.Text}
			case cell.kind == chanceCell:
				values[i] = excelize.Cell{StyleID: percent, Value: cell.tidyValue()}
			case cell.kind == numberCell:
				values[i] = cell.tidyValue()
			case cell.Text != "":
				values[i] = cell.Text
			}
		}
		if err := tab.SetRow("A"+strconv.Itoa(r+1), values); err != nil {
			return err
		}
	}
	return tab.Flush()
}
