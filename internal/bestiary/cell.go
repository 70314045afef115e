package bestiary

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/table"
)

const (
	modifiersPattern = `(?:!|(?:ro|cs)(?:[<>]?=|[<>])?\d{1,9}|[kd][hl]\d{0,9})*`
	termPattern      = `(?:\d{0,9}d\d{1,9}` + modifiersPattern + `|\d{1,9})`
	sumPattern       = `(-?` + termPattern + `(?:\s*[-+]\s*` + termPattern + `)*)`
)

var (
	// A phrase is "2d6+4 slashing" or "11 (2d6 + 4) slashing damage", and what joins it to the next.
	phrase = regexp.MustCompile(`^(?i)(?:(\d+)\s*\(` + sumPattern + `\)|` + sumPattern + `)(?:\s+(\pL+))??(?:\s+damage)?\.?(?:$|,?\s+(?:plus|and)\s+|\s*\+\s*)`)
	term   = regexp.MustCompile(`(?i)([-+]?)\s*(?:(\d*)d(\d+)(` + modifiersPattern + `)|(\d+))`)

	plainNumber   = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d+)?%?$`)
	remarked      = regexp.MustCompile(`^([-+]?\d+(?:/\d+)?)\s+\([^()]*\pL{2}[^()]*\)$`) // 17 (natural armour)
	statedAverage = regexp.MustCompile(`(?i)(\d+)\s*\(` + sumPattern + `\)`)

	// Words after a number that change it, and so are not types.
	multipliers = []string{"k", "m", "x", "thousand", "million", "billion", "percent"}
)

// longestValue is the length in bytes past which a cell is prose.
const longestValue = 1000

// field reads a cell. The cause is why one that may have been meant as a number is a word.
func (c *column) field(cell *table.Cell) (f Field, cause string) {
	f = Field{Name: c.name, Span: cell.Span, cell: cell}
	read := false
	if len(cell.Text) <= longestValue {
		read, cause = c.read(&f)
	}
	if cause != "" {
		f.Err = cell.Span.Errorf("%s", cause)
	}
	if !read || cause != "" {
		f.Text, f.Dice, f.Word = cell.Text, nil, true
	}
	return f, cause
}

func (c *column) read(f *Field) (read bool, cause string) {
	text, hasDigits := f.cell.Text, strings.ContainsFunc(f.cell.Text, unicode.IsNumber)
	if hasDigits && strings.Trim(text, "0123456789") != "" {
		text = notated(text)
	}
	if hasDigits {
		if read, cause = c.readFirst(f, text); read {
			return true, cause
		}
	}
	plain, err := c.table.Formula(*f.cell)
	if err != nil && !table.IsRoutine(table.Plain(f.cell.Text)) {
		return true, diag.Flatten(err)[0].Message
	}
	if f.Text = plain; plainNumber.MatchString(plain) {
		return true, ""
	}
	if !hasDigits && !strings.EqualFold(text, "d%") {
		return false, ""
	}
	if f.Dice = parseDice(plain); f.Dice != nil {
		f.Text = formulaOf(f.Dice)
		for _, stated := range statedAverage.FindAllStringSubmatch(plain, -1) {
			f.checkAverage(stated[1], parseDice(stated[2]))
		}
		return true, ""
	}
	if cause = otherRollers(text); cause != "" {
		return true, cause
	}
	if number := remarked.FindStringSubmatch(plain); number != nil && !diceFirst.MatchString(text) {
		f.Text = strings.TrimPrefix(number[1], "+")
		return true, ""
	}
	if read, cause = c.readLast(f, text, plain); !read && err != nil {
		return true, diag.Flatten(err)[0].Message
	}
	return read, cause
}

// parseDice reads phrases that add up, or returns nil.
func parseDice(text string) (all []Dice) {
	for rest := text; rest != ""; {
		parts := phrase.FindStringSubmatch(rest)
		if parts == nil {
			return nil
		}
		total, kind := strings.ToLower(parts[2]+parts[3]), strings.ToLower(parts[4])
		// Without dice, "10 (12)" and "10-20 fire" are no sums.
		flat := !strings.Contains(total, "d")
		if slices.Contains(multipliers, kind) || flat && (parts[1] != "" || strings.Contains(total[1:], "-")) {
			return nil
		}
		first := len(all)
		for _, t := range term.FindAllStringSubmatch(total, -1) {
			rolled := t[5] == ""
			if rolled && t[1] == "-" {
				return nil // subtracted dice are arithmetic, not terms
			}
			if rolled || len(all) == first {
				all = append(all, Dice{Type: kind})
			}
			if last := &all[len(all)-1]; rolled {
				last.Count, _ = integer(cmp.Or(t[2], "1"))
				last.Sides, _ = integer(t[3])
				if last.Modifiers = t[4]; t[4] != "" && notDice(last.String()) != nil {
					return nil
				}
			} else {
				value, _ := integer(t[1] + t[5])
				last.Bonus += value
			}
		}
		rest = rest[len(parts[0]):]
	}
	if len(all) > 1 && !slices.ContainsFunc(all, func(d Dice) bool { return d.Sides > 0 }) {
		return nil // 2 claws and 1 bite
	}
	return all
}

// notDice says why a roll is not one of the formula language, or returns nil.
func notDice(text string) error {
	_, err := formula.Parse(diag.NewSource("", text))
	return err
}

// formulaOf returns the terms' sum, without the parts that are zero.
func formulaOf(terms []Dice) string {
	var text strings.Builder
	for _, d := range terms {
		if d.Sides != 0 {
			fmt.Fprintf(&text, "+%dd%d%s", d.Count, d.Sides, d.Modifiers)
		}
		if d.Bonus != 0 {
			fmt.Fprintf(&text, "%+d", d.Bonus)
		}
	}
	return cmp.Or(strings.TrimPrefix(text.String(), "+"), "0")
}

// Phrase writes terms as a cell would hold them: 2d6+4 slashing plus 1d6 fire, or without types 2d6+4+1d6.
func Phrase(terms []Dice) string {
	if !slices.ContainsFunc(terms, func(d Dice) bool { return d.Type != "" }) {
		return formulaOf(terms)
	}
	phrases := make([]string, len(terms))
	for i, d := range terms {
		phrases[i] = strings.TrimSpace(formulaOf([]Dice{d}) + " " + d.Type)
	}
	return strings.Join(phrases, " plus ")
}

// rewritten returns the text of a field's cell with a new value, in the cell's own notation.
func (f *Field) rewritten(value string) (string, error) {
	terms, n := parseDice(value), cmp.Or(f.Notation, &Notation{})
	switch old := notated(f.cell.Text); {
	case n.Range && len(terms) == 1 && terms[0].Modifiers == "" && terms[0].Sides > 1 && terms[0].Count+terms[0].Bonus >= 0:
		return fmt.Sprintf("%d-%d", terms[0].Count+terms[0].Bonus, terms[0].Count*terms[0].Sides+terms[0].Bonus), nil
	case n.Attacks != nil || n.Bonus != 0 || armour.MatchString(old):
		return "", f.Span.Errorf("%.60q holds several values, which %s in its place would destroy: change it by hand", f.cell.Text, value)
	case diceFirst.MatchString(old) && strings.Contains(value, "d"):
		at := lastNumber.FindStringSubmatchIndex(f.cell.Text)
		return fmt.Sprintf("%s (%d%s", value, int64(MeanOf(terms)), f.cell.Text[at[3]:]), nil
	}
	return reworded(f.cell.Text, value), nil
}

var lastNumber = regexp.MustCompile(`(\pN+)\PN*$`)

// reworded returns a cell's text with a new value among its words: "7 (2d6) fire" may
// become "10 (3d6) fire". The value is the whole roll, so later phrases go.
func reworded(old, value string) string {
	terms := parseDice(value)
	if slices.ContainsFunc(terms, func(d Dice) bool { return d.Type != "" }) {
		return value
	}
	if number := remarked.FindStringSubmatch(old); number != nil {
		return value + old[len(number[1]):]
	}
	parts := phrase.FindStringSubmatch(old)
	if parts == nil || terms == nil {
		return value
	}
	if parts[1] != "" && strings.ContainsAny(value, "dD") {
		value = strconv.FormatInt(int64(MeanOf(terms)), 10) + " (" + value + ")"
	}
	if parts[4] != "" {
		value += " " + parts[4]
	}
	if strings.Contains(parts[0], " damage") {
		value += " damage"
	}
	return value
}
