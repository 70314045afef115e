package bestiary

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/steelyard/steelyard/internal/rules"
)

// Written returns the field as its file spells it, which tells apart cells that have the same value.
func (f *Field) Written() string {
	if f.Notation != nil {
		return f.cell.Text
	}
	return f.Text
}

// Attacks returns a field's runs of like attacks. Any one number or roll is a single attack.
func (f *Field) Attacks() []Attack {
	if f.Notation != nil && f.Notation.Attacks != nil {
		return f.Notation.Attacks
	}
	if f.Word {
		return nil
	}
	return []Attack{{Times: 1, Dice: f.Dice}}
}

// part gives a ruleset one part of a field, or of its nth attack if n is above 0.
// It returns false if the field does not have such parts, and "" if it does not write this one.
func (r *Record) part(name, part string, n int) (text string, ok bool) {
	field := r.Field(name)
	if field == nil || field.Word && field.Notation == nil {
		return "", false
	}
	whole, attacks := cmp.Or(field.Notation, &Notation{}), field.Attacks()
	if n > len(attacks) {
		return "0", true
	}
	attack := Attack{Critical: whole.Critical}
	if attacks != nil {
		attack = attacks[max(n, 1)-1]
		attack.Critical = cmp.Or(attack.Critical, whole.Critical)
	}
	switch part {
	case rules.PartTimes:
		if n == 0 {
			attack.Times = (&routine{attacks: attacks}).times()
		}
		return strconv.FormatInt(attack.Times, 10), true
	case rules.PartToHit:
		return attack.ToHit, true
	case rules.PartThreat:
		return cmp.Or(attack.Threat, "20"), true
	case rules.PartMultiplier:
		return cmp.Or(attack.Multiplier, "2"), true
	case rules.PartBonus:
		return strconv.FormatInt(whole.Bonus, 10), true
	case rules.PartMore:
		return strconv.Itoa(slices.Index([]bool{false, true}, whole.More)), true
	}
	if whole.Attacks == nil {
		return field.Text, true
	}
	return formulaOf(attack.Dice), true
}
