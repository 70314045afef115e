package table

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

const month = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mär|mrz|mai|okt|dez|janv|févr|avr|juin|juil|août|sept|déc|ene|abr|ago|dic|gen|giu|lug|ott|fev|mrt|mei|` +
	`янв|фев|мар|апр|май|июн|июл|авг|сен|окт|ноя|дек|` +
	`january|february|march|april|june|july|august|september|october|november|december)\.?`

var (
	spreadsheetError = regexp.MustCompile(`^(#[\p{Lu}/0]+[!?]|#N/A|#NV|#{3,}|Err:\d+)$`)
	date             = regexp.MustCompile(`^(?i)(\d{1,4}(-\d\d?-|/\d\d?/|\.\d\d?\.)(\d\d?|\d{4})([ T]\d.*)?|0\d[-/]\d\d?|\d\d?[-/]0\d|\d\d?\.\d\d?\.|` +
		`(\d{4} ?[年년] ?)?\d\d? ?[月월] ?\d\d? ?[日일]|\d\d?:\d\d(:\d\d)?( [ap]m)?|` +
		`\d\d?([-/]|\.? |\.)` + month + `([- ]\d{2,4})?|` + `(\pL+, )?` + month + `([-/ ]\d{2,4}|-\d| \d\d?, \d{4}))$`)
	numberRange = regexp.MustCompile(`^(\d[\d.,]*%?) ?- ?(\d[\d.,]*%?)$`)
	routine     = regexp.MustCompile(`^(?i)[^()]*((d\d+([-+]\d+)?|\d-\d+) ?/ ?(\d*d\d|\d+-\d)|d\d+/\d+/\d|\d-20/x?\d)[^()]*$|^\+\d+(/[-+]\d+)+$`)
	bracketed   = regexp.MustCompile(`^\(\d[\d.,]*%?\)$`)
	numberShape = regexp.MustCompile(`^([-+]?) ?([.,]?\d[\d.,' ]*?)([eE][-+]?\d+)? ?(%?)$`)

	// Digits as they are written with each decimal mark. Groups of two are Indian.
	digitsWith = map[rune]*regexp.Regexp{
		'.': regexp.MustCompile(`^(\d*|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$`),
		',': regexp.MustCompile(`^(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?$`),
	}

	plainSigns = strings.NewReplacer("\u2212", "-", "\u2013", "-", "\u2011", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ",
		"’", "'", "×", "*", "½", " 1/2", "¼", " 1/4", "¾", " 3/4", "⅛", " 1/8")
)

// Plain removes typography, and the marks that keep a spreadsheet from converting a cell.
func Plain(text string) string {
	if len(text) > 3 && strings.HasPrefix(text, `="`) && strings.HasSuffix(text, `"`) {
		text = text[2 : len(text)-1]
	}
	text = strings.TrimSpace(strings.TrimPrefix(plainSigns.Replace(text), "'"))
	if narrow := width.Fold.String(text); narrow != text && strings.Trim(narrow, "0123456789+-.,%/dD ") == "" {
		text = narrow
	}
	if digits, trailing := strings.CutSuffix(text, "-"); trailing && numberShape.MatchString("-"+digits) {
		return "-" + digits
	}
	return text
}

// Formula returns the cell as text for the formula language: a number in its plain
// spelling, and anything else as it is. It refuses what would be misread.
func (t *Table) Formula(c Cell) (string, error) {
	if c.Typed || strings.Trim(c.Text, "0123456789") == "" {
		return c.Text, nil
	}
	text := Plain(c.Text)
	switch {
	case strings.EqualFold(text, "true"):
		return "1", nil
	case strings.EqualFold(text, "false"):
		return "0", nil
	case spreadsheetError.MatchString(text):
		return "", c.Span.Errorf("%s is a spreadsheet's error, not a value; mend the cell and save the file again", text)
	case IsDate(text):
		return "", c.Span.Errorf("%s looks like a date or time, which a spreadsheet makes of values such as 1/2 and 1-4; format the column as text and type the value again", text)
	case IsRoutine(text):
		return "", c.Span.Errorf("%s looks like several attacks or a threat range, but would be read as a division; give each value a column, or if a division is meant, add brackets", text)
	case bracketed.MatchString(text):
		return "", c.Span.Errorf("%s may be an accountant's negative number; write it with a minus sign or without the brackets", text)
	}
	if ends := numberRange.FindStringSubmatch(text); ends != nil {
		return "", c.Span.Errorf("%s looks like a range but would be read as a subtraction; write it as dice, as two columns, or as randint(%s, %s)", text, ends[1], ends[2])
	}
	parts := numberShape.FindStringSubmatch(text)
	if parts == nil {
		return text, nil
	}
	digits := parts[2]
	mark, valid := markOf(digits)
	if !valid {
		return text, nil
	}
	if mark == 0 && strings.ContainsAny(digits, ".,") {
		if mark = t.decimalMark(); mark == 0 {
			return "", c.Span.Errorf("%s is ambiguous, and the other cells do not settle the decimal mark; write %s for thousands, or %s0 for a fraction",
				text, plainDigits(digits, 0), digits)
		}
	}
	return strings.TrimPrefix(parts[1], "+") + plainDigits(digits, mark) + strings.ToLower(parts[3]) + parts[4], nil
}

// IsRoutine reports whether text is several attacks or a threat range, with slashes between: 1d4/1d4/1d6.
func IsRoutine(text string) bool { return strings.Contains(text, "/") && routine.MatchString(text) }

// IsDate reports whether text is a date or a time as spreadsheets show them.
func IsDate(text string) bool { return date.MatchString(text) }

// markOf returns the only decimal mark with which digits are a number, or 0 if both would do.
func markOf(digits string) (mark rune, valid bool) {
	point, comma := digitsWith['.'].MatchString(digits), digitsWith[','].MatchString(digits)
	switch {
	case point == comma:
		return 0, point
	case point:
		return '.', true
	}
	return ',', true
}

func plainDigits(digits string, mark rune) string {
	digits = strings.Map(func(r rune) rune {
		switch {
		case r == mark:
			return '.'
		case isDigit(byte(r)):
			return r
		}
		return -1
	}, digits)
	if digits[0] == '.' {
		digits = "0" + digits
	}
	return strings.TrimSuffix(digits, ".")
}

// markIn returns the decimal mark that a cell proves, or 0.
func markIn(c Cell) (mark rune) {
	if c.Typed || !strings.ContainsAny(c.Text, ".,") {
		return 0
	}
	if parts := numberShape.FindStringSubmatch(Plain(c.Text)); parts != nil {
		mark, _ = markOf(parts[2])
	}
	return mark
}

// bothMarks is Table.decimal when the cells disagree.
const bothMarks = -1

func decimalShown(rows []Row) (shown rune) {
	for _, row := range rows {
		for _, c := range row.Cells {
			if mark := markIn(c); mark != 0 && shown != 0 && mark != shown {
				return bothMarks
			} else if mark != 0 {
				shown = mark
			}
		}
	}
	return shown
}

// decimalMark returns the mark that decides 1,200 and 1.200, or 0 if nothing does.
func (t *Table) decimalMark() rune {
	if t.decimal == 0 && t.separator == ',' {
		return '.' // where the comma is the decimal mark, spreadsheets separate with semicolons
	}
	return max(t.decimal, 0)
}

// Spell returns the text that puts value in the cell's span, with the table's decimal
// mark, as a percentage if the cell is one, and in quotes if need be.
func (t *Table) Spell(c Cell, value float64) string {
	suffix := ""
	if number, percent := strings.CutSuffix(c.Text, "%"); percent {
		suffix = c.Text[len(Trim(number)):]
		// Fifteen digits drop the noise that the multiplication adds.
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value*100, 'g', 15, 64), 64)
	}
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if c.Typed || !strings.Contains(text, ".") {
		return t.Quote(c, text+suffix)
	}
	mark := cmp.Or(markIn(c), t.decimalMark())
	if mark == ',' || mark == 0 && t.separator == ';' {
		text = strings.Replace(text, ".", ",", 1)
	}
	if proven, _ := markOf(strings.TrimPrefix(text, "-")); proven == 0 && (t.separator != ',' || t.decimalMark() != '.') {
		text += "0" // 1,125 could be read back as thousands
	}
	return t.Quote(c, text+suffix)
}
