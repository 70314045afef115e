package bestiary

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/table"
)

// A Notation is what a cell says besides the one value of its field.
type Notation struct {
	Attacks []Attack // if it is a routine; they add up to the field's Text
	More    bool     // it says more than Attacks, so the field has no one value
	Critical
	Bonus int64 // of hit dice: the 1 of 4+1
	Range bool  // it is written as 2-8

	stated string // an average that its dice do not have
}

// A column is what a sheet's header and other cells show of how one cell is meant.
type column struct {
	table *table.Table
	name  string

	routines  bool // some cell is an attack routine
	criticals bool // it holds threat ranges
	counts    bool // it counts attacks
	hitDice   bool
	datable   bool // it holds what spreadsheets take for dates, and no large numbers
}

var (
	routineMark = regexp.MustCompile(`(?i)(d\d+` + modifiersPattern + `([-+]\d+)?|\d-\d+)( ?\(?x\d\)?)? ?/ ?(\d+ ?x ?)?(\d*d\d|\d+-\d)`)
	threatMark  = regexp.MustCompile(`^1[5-9]-20$`)
	datableMark = regexp.MustCompile(`\d ?[-/dD] ?\d`)
)

// columnOf looks a column over. isLevel says that it holds the creatures' levels.
func columnOf(t *table.Table, index int, isLevel bool) *column {
	name := t.Columns[index].Name
	hasWord := func(words ...string) bool {
		return slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool { return slices.Contains(words, word) })
	}
	c := &column{
		table: t, name: name, criticals: hasWord("crit", "crits", "critical", "threat") && !hasWord("damage", "dmg", "level"),
		counts: strings.Contains(name, "attacks") || name == "at" || hasWord("att", "atks"), hitDice: hasWord("hd", "hitdice") || strings.HasPrefix(name, "hit_dice"),
		datable: isLevel || hasWord("cr", "challenge"),
	}
	large, threats, ranges := false, 0, 0
	for _, row := range t.Rows {
		text := row.Cells[index].Text
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			large = large || number >= 1000 && !isSerialDate(text)
		} else if len(text) <= longestValue && strings.ContainsAny(text, "0123456789") {
			text = notated(text)
			c.routines, c.datable = c.routines || routineMark.MatchString(text), c.datable || datableMark.MatchString(text)
			if threatMark.MatchString(text) {
				threats++
			} else if wholeRange.MatchString(text) {
				ranges++
			}
		}
	}
	c.datable, c.criticals = c.datable && !large, c.criticals || threats > 1 && ranges == 0
	return c
}

// isSerialDate reports whether text could be a day from 2000 to 2050 as spreadsheets count them, and is no round number.
func isSerialDate(text string) bool {
	day, err := strconv.Atoi(text)
	return err == nil && 36526 <= day && day < 55154 && day%100 != 0
}

var (
	typography = strings.NewReplacer("×", "x", "✕", "x", "~", "-", "〜", "-", "～", "-", "..", "-", " to ", "-", "—", "-")

	hitDice     = regexp.MustCompile(`^(\d+|1/\d)(?: ?([-+] ?\d+))?\**(?: \([^()]*\))?$`)
	diceFirst   = regexp.MustCompile(`^([^()]*d\d[^()]*?) ?\((\d+)(?: ?hp| hit points)?\)$`)
	partOfDie   = regexp.MustCompile(`^1/\d ?d\d+(?:[-+]\d+)? ?\((\d+) ?hp\)$`)
	armour      = regexp.MustCompile(`^(-?\d+)(?: ?\[[-+]?\d+\]| \(\pL\)|(?: \([^()]*\))?[,;] touch .*)$`)
	withUnit    = regexp.MustCompile(`^(\d[\d.,' ]*\d) (\pL+)\.?$`)
	countedPart = regexp.MustCompile(`^(\d\d?)(?: ?x ?| )\pL+(?: \pL+)??(?:$|(?:,? and|[,;]| ?[/+&]) ?)`)
	twoEnds     = regexp.MustCompile(`^(\d[\d.,' ]*?) ?- ?(\d[\d.,' ]*)$`)
	timesAfter  = regexp.MustCompile(`^` + sumPattern + ` ?x ?(\d+)$`)
	divided     = regexp.MustCompile(`^` + sumPattern + ` ?/ ?([2-9]|10+)$`)
	fraction    = regexp.MustCompile(`^-?(\d+) ?/ ?(\d+)$`)
	flatRoutine = regexp.MustCompile(`^[1-9]\d?(/[1-9]\d?)*/[1-9]$`)
	flatRange   = regexp.MustCompile(`^\d+ ?- ?\d+($|[^\dd])`)
	logic       = regexp.MustCompile(`\b(or|and|not)\b`)
)

// notated returns a cell's text as the patterns here expect it.
func notated(text string) string {
	return strings.Join(strings.Fields(table.Plain(typography.Replace(strings.ToLower(text)))), " ")
}

// readFirst reads the notations that would otherwise pass for a number or a sum, or be refused as a date or a subtraction.
// It returns false if the cell is in none of them, and a cause if it cannot be read.
func (c *column) readFirst(f *Field, text string) (read bool, cause string) {
	if c.datable && isSerialDate(text) {
		return true, text + " is far beyond the rest of its column, and looks like the number of a date that a spreadsheet has made of a value such as 1/4 or 1-4; format the column as text and type the value again"
	}
	if strings.Trim(text, "0123456789") == "" && (text != "20" || !c.criticals) {
		return false, ""
	}
	if parts := criticalAlone.FindStringSubmatch(text); parts != nil && (c.criticals || parts[3] != "") {
		if f.Notation = (&Notation{Critical: Critical{parts[1] + parts[2], parts[3]}}); text == "20" {
			return false, ""
		}
		return true, fmt.Sprintf("%s is a threat range, not one number; a ruleset reads its parts as record.threat.%s and record.multiplier.%[2]s", f.cell.Text, c.name)
	}
	if parts := hitDice.FindStringSubmatch(text); parts != nil && c.hitDice {
		f.Text, f.Notation = parts[1], &Notation{}
		if f.Notation.Bonus, _ = integer(strings.ReplaceAll(cmp.Or(parts[2], "0"), " ", "")); f.Notation.Bonus >= -1 {
			return true, ""
		}
		f.Notation = nil // 3-8 is a range of hit dice
	}
	if c.routines && flatRoutine.MatchString(text) {
		return true, f.setRoutine(parseRoutine(text, c.routines), c.name)
	}
	if ends := twoEnds.FindStringSubmatch(text); ends != nil {
		low, _ := c.table.Formula(table.Cell{Text: ends[1]})
		high, _ := c.table.Formula(table.Cell{Text: ends[2]})
		if f.Dice = rangeDice(low+"-"+high, c.routines); f.Dice != nil && ends[1][0] == low[0] && ends[2][0] == high[0] {
			f.Text, f.Notation = formulaOf(f.Dice), &Notation{Range: true}
			return true, ""
		}
		f.Dice = nil
	}
	return false, ""
}

var (
	modifiedDice = regexp.MustCompile(`(?:^|[^\pL\d])(\d*d\d+` + modifiersPattern + `)([!a-z][!a-z\d<>=]*| ?[<>]=? ?\d+)?`)
	timesOrUnit  = regexp.MustCompile(`^(x\d|\pL{3,}$|[cghsx]p$)`)
)

// otherRollers refuses dice that another roller's notation changes, since they would pass for plain dice or a comparison.
func otherRollers(text string) (cause string) {
	for _, found := range modifiedDice.FindAllStringSubmatch(text, -1) {
		switch dice, after := found[1], strings.TrimSpace(found[2]); {
		case notDice(dice) != nil:
			return diag.Flatten(notDice(dice))[0].Message
		case after == "" || timesOrUnit.MatchString(after) || strings.HasPrefix(text, "if(") || strings.HasPrefix(text, "("):
		case after[0] == '<' || after[0] == '>':
			return fmt.Sprintf("%s%s would compare the sum of the dice; to count those that pass, write %[1]scs%[2]s", dice, after)
		default:
			return fmt.Sprintf("%s after %s is not known; dice take ! to explode, kh3 or kl3 to keep, dh1 or dl1 to drop, ro<=2 to reroll once, and cs>=7 to count", after, dice)
		}
	}
	return ""
}

// readLast reads the notations of a cell that is no number or sum of dice. plain is its text as a formula would have it.
func (c *column) readLast(f *Field, text, plain string) (read bool, cause string) {
	if parts := diceFirst.FindStringSubmatch(text); parts != nil {
		if f.Dice = parseDice(strings.ReplaceAll(parts[1], " plus ", "+")); f.Dice != nil {
			f.Text = formulaOf(f.Dice)
			f.checkAverage(parts[2], f.Dice)
			return true, ""
		}
	}
	if f.Text = c.number(text); f.Text != "" {
		return true, ""
	}
	if parts := fraction.FindStringSubmatch(text); parts != nil {
		if f.Text = plain; isFraction(parts[1], parts[2]) {
			return true, ""
		}
		return true, fmt.Sprintf("%s may be two values rather than a fraction; give each a column, or for a division write (%s)/%s", plain, parts[1], parts[2])
	}
	if parts := timesAfter.FindStringSubmatch(text); parts != nil && !c.routines && strings.Contains(parts[1], "d") {
		if f.Text = "(" + parts[1] + ")*" + parts[2]; strings.HasSuffix(parts[2], "0") {
			return true, "" // treasure, as in 3d6x10
		}
		return true, fmt.Sprintf("%s may be %s attacks or one roll multiplied; write %[2]s x %[3]s for attacks, or %[4]s", f.cell.Text, parts[2], parts[1], f.Text)
	}
	if parts := divided.FindStringSubmatch(text); parts != nil && strings.Contains(parts[1], "d") {
		if f.Text = plain; c.routines || len(parseDice(parts[1])) != 1 || strings.ContainsAny(parts[1], "+-") {
			return true, fmt.Sprintf("%s may be two attacks or a division; write %s/1 x %s for attacks, or (%[2]s)/%[3]s", plain, parts[1], parts[2])
		}
		return true, ""
	}
	r := parseRoutine(text, c.routines)
	if r != nil && !r.more && r.isPlain(text) {
		return true, f.setRoutine(r, c.name)
	}
	if e, err := formula.Parse(diag.NewSource("", plain)); err == nil && !namesAnything(e) {
		if f.Text = plain; logic.MatchString(text) || !strings.Contains(text, "(") && (strings.Contains(text, "/") || flatRange.MatchString(text)) {
			cause = fmt.Sprintf("%s would be misread as arithmetic; write one number or roll, or if arithmetic is meant, put it in brackets", f.cell.Text)
		}
		if cause == "" {
			return true, ""
		}
	}
	if r != nil && r.isPlain(text) {
		return true, f.setRoutine(r, c.name)
	}
	return cause != "", cause
}

// isPlain reports whether what was read is plainly attacks: it has a roll, and is more than a list of numbers or of bare dice.
func (r *routine) isPlain(text string) bool {
	rolled := slices.ContainsFunc(r.attacks, func(a Attack) bool { return a.ToHit != "" || a.Dice[0].Sides > 0 })
	listed := strings.ContainsAny(text, ",;") && !strings.ContainsAny(text, "/(x") && !slices.ContainsFunc(r.attacks, func(a Attack) bool { return a.Dice[0].Type != "" })
	return rolled && !listed
}

func (f *Field) setRoutine(r *routine, name string) (cause string) {
	if r == nil {
		return fmt.Sprintf("this routine is past the limit of %d attacks", mostAttacks)
	}
	f.Notation = &Notation{Attacks: r.attacks, More: r.more}
	if r.more {
		return fmt.Sprintf("%.60q says more than attacks that add up; leave only those, or have the ruleset read them one by one, as record.%s[1]", f.cell.Text, name)
	}
	f.Dice = r.terms()
	f.Text = formulaOf(f.Dice)
	return ""
}

// number returns the number that a cell gives among other words, or "".
func (c *column) number(text string) string {
	for _, pattern := range []*regexp.Regexp{armour, partOfDie} {
		if parts := pattern.FindStringSubmatch(text); parts != nil {
			return parts[1]
		}
	}
	if parts := withUnit.FindStringSubmatch(text); parts != nil && !slices.Contains(multipliers, parts[2]) {
		if number, err := c.table.Formula(table.Cell{Text: parts[1]}); err == nil && plainNumber.MatchString(number) {
			return number
		}
	}
	var total int64
	for rest := text; c.counts && !logic.MatchString(strings.ReplaceAll(text, " and ", " ")); {
		parts := countedPart.FindStringSubmatch(rest)
		if parts == nil {
			break
		}
		count, _ := integer(parts[1])
		if total, rest = total+count, rest[len(parts[0]):]; rest == "" {
			return strconv.FormatInt(total, 10)
		}
	}
	return ""
}

// isFraction tells 1/4, 15/16 and the attack rate 3/2 from pairs such as 45/45, 6/1 and 13/17.
func isFraction(above, below string) bool {
	a, _ := integer(above)
	b, _ := integer(below)
	round := b <= 10 || b&(b-1) == 0 || strings.TrimRight(below, "0") == "1"
	return a < b && (a == 1 || round) || b == 2 && a%2 == 1 && a < 10
}

func namesAnything(e *formula.Expr) (named bool) {
	e.Walk(func(part *formula.Expr) { named = named || part.IsRef() })
	return named
}

// checkAverage notes an average that dice do not have, however it was rounded. A roll counts as at least 1.
func (f *Field) checkAverage(stated string, terms []Dice) {
	mean := MeanOf(terms)
	if average, _ := strconv.ParseFloat(stated, 64); math.Abs(average-mean) >= 1 && (average != 1 || mean > 1) {
		f.Notation = &Notation{stated: fmt.Sprintf("%s averages %s, not %s", formulaOf(terms), formula.Format(mean), stated)}
	}
}

// MeanOf returns the average of a roll.
func MeanOf(terms []Dice) (mean float64) {
	for _, d := range terms {
		if mean += float64(d.Bonus); d.Modifiers != "" {
			mean += modifiedMean(d)
		} else if d.Count > 0 && d.Sides > 0 {
			mean += float64(float64(d.Count) * float64(d.Sides+1) / 2)
		}
	}
	return mean
}

// modifiedMean returns the average of a term's dice, or NaN if they are too many to list.
func modifiedMean(d Dice) float64 {
	d.Bonus = 0
	e, err := formula.Parse(diag.NewSource("", d.String()))
	if err != nil {
		return math.NaN()
	}
	rolled, err := (&formula.Globals{}).Distribution(e)
	if err != nil {
		return math.NaN()
	}
	return rolled.Mean()
}
