package bestiary

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An Attack is a run of like attacks in a cell's routine, as the two claws are in 1d4/1d4/1d6.
type Attack struct {
	Times int64
	Dice  []Dice // of each
	ToHit string // its bonus, or ""
	Critical
}

// A Critical is a threat range and its multiplier: 19-20/x2. A part that is not written is "".
type Critical struct{ Threat, Multiplier string }

// mostAttacks is how many a routine may have in all.
const mostAttacks = 100

const (
	rollPattern     = `(\d{1,9} ?- ?\d{1,9}\b(?:\+\d{1,9}\b)?|` + termPattern + `(?: ?[-+] ?` + termPattern + `)*)`
	criticalPattern = `(?:(1[2-9])-20|(20)\b)?(?: ?[/,]? ?x ?([2-9])\b)?`
)

var (
	// 2 claws +6 melee (1d6+4), or 2 x claw (1d3)
	namedAttack = regexp.MustCompile(`^(?:(\d+)(?: ?x ?| ))?(?:\+\d )?\pL[^()/;]*?(?: ([-+]\d+(?:/[-+]\d+)*)[\pL *]*)? ?\(([^()]*)\)`)
	// 2 x 1d4 claw, or 1-4 (x2)
	bareAttack     = regexp.MustCompile(`^(?:(\d+) ?x ?)?` + rollPattern + `(?: ?\(x ?(\d+)\)| ?x ?(\d+)| \((\d+)x\))?`)
	startsWithRoll = regexp.MustCompile(`^(\d+ ?x ?)?\d*d\d`) // whose d starts no name
	leadingRoll    = regexp.MustCompile(`^` + rollPattern)
	// What can follow a roll: a threat range, a type, and rolls that add to it.
	criticalAfter = regexp.MustCompile(`^ ?[/,(] ?(?:crit )?(?:(1[5-9])-20(?: ?/? ?x ?([2-9]))?|(?:20/)?x ?([2-9]))\b\)?`)
	typeAfter     = regexp.MustCompile(`^ (\pL+)(?: damage)?\b`)
	plusAfter     = regexp.MustCompile(`^(?: plus | ?\+ ?)(\d*d\d+` + modifiersPattern + `(?:[-+]\d+\b)?)`)
	nextAttack    = regexp.MustCompile(`^\.? ?(/|[,;](?: and\b)?|\band\b|&) ?`)
	// Words after a roll, up to the next attack: plus poison.
	wordsAfter = regexp.MustCompile(`^[^/,;]*`)

	criticalAlone = regexp.MustCompile(`^` + criticalPattern + `$`)
	wholeRange    = regexp.MustCompile(`^(\d+) ?- ?(\d+)$`)
	joiningWords  = []string{"and", "or", "plus", "x", "per", "each"}
)

// A routine is the attacks that a cell lists.
type routine struct {
	attacks []Attack
	more    bool // the cell says more than this: other choices of attack, or effects

	rest     string // what is still to be read
	rulebook bool   // as for [rangeDice]
}

// parseRoutine reads text in lower case, with x for a times sign. It returns nil unless that starts with an attack.
func parseRoutine(text string, rulebook bool) *routine {
	r := &routine{rest: text, rulebook: rulebook}
	for read := r.attack(); read && r.rest != "" && r.rest != "."; read = r.attack() {
		before := r.rest
		if r.take(nextAttack) == nil {
			r.more = true
			if words := r.take(wordsAfter)[0]; strings.Contains(words+" ", " or ") || r.take(nextAttack) == nil {
				r.rest = before
				break
			}
		}
	}
	if r.more = r.more || r.rest != "" && r.rest != "."; r.attacks == nil || r.times() > mostAttacks {
		return nil
	}
	return r
}

// take removes a match from the start of the rest, and returns it.
func (r *routine) take(pattern *regexp.Regexp) []string {
	match := pattern.FindStringSubmatch(r.rest)
	if match != nil {
		r.rest = r.rest[len(match[0]):]
	}
	return match
}

func (r *routine) attack() bool {
	if named := namedAttack.FindStringSubmatch(r.rest); named != nil && !strings.HasPrefix(r.rest, "or ") && !startsWithRoll.MatchString(r.rest) {
		inner := &routine{rest: named[3], rulebook: r.rulebook}
		roll := inner.take(leadingRoll)
		if roll == nil || named[2] == "" && !strings.Contains(roll[1], "d") {
			return false
		}
		a, ok := inner.rolled(named[1], roll[1])
		if !ok {
			return false
		}
		r.rest, r.more = r.rest[len(named[0]):], r.more || inner.rest != "" || strings.Contains(named[0], " or ")
		for bonus := range strings.SplitSeq(named[2], "/") {
			a.ToHit = strings.TrimPrefix(bonus, "+")
			r.add(a)
		}
		return true
	}
	before := r.rest
	bare := r.take(bareAttack)
	if bare == nil {
		return false
	}
	a, ok := r.rolled(cmp.Or(bare[1], bare[3], bare[4], bare[5]), bare[2])
	if !ok {
		r.rest = before
		return false
	}
	r.add(a)
	return true
}

// rolled makes an attack of a roll and what follows it.
func (r *routine) rolled(times, roll string) (a Attack, ok bool) {
	if ends, bonus, _ := strings.Cut(roll, "+"); !wholeRange.MatchString(ends) {
		a.Dice = parseDice(roll)
	} else if a.Dice = rangeDice(ends, r.rulebook); a.Dice != nil {
		more, _ := integer(bonus)
		a.Dice[0].Bonus += more
	}
	if a.Times, _ = integer(cmp.Or(times, "1")); a.Dice == nil || a.Times < 1 || a.Times > mostAttacks {
		return a, false
	}
	if critical := r.take(criticalAfter); critical != nil {
		a.Critical = Critical{critical[1], critical[2] + critical[3]}
	}
	for from := 0; ; {
		if kind := typeAfter.FindStringSubmatch(r.rest); kind != nil && !slices.Contains(joiningWords, kind[1]) && !slices.Contains(multipliers, kind[1]) {
			for r.take(typeAfter); from < len(a.Dice); from++ {
				a.Dice[from].Type = kind[1]
			}
		}
		plus := r.take(plusAfter)
		if plus == nil {
			return a, true
		}
		from, a.Dice = len(a.Dice), append(a.Dice, parseDice(plus[1])...)
	}
}

func (r *routine) add(a Attack) {
	if n := len(r.attacks) - 1; n >= 0 && slices.Equal(r.attacks[n].Dice, a.Dice) && r.attacks[n].ToHit == a.ToHit && r.attacks[n].Critical == a.Critical {
		r.attacks[n].Times += a.Times
		return
	}
	r.attacks = append(r.attacks, a)
}

func (r *routine) times() (total int64) {
	for _, a := range r.attacks {
		total += a.Times
	}
	return total
}

// terms returns the dice of all the attacks together.
func (r *routine) terms() (all []Dice) {
	for _, a := range r.attacks {
		for _, d := range a.Dice {
			if d.Modifiers != "" { // the best of two dice, twice, is not the best of four
				all = append(all, slices.Repeat([]Dice{d}, int(a.Times))...)
				continue
			}
			all = append(all, Dice{Count: a.Times * d.Count, Sides: d.Sides, Bonus: a.Times * d.Bonus, Type: d.Type})
		}
	}
	return all
}

// rangeDice returns the roll that covers a range of whole numbers, or nil if it is none. Each number is as
// likely as another, unless the range is a rulebook's, where 2-8 stands for 2d4.
func rangeDice(text string, rulebook bool) []Dice {
	ends := wholeRange.FindStringSubmatch(text)
	if ends == nil || len(ends[1]) > 1 && ends[1][0] == '0' || ends[2][0] == '0' {
		return nil // 01-04 is a date
	}
	low, lowErr := strconv.ParseInt(ends[1], 10, 32)
	high, highErr := strconv.ParseInt(ends[2], 10, 32)
	switch {
	case lowErr != nil || highErr != nil || low >= high:
		return nil
	case rulebook && low > 0 && high%low == 0 && slices.Contains([]int64{4, 6, 8, 10, 12, 20}, high/low):
		return []Dice{{Count: low, Sides: high / low}}
	}
	return []Dice{{Count: 1, Sides: high - low + 1, Bonus: low - 1}}
}
