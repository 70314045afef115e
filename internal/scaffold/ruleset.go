package scaffold

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/table"
)

// ruleset writes the sheet's.
func (s *sheet) ruleset() []byte {
	var t text
	t.comment("A first ruleset for %s. Each line that says guess is one: put your game's own rule there.", s.file)
	if unused := UnusedNames(s.Unused); unused != nil {
		t.comment("It does not read the columns %s.", strings.Join(unused, ", "))
	}
	t.line("format: 1\nname: %q", s.Name)
	// A blow may be mostly stopped, and the standard fights those far above it.
	if rounds := 20 * s.longestFight(); rounds > rules.DefaultMaxRounds {
		t.line("max_rounds: %d", min(rules.MaxRounds, 1000*(1+int(min(rounds, 1e9))/1000)))
	}
	key := rules.Level
	if s.ranks != nil {
		key = "[rank, level]"
		t.line("\nkinds:\n  ranks: [%s]", strings.Join(s.kinds(), ", "))
	}
	t.line("\ntables:\n  chart:%s\n    file: %s\n    key: %s\n    between: linear\n    beyond: clamp", s.mark("chart"), chartFile, key)
	t.line("\nfunctions:")
	s.writeModel(&t)
	if slices.ContainsFunc(s.stats, func(st *stat) bool { return strings.HasPrefix(s.standard(st), "about") }) {
		t.line("  # Dice with about some average, for the standard.\n  dice_for(average): clamp(floor(average / 5), 1, 20)")
		t.line("  about(average): if(average < 3.5, 1d(max(1, round(2 * average - 1))), (dice_for(average))d6 + round(average - 3.5 * dice_for(average)))")
	}
	s.writeStandard(&t)
	s.writeActions(&t)
	if s.stat("reward") != nil {
		t.line("\nrewards:\n  %s: target.reward", s.stat("reward").column.name)
	}
	s.writeBestiary(&t)
	return []byte(t.String())
}

var listItem = regexp.MustCompile(`_\d+(_.*)?$`)

// UnusedNames lists columns, with those that a list in JSON has made as one: actions_*.
func UnusedNames(unused []Unused) (names []string) {
	for _, u := range unused {
		name := listItem.ReplaceAllString(u.Column, "_*")
		if alone := !slices.ContainsFunc(unused, func(other Unused) bool { return other != u && listItem.ReplaceAllString(other.Column, "_*") == name }); alone {
			name = u.Column
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (s *sheet) cell(name string) string {
	if s.ranks != nil {
		return "chart." + name + "[rank, level]"
	}
	return "chart." + name + "[level]"
}

// average returns the formula for the standard's average of a stat. The chart's damage is that of a whole round.
func (s *sheet) average(st *stat) string {
	if st.name == "damage" && s.stat("attacks") != nil {
		return s.cell(st.name) + " / attacks"
	}
	return s.cell(st.name)
}

// standard returns the formula for the standard's stat, rolled as the sheet's are.
func (s *sheet) standard(st *stat) string {
	switch average := s.average(st); {
	case st.fraction:
		return average
	case st.name == "attacks":
		return "max(1, round(" + average + "))"
	case st.name != "hp" && st.name != "damage":
		return "round(" + average + ")"
	case s.isRanged(st.column):
		return fmt.Sprintf("randint(max(1, round(%s * (1 - %s))), max(1, round(%[1]s * (1 + %[2]s))))", average, s.spread(st.column))
	case st.column.isRolled() || isHitDice(st.column):
		return "about(" + average + ")"
	default:
		return "max(1, round(" + average + "))"
	}
}

func (s *sheet) writeStandard(t *text) {
	levels := formula.Format(s.levels.Low) + ".." + formula.Format(s.levels.High)
	t.line("\n# The standard for each level, which the sheet's creatures are measured against.\ncreatures:\n  monster:\n    levels: %s\n    stats:", levels)
	if s.ranks != nil {
		t.line("      rank: %s", s.baseRank())
	}
	for _, st := range s.stats {
		if st.name != "damage" {
			t.line("      %s: %s", st.name, s.standard(st))
		}
	}
	if s.stat("ac") != nil && s.stat("to_hit") == nil {
		s.guess("to_hit", None, "no column gives a bonus to hit, so each creature hits the standard of its level 60%% of the time")
		t.line("      to_hit: "+map[string]string{d20: "round(%s) - 9", descending: "11 - round(%s)", percent: "round(%s)"}[s.model]+"%s", s.cell("ac"), s.mark("to_hit"))
	}
	if damage := s.stat("damage"); damage != nil {
		t.line("    rolls:\n      damage: %s", s.standard(damage))
	} else {
		s.guess("damage", None, "no column gives damage, so each blow takes a fifth of the standard's hit points, and only toughness is judged")
		t.line("    rolls:\n      damage: %s / 5%s", s.cell("hp"), s.mark("damage"))
	}
	t.line("    actions: [attack]")
	if s.ranks != nil {
		t.line("\ntraits:")
		for _, rank := range s.otherRanks() {
			t.line("  %s: {set: {rank: %[1]s}}", rank)
		}
	}
}

// baseRank is that of a creature without a rank's trait: the plain one, which an empty cell has, or else the commonest.
func (s *sheet) baseRank() string { return s.ranks[max(0, slices.Index(s.ranks, audit.PlainRank))] }

func (s *sheet) otherRanks() []string {
	return slices.DeleteFunc(slices.Clone(s.ranks), func(rank string) bool { return rank == s.baseRank() })
}

// spellings returns the values that a rank's cells have, as a formula compares them.
func (s *sheet) spellings(rank string) (values []string) {
	for _, record := range s.Records {
		field := record.Field(s.roles["rank"].name)
		if field == nil || s.rankOf(record) != rank {
			continue
		}
		value := field.Text
		if field.Word {
			value = table.ColumnName(value)
		}
		if value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// kinds returns the ranks, and the other words that their cells have, such as yes.
func (s *sheet) kinds() []string {
	words := slices.Clone(s.ranks)
	for _, rank := range s.otherRanks() {
		for _, value := range s.spellings(rank) {
			if formula.IsName(value) && !slices.Contains(words, value) {
				words = append(words, value)
			}
		}
	}
	return words
}

func (s *sheet) writeActions(t *text) {
	t.line("\nactions:\n  attack:")
	if s.stat("attacks") != nil {
		t.line("    repeat: self.attacks")
	}
	t.line("    damage: %s", s.blow(""))
	for run := 2; run <= s.runs(); run++ {
		t.line("  attack_%d:\n    when: self.attacks_%[1]d > 0\n    repeat: self.attacks_%[1]d\n    damage: %s", run, s.blow(fmt.Sprint("_", run)))
	}
}

func (s *sheet) writeBestiary(t *text) {
	t.line("\n# What the columns mean. A header such as \"Hit Points\" is record.hit_points.\nbestiary:\n  like: monster")
	if s.worksheet != "" {
		t.line("  sheet: %q", s.worksheet)
	}
	for _, role := range []string{"id", "name"} {
		if c := s.roles[role]; c != nil {
			t.line("  %s_column: %q%s", role, c.name, s.mark(role))
		}
	}
	t.line("  level: %s%s", s.roles["level"].read(), s.mark("level"))
	if s.levels.Step != 1 {
		t.line("  levels: %s..%s:%s", formula.Format(s.levels.Low), formula.Format(s.levels.High), formula.Format(s.levels.Step))
	}
	s.writeReadings(t)
	if s.ranks != nil {
		t.line("  with:%s", s.mark("rank"))
		for _, rank := range s.otherRanks() {
			is := "record." + s.roles["rank"].name + " == "
			t.line("    %s: record.has.%s and (%s)", rank, s.roles["rank"].name, is+strings.Join(s.spellings(rank), " or "+is))
		}
		t.line("  roles: [%s]", strings.Join(s.otherRanks(), ", "))
	}
	var defaults []string
	for _, st := range s.stats {
		if st.fallback != "" && st.column.filled < len(s.Records) {
			defaults = append(defaults, st.column.last().name+": "+st.fallback)
		}
	}
	if bonus := s.roles["damage_bonus"]; bonus != nil {
		defaults = append(defaults, bonus.last().name+": 0")
	}
	if defaults != nil {
		s.guess("empty cells", strings.Join(defaults, ", "), "what an empty cell stands for")
		t.line("  defaults: {%s}%s", strings.Join(defaults, ", "), s.mark("empty cells"))
	}
	s.writeFields(t)
	s.writeLeftOut(t)
}

func (s *sheet) writeReadings(t *text) {
	t.line("  stats:")
	for _, st := range s.stats {
		if st.name != "damage" {
			t.line("    %s: %s%s", st.name, st.read, s.mark(st.role))
		}
	}
	damage := s.stat("damage")
	if damage == nil {
		return
	}
	var later []string
	for run := 2; run <= s.runs(); run++ {
		later = append(later, fmt.Sprint("attack_", run))
		t.line("    attacks_%d: record.times.%s[%[1]d]", run, damage.column.name)
		if s.aimsInCells() && s.stat("to_hit") != nil {
			t.line("    to_hit_%d: record.to_hit.%s[%[1]d]", run, damage.column.name)
		}
	}
	t.line("  rolls:\n    damage: %s%s", damage.read, s.mark("damage"))
	for run := 2; run <= s.runs(); run++ {
		t.line("    damage_%d: record.%s[%[1]d]", run, damage.column.name)
	}
	if later != nil {
		t.line("  bonus_actions: [%s]", strings.Join(later, ", "))
	}
}

func (s *sheet) writeFields(t *text) {
	compared := slices.DeleteFunc(slices.Clone(s.stats), func(st *stat) bool { return st.field == "" })
	if len(compared) == 0 {
		return
	}
	s.guessBands()
	t.line("  # What audit compares with the standard, and relevel writes back.\n  fields:%s", s.mark("bands"))
	for _, st := range compared {
		band, middle := s.bandOf(st), st.field
		if st.name == "hp" || st.name == "damage" {
			middle = "mean(" + middle + ")"
		}
		if st.fraction && st.field != st.name {
			band *= 100
		}
		low := middle
		if st.name == "damage" && s.stat("attacks") != nil {
			low, middle = middle+" / 2", middle+" * attacks" // one hard blow does as well as several light ones
		}
		if st.adds {
			t.line("    %s: {standard: %s, min: %[2]s - %s, max: %[2]s + %[3]s}", st.column.name, middle, formula.Format(band))
		} else {
			t.line("    %s: {standard: %s, min: floor(%s / %s), max: ceil(%s * %[4]s), offset: multiply}", st.column.name, st.field, low, formula.Format(band), middle)
		}
	}
	if reward := s.stat("reward"); reward != nil && reward.field != "" {
		t.line("  reward: %s", reward.column.name)
	}
}

// writeLeftOut names what would bear on fights: for each creature where only some have it, and else once for all.
func (s *sheet) writeLeftOut(t *text) {
	const most = 12
	var own, shared []string
	if s.runs() > 0 {
		name := s.roles["damage"].name
		own = append(own, fmt.Sprintf("the other attacks or effects under %s: record.more.%[1]s", name))
	}
	var groups []string
	for _, u := range s.Unused {
		c, group := s.column(u.Column), listItem.ReplaceAllString(u.Column, "")
		if c.isBlank() || c == s.roles["attacks"] || !fighting.MatchString(group) || slices.Contains(groups, group) || len(groups) == most {
			continue
		}
		switch groups = append(groups, group); {
		case len(c.means) == c.filled && c.median() == 0 && c.isReadable():
			own = append(own, fmt.Sprintf("its %s: record.has.%s and record.%[2]s != 0", group, c.name))
		case c.filled < len(s.Records) && c.isReadable():
			own = append(own, fmt.Sprintf("its %s: record.has.%s", group, c.name))
		default:
			shared = append(shared, group)
		}
	}
	if own != nil {
		t.line("  left_out:\n    %s", strings.Join(own, "\n    "))
	}
	t.line("\nleft_out:\n  - critical hits, and the game's own rules wherever they differ from the guesses here")
	if shared != nil {
		t.line("  - what the sheet has under %s", strings.Join(shared, ", "))
	}
}
