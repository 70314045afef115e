package bestiary

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/table"
	"github.com/steelyard/steelyard/internal/textfile"
)

// maxUnzipped is the most that a workbook may hold once unpacked.
const maxUnzipped = 4 * textfile.MaxSize

// A worksheet is shown as text, a row to a line, so that its cells have places like any others.
type worksheet struct {
	name   string
	source *diag.Source
}

// reference returns the name, such as C7, of the cell at a span.
func (w *worksheet) reference(at diag.Span) (string, error) {
	row := at.Position().Line
	return excelize.CoordinatesToCellName(1+strings.Count(w.source.Text[w.source.Line(row).Start:at.Start], "\t"), row)
}

// withWorkbook opens a workbook for the length of a call.
func withWorkbook(file *File, use func(*excelize.File) error) (err error) {
	damaged := func(cause any) error {
		return fmt.Errorf("%s is not a workbook that can be read (%v); save it again as .xlsx", file.Path, cause)
	}
	defer func() {
		// The library trusts indexes that it finds in the file.
		if cause := recover(); cause != nil {
			err = damaged(cause)
		}
	}()
	book, err := excelize.OpenReader(bytes.NewReader(file.Data), excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped})
	if err != nil {
		return damaged(err)
	}
	defer func() { _ = book.Close() }()
	return use(book)
}

// readWorkbook reads the named sheet, or else the first visible one that has the columns.
func readWorkbook(file *File, want []string, name string) (found *table.Table, sheet *worksheet, err error) {
	err = withWorkbook(file, func(book *excelize.File) error {
		sheets := book.GetSheetList()
		candidates := slices.DeleteFunc(slices.Clone(sheets), func(sheet string) bool {
			visible, _ := book.GetSheetVisible(sheet)
			return !strings.EqualFold(sheet, name) && (name != "" || !visible)
		})
		var firstErr error
		for _, candidate := range candidates {
			source, grid, err := readGrid(book, file.Path, candidate)
			if err != nil {
				return fmt.Errorf("cannot read sheet %q of %s: %w", candidate, file.Path, err)
			}
			t, err := table.FromGrid(source.Span(0, 0), grid, want)
			if err != nil {
				firstErr = cmp.Or(firstErr, diag.Note(err, "in sheet %q", candidate))
				continue
			}
			// A sheet of notes has no column of names, so a later one may be better.
			named := len(t.Rows) > 0 && (len(want) > 0 || t.Index("name") >= 0)
			if found == nil || named {
				found, sheet, file.source = t, &worksheet{candidate, source}, source
			}
			if named {
				break
			}
		}
		if found != nil {
			return nil
		}
		return cmp.Or(firstErr, fmt.Errorf("%s has no sheet %q%s", file.Path, name, diag.Choices(name, sheets)))
	})
	return found, sheet, err
}

func readValues(book *excelize.File, sheet string, raw bool) (values [][]string, err error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	cells, size := 0, 0
	for rows.Next() {
		row, err := rows.Columns(excelize.Options{RawCellValue: raw})
		if err != nil {
			return nil, err
		}
		for _, value := range row {
			size += len(value)
		}
		if cells += 1 + len(row); cells > table.MaxCells || size > textfile.MaxSize {
			return nil, fmt.Errorf("it is past the limit of %d cells or %d MB of text", table.MaxCells, textfile.MaxSize>>20)
		}
		values = append(values, row)
	}
	return values, rows.Error()
}

func readGrid(book *excelize.File, path, sheet string) (*diag.Source, []table.Row, error) {
	stored, err := readValues(book, sheet, true)
	if err != nil {
		return nil, nil, err
	}
	shown, err := readValues(book, sheet, false)
	if err != nil {
		return nil, nil, err
	}
	source := diag.NewSource(path, "")
	var text []byte
	var grid []table.Row
	for y, values := range stored {
		row, start := table.Row{}, len(text)
		for x, value := range values {
			cell := table.Cell{Text: table.Trim(value)}
			if plainNumber.MatchString(value) && y < len(shown) && x < len(shown[y]) {
				cell = numberCell(book, sheet, x, y, value, shown[y][x])
			}
			visible := diag.Printable(cell.Text)
			cell.Span = source.Span(len(text), len(text)+len(visible))
			text, row.Cells = append(append(text, visible...), '\t'), append(row.Cells, cell)
		}
		if row.Span, text = source.Span(start, len(text)), append(text, '\n'); len(values) > 0 {
			grid = append(grid, row)
		}
	}
	source.Text = string(text)
	return source, grid, nil
}

var (
	maybeThousands = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}%?$`)
	groupedNumber  = regexp.MustCompile(`^\d{1,3}(,\d{3})+(\.\d+)?$|^\d{3,}(\.\d+)?$|%$`) // plainly no date, which is slow to ask
)

// notInDates is what a number format has besides its codes: quoted text, escapes, colours and locales.
var notInDates = regexp.MustCompile(`(?i)"[^"]*"|[\\_*].|\[[^\]]*\]|general`)

func hasDateFormat(book *excelize.File, sheet string, x, y int) bool {
	reference, _ := excelize.CoordinatesToCellName(x+1, y+1)
	id, _ := book.GetCellStyle(sheet, reference)
	style, err := book.GetStyle(id)
	if err != nil {
		return false
	}
	if style.CustomNumFmt != nil {
		return strings.ContainsAny(notInDates.ReplaceAllString(*style.CustomNumFmt, ""), "dDmMyY")
	}
	return 14 <= style.NumFmt && style.NumFmt <= 22 || 27 <= style.NumFmt && style.NumFmt <= 36 || 50 <= style.NumFmt && style.NumFmt <= 58
}

// numberCell reads a cell whose stored value looks like a number.
func numberCell(book *excelize.File, sheet string, x, y int, stored, shown string) table.Cell {
	if table.IsDate(shown) {
		return table.Cell{Text: shown}
	}
	if day, err := strconv.ParseFloat(stored, 64); err == nil && day >= 1 && shown != stored && !groupedNumber.MatchString(shown) && hasDateFormat(book, sheet, x, y) {
		if date, err := excelize.ExcelDateToTime(day, false); err == nil {
			return table.Cell{Text: date.Format(time.DateOnly)} // as it is shown, it could pass for the 1/4 that was typed
		}
	}
	// Asking for a cell's type is slow, and it matters only for text such as 1.200.
	if maybeThousands.MatchString(stored) {
		reference, _ := excelize.CoordinatesToCellName(x+1, y+1)
		if kind, _ := book.GetCellType(sheet, reference); kind == excelize.CellTypeSharedString || kind == excelize.CellTypeInlineString {
			return table.Cell{Text: stored}
		}
	}
	if value, err := strconv.ParseFloat(stored, 64); err == nil && strings.ContainsAny(stored, ".eE") {
		stored = strconv.FormatFloat(value, 'g', 15, 64) // as many digits as a spreadsheet shows
	}
	return table.Cell{Text: stored, Typed: true}
}

// rewrite returns the workbook with new text in some cells, which keep their styles.
func (w *worksheet) rewrite(file *File, edits []textfile.Edit) (data []byte, err error) {
	err = withWorkbook(file, func(book *excelize.File) error {
		for _, edit := range edits {
			reference, err := w.reference(edit.Span)
			if err != nil {
				return err
			}
			if formula, _ := book.GetCellFormula(w.name, reference); formula != "" {
				return edit.Span.Errorf("cell %s holds the formula =%s, which a new value would destroy", reference, formula)
			}
			var value any = edit.Text
			if number, ok := numberIn(edit.Text); ok {
				value = number
			}
			if err := book.SetCellValue(w.name, reference, value); err != nil {
				return err
			}
		}
		// Formulas that use the changed cells are worked out again when the workbook is opened.
		if err := book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)}); err != nil {
			return err
		}
		buffer, err := book.WriteToBuffer()
		if err == nil {
			data = buffer.Bytes()
		}
		return err
	})
	return data, err
}
