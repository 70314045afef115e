package table

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/steelyard/steelyard/internal/diag"
)

const separators = ",;\t|"

var separatorNames = map[rune]string{',': "a comma", ';': "a semicolon", '\t': "a tab", '|': "a bar"}

// Parse reads CSV. The header is the first row that has every column in want, and the
// separator is the one under which the rows fit such a header.
func Parse(src *diag.Source, want []string) (*Table, error) {
	lines := max(strings.Count(src.Text, "\n"), strings.Count(src.Text, "\r"))
	for _, separator := range separators {
		if lines+strings.Count(src.Text, string(separator)) > MaxCells {
			// Without a place, since finding one would index every line.
			return nil, fmt.Errorf("%s: %s", diag.Printable(src.Name), tooLarge(diag.Span{}).Message)
		}
	}
	text := prepare(src)
	separator := text.declared
	if separator == 0 {
		separator = text.likeliestSeparator(want)
	}
	grid, err := text.split(separator, len(src.Text))
	if err != nil {
		return nil, err
	}
	return build(src.Span(0, 0), grid, want, separator)
}

// csvText is a source made ready for encoding/csv, byte for byte, so that offsets carry over.
type csvText struct {
	src      *diag.Source
	data     []byte
	lines    []int // offset of each line's start
	declared rune  // by a sep= line
}

// skipMark starts the lines that encoding/csv is to skip.
const skipMark = '\x01'

var sepLine = regexp.MustCompile(`^(?i)"?sep=([,;\t|])`)

func prepare(src *diag.Source) *csvText {
	c := &csvText{src: src, data: []byte(src.Text), lines: []int{0}}
	for i, b := range c.data {
		if b == '\n' || b == '\r' && !strings.HasPrefix(src.Text[i+1:], "\n") {
			c.data[i] = '\n'
			c.lines = append(c.lines, i+1)
		}
	}
	for _, start := range c.lines {
		if bytes.HasPrefix(c.data[start:], []byte("# ")) {
			c.data[start] = skipMark
		}
	}
	if match := sepLine.FindStringSubmatch(src.Text); match != nil {
		c.declared, c.data[0] = rune(match[1][0]), skipMark
	}
	return c
}

func (c *csvText) likeliestSeparator(want []string) rune {
	best, bestScore := ',', []int{}
	for _, separator := range separators {
		if separator != ',' && !bytes.ContainsRune(c.data, separator) {
			continue
		}
		grid, _ := c.split(separator, headerRows)
		grid = slices.DeleteFunc(grid, func(row Row) bool { return row.width() == 0 })
		found, at := 1, findHeader(grid, want)
		if at < 0 {
			found, at = 0, findHeader(grid, nil)
		}
		if at < 0 {
			continue
		}
		width, fitting := len(grid[at].Cells), 0
		for _, row := range grid[at:] {
			if width > 1 && len(row.Cells) > 1 {
				fitting++
			}
		}
		if score := []int{found, fitting, width}; slices.Compare(score, bestScore) > 0 {
			best, bestScore = separator, score
		}
	}
	return best
}

// split returns up to limit rows. With an error it returns those before it.
func (c *csvText) split(separator rune, limit int) (grid []Row, err error) {
	reader := csv.NewReader(bytes.NewReader(c.data))
	reader.Comma, reader.Comment, reader.FieldsPerRecord = separator, skipMark, -1
	reader.LazyQuotes, reader.ReuseRecord = true, true // cell checks the quotes that matter
	reader.TrimLeadingSpace = separator != '\t'
	for len(grid) < limit {
		fields, _ := reader.Read() // with lazy quotes, only the end of the text stops it
		if len(fields) == 0 {
			break
		}
		row := Row{Cells: make([]Cell, len(fields))}
		end := int(reader.InputOffset())
		for i := len(fields) - 1; i >= 0; i-- {
			line, column := reader.FieldPos(i)
			start := min(c.lines[line-1]+column-1, end)
			if fields[i] == "" {
				// Trimming may have carried the position past the line's end.
				start = c.lines[line-1] + len(strings.TrimRight(c.src.Text[c.lines[line-1]:start], "\r\n"))
			}
			if row.Cells[i], err = cell(c.src.Span(start, end)); err != nil {
				return grid, err
			}
			if i > 0 {
				end = bytes.LastIndexByte(c.data[:start], byte(separator))
			}
		}
		row.Span = row.Cells[0].Span.To(row.Cells[len(fields)-1].Span)
		if row.width() > 0 {
			grid = append(grid, row)
		}
	}
	return grid, nil
}

func cell(span diag.Span) (Cell, error) {
	span.End = span.Start + len(strings.TrimRightFunc(span.Text(), isBlank))
	span.Start = span.End - len(strings.TrimLeftFunc(span.Text(), isBlank))
	inner, quoted := strings.CutPrefix(span.Text(), `"`)
	if !quoted {
		return Cell{Text: inner, Span: span}, nil
	}
	inner, closed := strings.CutSuffix(inner, `"`)
	if !closed || strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`) {
		return Cell{}, span.Errorf(`this cell's quotes do not close just before a separator or the end of a line; a quote inside quotes is written ""`)
	}
	return Cell{Text: Trim(strings.ReplaceAll(inner, `""`, `"`)), Span: span}, nil
}

// Trim removes white space and invisible characters from both ends of a cell's text.
func Trim(text string) string { return strings.TrimFunc(text, isBlank) }

func isBlank(r rune) bool {
	const endOfFileMark = '\x1a'
	return unicode.IsSpace(r) || r == endOfFileMark || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
}

// Quote returns text as it must be written in place of the cell's span.
func (t *Table) Quote(c Cell, text string) string {
	if t.separator != 0 && (strings.HasPrefix(c.Span.Text(), `"`) || strings.ContainsAny(text, "\"\r\n"+string(t.separator))) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
