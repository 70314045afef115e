package scaffold

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/table"
)

// Roles are what a column can be used for.
var Roles = []string{"id", "name", "level", "rank", "hp", "damage", "damage_bonus", "attacks", "to_hit", "thac0", "ac", "defence", "accuracy", "evasion", "speed", "reward"}

var roleAliases = map[string]string{"cr": "level", "attack": "damage", "defense": "defence", "xp": "reward", "initiative": "speed"}

// The usual headers, the likeliest first, in lower case and without spaces.
const (
	nameHeaders  = "name monster creature enemy mob npc displayname namestr title nom nombre nome 名前 名称 이름 имя"
	levelHeaders = "cr challenge challengerating level lvl lv lev niveau nivel livello stufe レベル 等级 레벨 уровень hd hitdice difficulty diff threatlevel " +
		"dungeonlevel dlvl depth mindepth minlevel levelmin floor tier rank"
	hpHeaders      = "hp hitpoints maxhp hpmax mhp maxhitpoints health maxhealth life maxlife hitpoint hits pv lp vida 生命 生命值 体力 체력 здоровье"
	hitDiceHeaders = "hitdice hd"
	damageHeaders  = "fullattack damage dmg dam damagedice damageroll damageperattack damageattack attackdamage weapondamage weapondmg meleedamage maxhit degats dégâts daño schaden"
	roundHeaders   = "dpr damageperround damageperturn dps"
	attackHeaders  = "melee attack atk att attackpower patk physicalattack power offense offence attaque ataque angriff 攻撃 攻撃力 攻击 攻击力 공격력 атака"
	attacksHeaders = "attacks numberofattacks noofattacks numattacks noattacks attacksperround attacksperturn attackcount multiattack at"
	toHitHeaders   = "tohit attackbonus hitbonus tohitbonus atkbonus attackmod attackmodifier hitroll ab bab attacks1bonus attacksbonus"
	acHeaders      = "ac armorclass armourclass aac"
	defenceHeaders = "defense defence def pdef defensepower defencepower physicaldefense physicaldefence armor armour dr damagereduction défense defensa verteidigung 防御 防御力 守備力 방어력 защита"
	speedHeaders   = "speed spd spe agility agi agl"
	rewardHeaders  = "xp exp experience experiencepoints gold money coins gil cash reward 経験値 经验 경험치 опыт"
)

var (
	// What a header may have round the usual word, as in stats_hp, baseHp and xp_reward.
	affixes  = regexp.MustCompile(`^((base|stats?|attributes?|monster|enemy|mob|avg|average)_?)+|(_1)?_?(value|average|avg|reward|given|drop|base|stat)$`)
	ofAttack = regexp.MustCompile(`^(action|attack|weapon)s?(_1)?_`)
	lowMark  = regexp.MustCompile(`^(min|minimum|low)_?|_?(min|minimum|low)$`)
	highMark = regexp.MustCompile(`^(max|maximum|high)_?|_?(max|maximum|high)$`)
)

// A column is a sheet's, with what its cells hold.
type column struct {
	name   string
	parts  []*column // if it is no column of the sheet, but the first of these that a record has, or their dice
	isDice bool      // its parts are a count, sides and perhaps a bonus
	later  bool      // another column speaks for it
	high   *column   // if it is the lower of a pair such as min_hp and max_hp
	used   bool
	means  []float64 // of the cells that are numbers or rolls
	filled int
	valued int // cells that are numbers, rolls or routines
	rolled int
	runs   int // the most runs of attacks in a routine; 0 if it has none
	aimed  int // routines that give a bonus to hit
}

func survey(name string, records []*bestiary.Record) *column {
	c := &column{name: name}
	for _, record := range records {
		field := record.Field(name)
		if field == nil {
			continue
		}
		c.filled++
		attacks := field.Attacks()
		if field.Notation != nil && field.Notation.Attacks != nil {
			if c.runs = max(c.runs, len(attacks)); attacks[0].ToHit != "" {
				c.aimed++
			}
		} else if mean, err := audit.Mean(field); err == nil {
			c.means = append(c.means, mean)
		} else {
			continue
		}
		if c.valued++; strings.Contains(field.Text, "d") {
			c.rolled++
		}
	}
	return c
}

func (c *column) isValued() bool { return 2*c.valued > c.filled }
func (c *column) isRolled() bool { return c.isValued() && 2*c.rolled > c.valued }
func (c *column) isFlat() bool   { return c.isValued() && !c.isRolled() && c.runs == 0 }
func (c *column) isBlank() bool {
	return len(c.means) == c.filled && !slices.ContainsFunc(c.means, func(x float64) bool { return x != 0 })
}

func (c *column) isText() bool { return !c.isValued() && c.filled > 0 }

func (c *column) isNamed(headers string) bool {
	return slices.Contains(strings.Fields(headers), strings.ReplaceAll(c.name, "_", ""))
}

func (c *column) median() float64 { return audit.Median(slices.Clone(c.means)) }

// isReadable reports whether a formula can name the column.
func (c *column) isReadable() bool {
	e, err := formula.Parse(diag.NewSource("", "record."+c.name))
	return err == nil && e.IsRef()
}

func (s *sheet) column(name string) *column {
	if i := slices.IndexFunc(s.columns, func(c *column) bool { return c.name == name }); i >= 0 {
		return s.columns[i]
	}
	return nil
}

// takeGiven gives roles the columns that the user named.
func (s *sheet) takeGiven(given map[string]string) error {
	for _, typed := range slices.Sorted(maps.Keys(given)) {
		role, name := table.ColumnName(typed), table.ColumnName(given[typed])
		if alias, ok := roleAliases[role]; ok {
			role = alias
		}
		c := s.column(name)
		switch isWords := role == "id" || role == "name" || role == "rank"; {
		case !slices.Contains(Roles, role):
			return fmt.Errorf("a column has no role %q%s", typed, diag.Choices(role, Roles))
		case name == None && role != "level" && role != "hp":
		case c == nil:
			return fmt.Errorf("the sheet has no column %q for %s%s", given[typed], role, diag.Choices(name, s.Columns))
		case role != "id" && role != "name" && !c.isReadable():
			return fmt.Errorf("no formula can name the column %s: start its header with a letter", name)
		case !isWords && (!c.isValued() || role != "damage" && c.means == nil):
			return fmt.Errorf("the column %s cannot be %s: only %d of its %d cells hold a number or dice", name, role, len(c.means), c.filled)
		default:
			c.used = true
		}
		s.roles[role] = c
	}
	return nil
}

// find gives a role, if it is still open, the first free column that has one of some headers and fitting cells.
func (s *sheet) find(role, headers string, fits func(*column) bool) {
	withoutAffixes := func(name string) string {
		if role == "damage" || role == "damage_bonus" || role == "to_hit" {
			name = ofAttack.ReplaceAllString(name, "")
		}
		return affixes.ReplaceAllString(name, "")
	}
	for _, bare := range []func(string) string{strings.TrimSpace, withoutAffixes} {
		for header := range strings.FieldsSeq(headers) {
			for _, c := range s.free(fits) {
				if strings.ReplaceAll(bare(norm.NFKC.String(c.name)), "_", "") == header {
					s.take(role, c, "by its header")
				}
			}
		}
	}
}

// findPair is find for a lowest and a highest value in two columns.
func (s *sheet) findPair(role, headers string) {
	stem := func(mark *regexp.Regexp, c *column) string {
		if !mark.MatchString(c.name) {
			return ""
		}
		return strings.ReplaceAll(mark.ReplaceAllString(c.name, ""), "_", "")
	}
	for _, low := range s.free((*column).isFlat) {
		if !slices.Contains(strings.Fields(headers), stem(lowMark, low)) {
			continue
		}
		for _, high := range s.free((*column).isFlat) {
			if stem(highMark, high) == stem(lowMark, low) && s.take(role, low, "by its header, and rolled evenly up to "+high.name) {
				low.high, high.used = high, true
			}
		}
	}
}

// findOnly gives an open role the only free column that passes a test. Of several it cannot tell, and asks.
func (s *sheet) findOnly(role, why string, passes func(*column) bool) error {
	found := s.free(passes)
	if _, settled := s.roles[role]; settled || len(found) == 0 {
		return nil
	}
	if len(found) > 1 {
		return fmt.Errorf("several columns could be %s: say which with --column %[1]s=COLUMN%s", role, diag.Choices("", namesOf(found)))
	}
	s.take(role, found[0], why)
	return nil
}

func (s *sheet) free(fits func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(s.columns), func(c *column) bool { return c.used || c.later || !fits(c) || !c.isReadable() })
}

func (s *sheet) take(role string, c *column, why string) bool {
	if _, settled := s.roles[role]; settled {
		return false
	}
	s.roles[role], c.used = c, true
	if c.isDice {
		why = "the dice of " + strings.Join(namesOf(c.parts), ", ")
	} else if c.parts != nil {
		why += ", from the first entry of the list that has one"
	}
	s.guess(role, c.name, "%s", why)
	return true
}

func namesOf(columns []*column) (names []string) {
	for _, c := range columns {
		names = append(names, c.name)
	}
	return names
}

// hasWord passes a column with one of some words in its header. A long word may end another, as in spawnLevel.
func hasWord(words string, fits func(*column) bool) func(*column) bool {
	return func(c *column) bool {
		return fits(c) && slices.ContainsFunc(strings.Fields(words), func(word string) bool {
			return strings.Contains("_"+c.name+"_", "_"+word+"_") || len(word) > 4 && strings.HasSuffix(c.name, word)
		})
	}
}

// findRoles settles every role, or asks for a flag where it cannot do without one.
func (s *sheet) findRoles() error {
	isNumbers := func(c *column) bool { return c.isValued() && c.runs == 0 }
	s.find("name", nameHeaders, func(c *column) bool { return c.isText() && 2*c.filled > len(s.Records) })
	if found := s.free(s.namesRecords); len(found) > 0 && s.column("id") == nil {
		s.take("name", found[0], "it is the first column of text")
	}
	s.findID()
	s.find("level", levelHeaders, (*column).isFlat)
	s.find("level", "level lvl lv levels", isNumbers)
	s.findPair("hp", hpHeaders)
	s.find("hp", hpHeaders, isNumbers)
	s.find("hp", hitDiceHeaders, isNumbers)
	if level := s.roles["level"]; level != nil && isHitDice(level) {
		s.take("hp", level, "each hit die is a d8")
	}
	for _, needed := range []struct{ role, words, headers, what string }{
		{"level", "level lvl cr", levelHeaders, "levels or challenge ratings"}, {"hp", "hp health", hpHeaders, "hit points"},
	} {
		if err := s.findOnly(needed.role, "by a word of its header", hasWord(needed.words, isNumbers)); err != nil {
			return err
		}
		if s.roles[needed.role] == nil {
			return fmt.Errorf("no column plainly holds %s%s: name one with --column %s=COLUMN%s",
				needed.what, s.unreadable(needed.headers), needed.role, diag.Choices("", namesOf(s.free(isNumbers))))
		}
	}
	s.findDefences()
	s.find("reward", rewardHeaders, isNumbers)
	if err := s.findOffence(); err != nil {
		return err
	}
	if s.find("speed", "initiative init", (*column).isFlat); s.roles["ac"] == nil {
		s.find("speed", speedHeaders, (*column).isFlat) // beside an armour class, speed is movement
	}
	if rank := s.column(audit.RankColumn(s.Bestiary, s.roles["level"].name)); rank != nil && !rank.used {
		s.take("rank", rank, "by its header and its few values, each of which gets a curve")
	}
	return nil
}

// unreadable quotes a cell that keeps a column with one of some headers from holding numbers, or returns "".
func (s *sheet) unreadable(headers string) string {
	for _, c := range s.free(func(c *column) bool { return c.isText() && c.isNamed(headers) }) {
		for _, record := range s.Records {
			if field := record.Field(c.name); field != nil && field.Attacks() == nil {
				return fmt.Sprintf(" (%s has %.40q on line %d, which is not a number)", c.name, field.Written(), field.Span.Position().Line)
			}
		}
	}
	return ""
}

// findID looks for a column that tells apart creatures of the same name.
func (s *sheet) findID() {
	differs := func(c *column) bool {
		seen := map[string]bool{}
		for _, record := range s.Records {
			if field := record.Field(c.name); field != nil {
				seen[field.Text] = true
			}
		}
		return len(seen) == len(s.Records)
	}
	if name := s.roles["name"]; name != nil && s.column("id") == nil && !differs(name) {
		if found := s.free(hasWord("id key code index slug no number", differs)); len(found) > 0 {
			s.take("id", found[0], "names repeat, and this does not")
		}
	}
}

func isHitDice(c *column) bool {
	return c.isFlat() && c.isNamed(hitDiceHeaders)
}

// mostOnD20 is an armour class past which a twenty-sided die is not what is rolled.
const mostOnD20 = 60

var notDefence = regexp.MustCompile(`(^|_)(m|mag|magic|magical|sp|special|fire|ice|cold|elem|elemental|growth|mult|per)_|_(growth|mult|per)`)

func (s *sheet) findDefences() {
	s.find("thac0", "thac0 thaco", (*column).isFlat)
	s.find("to_hit", toHitHeaders, func(c *column) bool { return c.isFlat() && c.median() < 40 })
	aims := s.roles["thac0"] != nil || s.roles["to_hit"] != nil
	// Armour that starts near 0 and grows soaks up damage, whatever it is called.
	s.find("ac", acHeaders, func(c *column) bool {
		return c.isFlat() && (aims || c.median() >= 9 && c.median() < 60 || s.growth(c) < 0)
	})
	if aims {
		s.find("ac", defenceHeaders, func(c *column) bool { return c.isFlat() && c.median() >= 8 && c.median() < 40 })
	}
	if ac := s.roles["ac"]; ac != nil && !aims && slices.Max(ac.means) > mostOnD20 {
		s.find("to_hit", toHitHeaders+" accuracy acc hitchance hitrate hit", (*column).isFlat)
	}
	if s.roles["ac"] == nil {
		s.find("defence", defenceHeaders+" "+acHeaders, (*column).isFlat)
		if found := s.free(hasWord("def defence defense", (*column).isFlat)); len(found) == 1 && !notDefence.MatchString(found[0].name) {
			s.take("defence", found[0], "by a word of its header")
		}
		s.find("accuracy", "accuracy acc hitchance hitrate hit", func(c *column) bool { return c.isFlat() && percentScale(c, c.median() >= 50) != 0 })
		s.find("evasion", "evasion evade eva dodge evasionrate evadechance dodgechance", func(c *column) bool {
			return c.isFlat() && percentScale(c, strings.HasSuffix(c.name, "rate") || strings.HasSuffix(c.name, "chance")) != 0
		})
	}
}

// percentScale returns what to divide a column by for chances, or 0 if it does not seem to hold any.
func percentScale(c *column, outOf100 bool) float64 {
	switch highest := slices.Max(c.means); {
	case highest <= 1 && slices.ContainsFunc(c.means, func(x float64) bool { return 0 < x && x < 1 }):
		return 1
	case highest <= 100 && outOf100:
		return 100
	}
	return 0
}

func (s *sheet) findOffence() error {
	s.findPair("damage", damageHeaders+" "+attackHeaders)
	s.find("damage", damageHeaders, (*column).isValued)
	s.find("damage", roundHeaders, (*column).isValued)
	s.find("damage", attackHeaders+" attacks", (*column).isRolled)
	if s.roles["ac"] == nil {
		s.find("damage", attackHeaders+" strength str", (*column).isFlat)
	}
	if err := s.findOnly("damage", "by a word of its header", hasWord("damage dmg", func(c *column) bool { return c.isValued() && 3*c.filled > len(s.Records) })); err != nil {
		return err
	}
	if err := s.findOnly("damage", "no other column holds dice", func(c *column) bool { return c.isRolled() && 2*c.filled > len(s.Records) }); err != nil {
		return err
	}
	if s.roles["ac"] != nil && s.roles["thac0"] == nil {
		s.find("to_hit", attackHeaders+" hit", func(c *column) bool { return c.isFlat() && c.median() < 40 })
	}
	if damage := s.roles["damage"]; damage != nil {
		s.find("attacks", attacksHeaders, func(c *column) bool { return c.isFlat() && c.median() <= 10 })
		if damage.runs == 0 {
			s.find("damage_bonus", "damagebonus dmgbonus damagemod damagemodifier damroll", (*column).isFlat)
		}
	}
	return nil
}

// growth is above 0 if a column tends to rise with level, and below 0 if it tends to fall.
func (s *sheet) growth(c *column) (sum float64) {
	level := s.roles["level"]
	middle, midLevel := c.median(), level.median()
	sign := func(x float64) float64 { return max(-1, min(1, 1e6*x)) }
	for _, record := range s.Records {
		x, hasLevel := meanOf(record, level)
		if y, has := meanOf(record, c); has && hasLevel {
			sum += sign(x-midLevel) * sign(y-middle)
		}
	}
	return sum
}

// meanOf returns a record's average under a column, or a pair of them.
func meanOf(record *bestiary.Record, c *column) (mean float64, ok bool) {
	if c == nil || record.Field(c.name) == nil {
		return 0, false
	}
	mean, err := audit.Mean(record.Field(c.name))
	if high, has := meanOf(record, c.high); c.high != nil {
		return (mean + high) / 2, has && err == nil
	}
	return mean, err == nil
}
