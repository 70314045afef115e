package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/formula"
)

// A stat is one that records have and the chart gives the standard.
type stat struct {
	name, role string
	column     *column
	read       string                                 // the formula that takes it from a record
	of         func(*bestiary.Record) (float64, bool) // its average there, as the chart holds it
	fallback   string                                 // for an empty cell, or "" if a creature needs one
	field      string                                 // its column's standard value, or "" if that is not compared
	adds       bool                                   // it differs between creatures by steps, not by factors
	fraction   bool
}

// plain returns the stat that is just a role's column, or nil if there is no such column.
func (s *sheet) plain(name, role, fallback string) *stat {
	c := s.roles[role]
	if c == nil {
		return nil
	}
	made := &stat{name: name, role: role, column: c, read: c.read(), fallback: fallback, field: name}
	made.of = func(record *bestiary.Record) (float64, bool) { return meanOf(record, c) }
	if c.parts != nil {
		made.field = ""
	}
	if c.high != nil {
		made.read, made.field = fmt.Sprintf("randint(record.%s, record.%s)", c.name, c.high.name), ""
	}
	return made
}

// changed gives a stat another scale than its column's.
func (st *stat) changed(read, field string, change func(float64) float64) {
	of := st.of
	st.read, st.field, st.of = read, field, func(record *bestiary.Record) (float64, bool) {
		value, ok := of(record)
		return change(value), ok
	}
}

func (s *sheet) stat(name string) *stat {
	if i := slices.IndexFunc(s.stats, func(st *stat) bool { return st.name == name }); i >= 0 {
		return s.stats[i]
	}
	return nil
}

// readStats makes a stat of each role that the model uses.
func (s *sheet) readStats() {
	stats := []*stat{s.hitPoints()}
	switch s.model {
	case d20, descending, percent:
		stats = append(stats, s.plain("ac", "ac", ""), s.toHit())
	case subtract, ratio:
		stats = append(stats, s.plain("defence", "defence", "0"))
	}
	stats = append(stats, s.chance("accuracy", "1"), s.chance("evasion", "0"), s.attacks(), s.damage(), s.plain("initiative", "speed", "0"), s.plain("reward", "reward", "0"))
	s.stats = slices.DeleteFunc(stats, func(st *stat) bool { return st == nil })
	for _, st := range s.stats {
		st.adds = st.fraction || slices.Contains([]string{"ac", "to_hit", "attacks"}, st.name) || st.column.means != nil && st.column.median() < 5 && st.fallback == "0"
	}
}

func (s *sheet) hitPoints() *stat {
	hp := s.plain("hp", "hp", "")
	if name := hp.column.name; isHitDice(hp.column) {
		hp.changed(fmt.Sprintf("if(record.%s < 1, 1d(8 * record.%[1]s), (record.%[1]s)d8) + record.bonus.%[1]s", name), "", func(dice float64) float64 { return max(1, 4.5*dice) })
	}
	if hp.column.isRolled() || hp.field == "" || slices.Min(hp.column.means) < 1 {
		hp.read = "max(1, " + hp.read + ")"
	}
	return hp
}

func (s *sheet) toHit() *stat {
	if damage := s.roles["damage"]; s.aimsInCells() {
		return &stat{name: "to_hit", column: damage, read: "record.to_hit." + damage.name + "[1]", of: func(record *bestiary.Record) (float64, bool) {
			attacks := attacksOf(record, damage)
			if attacks == nil {
				return 0, false
			}
			bonus, err := strconv.ParseFloat(attacks[0].ToHit, 64)
			return bonus, err == nil
		}}
	}
	thac0 := s.plain("to_hit", "thac0", "")
	if thac0 != nil {
		thac0.changed("20 - "+thac0.read, "20 - to_hit", func(x float64) float64 { return 20 - x })
	}
	return cmp.Or(s.plain("to_hit", "to_hit", ""), thac0)
}

// aimsInCells reports whether each attack of a routine gives its own bonus to hit.
func (s *sheet) aimsInCells() bool {
	damage := s.roles["damage"]
	return damage != nil && 2*damage.aimed > damage.valued
}

func (s *sheet) chance(name, fallback string) *stat {
	st := s.plain(name, name, fallback)
	if st == nil {
		return nil
	}
	if st.fraction = true; slices.Max(st.column.means) > 1 {
		st.fallback = strings.Replace(fallback, "1", "100", 1)
		st.changed(st.read+" / 100", "100 * "+name, func(x float64) float64 { return x / 100 })
	}
	return st
}

// isByRound reports whether the damage is already that of all a round's attacks.
func (s *sheet) isByRound() bool {
	return s.roles["damage"] != nil && s.roles["damage"].isNamed(roundHeaders)
}

// runs returns the most runs of like attacks that a creature has, or 0 if the sheet has no routines.
func (s *sheet) runs() int {
	if damage := s.roles["damage"]; damage != nil {
		return damage.runs
	}
	return 0
}

// attacks is how many a creature makes in a round. Those that its count has over its routine go to the routine's first.
func (s *sheet) attacks() *stat {
	st, damage := s.plain("attacks", "attacks", "1"), s.roles["damage"]
	if s.isByRound() {
		return nil
	}
	if s.runs() == 0 {
		return st
	}
	read := "record.times." + damage.name + "[1]"
	if st == nil {
		st = &stat{name: "attacks", column: damage}
	} else {
		read += fmt.Sprintf(" + max(0, %s - record.times.%s)", st.read, damage.name)
	}
	st.read, st.field, st.of = read, "", func(record *bestiary.Record) (float64, bool) {
		times, _, ok := s.round(record)
		return times, ok
	}
	return st
}

func (s *sheet) damage() *stat {
	st := s.plain("damage", "damage", "")
	if st == nil {
		return nil
	}
	if s.runs() > 0 {
		st.read, st.field = st.read+"[1]", ""
	} else if bonus := s.roles["damage_bonus"]; bonus != nil {
		st.read, st.field = st.read+" + "+bonus.read(), ""
	}
	st.of = func(record *bestiary.Record) (float64, bool) {
		_, damage, ok := s.round(record)
		return damage, ok
	}
	return st
}

func attacksOf(record *bestiary.Record, c *column) []bestiary.Attack {
	if field := record.Field(c.name); field != nil {
		return field.Attacks()
	}
	return nil
}

// round returns how many attacks a record makes in a round, and their average damage if all hit.
func (s *sheet) round(record *bestiary.Record) (times, damage float64, ok bool) {
	column := s.roles["damage"]
	counted, hasCount := meanOf(record, s.roles["attacks"])
	if !hasCount || s.isByRound() {
		counted = 1
	}
	attacks := attacksOf(record, column)
	if attacks == nil || record.Field(column.name).Notation == nil || record.Field(column.name).Notation.Attacks == nil {
		blow, ok := meanOf(record, column)
		bonus, _ := meanOf(record, s.roles["damage_bonus"])
		return counted, counted * (blow + bonus), ok
	}
	for _, a := range attacks {
		times, damage = times+float64(a.Times), damage+float64(a.Times)*max(1, bestiary.MeanOf(a.Dice))
	}
	extra := max(0, counted-times)
	return times + extra, damage + extra*max(1, bestiary.MeanOf(attacks[0].Dice)), true
}

// spread returns how far a column's rolls typically reach to each side of their average, as a share of it.
func (s *sheet) spread(c *column) string {
	shares := []float64{}
	for _, record := range s.Records {
		mean, ok := meanOf(record, c)
		if !ok || mean <= 0 {
			continue
		}
		low, _ := audit.Mean(record.Field(c.name))
		if dice := record.Field(c.name).Dice; c.high == nil && len(dice) == 1 {
			low = float64(dice[0].Count + dice[0].Bonus)
		}
		shares = append(shares, 1-low/mean)
	}
	if len(shares) == 0 {
		return "0"
	}
	return formula.Format(float64(int(100*audit.Median(shares)))) + "%"
}

// isRanged reports whether a column's rolls are written as their two ends.
func (s *sheet) isRanged(c *column) bool {
	ranges := 0
	for _, record := range s.Records {
		if field := record.Field(c.name); field != nil && field.Notation != nil && field.Notation.Range {
			ranges++
		}
	}
	return c.high != nil || 2*ranges > c.valued
}
