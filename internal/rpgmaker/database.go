package rpgmaker

import (
	"encoding/json"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// A database is the part of a project's data folder that battles use.
type database struct {
	system          system
	actors          list[actor]
	classes         list[class]
	skills, items   list[skill]
	weapons, armors list[gear]
	enemies         list[enemy]
	troops          list[troop]
	states          list[state]
	events          list[commonEvent]
	maps            list[gameMap]

	mz                   bool
	forcingHoldsCounters bool     // as from MV 1.5.1
	plugins              []string // those that are on
}

// An entry is what every record of the database has.
type entry struct {
	ID         number // only for its place
	Name, Note string

	id    int
	key   string // enemy3
	title string // what results call it, if that is not its key
	file  *document
}

func (e *entry) head() *entry { return e }

func (e *entry) blank() bool { return strings.TrimSpace(e.Name) == "" }

// place returns where one of the entry's numbers is.
func (e *entry) place(n number) diag.Span {
	if n.text == nil {
		n = e.ID
	}
	return e.file.place(n.text)
}

// start returns an empty span at the entry, for text that is written nowhere in the file.
func (e *entry) start() diag.Span {
	at := e.place(e.ID)
	at.End = at.Start
	return at
}

func (e *entry) String() string {
	if e.blank() {
		return e.key
	}
	return e.Name + " (" + e.key + ")"
}

type system struct {
	entry
	GameTitle    string
	PartyMembers []number
	TestBattlers []struct {
		ActorID, Level number
		Equips         []number
	}
	EquipTypes, Switches, Variables []string
	OptSlipDeath                    bool
	BattleSystem                    *number
	Advanced                        *struct{}
}

type trait struct{ Code, DataID, Value number }

// The codes of traits.
const (
	elementRate    = 11
	debuffRate     = 12
	stateRate      = 13
	stateResist    = 14
	paramRate      = 21
	exParam        = 22
	spParam        = 23
	attackElement  = 31
	attackState    = 32
	attackSpeed    = 33
	attackTimes    = 34
	attackSkill    = 35
	addSkillType   = 41
	sealSkillType  = 42
	addSkill       = 43
	sealSkill      = 44
	equipWeapon    = 51
	equipArmor     = 52
	sealEquip      = 54
	slotType       = 55
	extraAction    = 61
	specialFlag    = 62
	partyAbility   = 64
	autoBattleFlag = 0
)

// The stats, by the ids that the database uses.
var (
	params   = [8]string{"mhp", "mmp", "atk", "def", "mat", "mdf", "agi", "luk"}
	exParams = []string{"hit", "eva", "cri", "cev", "mev", "mrf", "cnt", "hrg", "mrg", "trg"}
	spParams = []string{"tgr", "grd", "rec", "pha", "mcr", "tcr", "pdr", "mdr", "fdr", "exr"}
)

// The entries that the engine gives a meaning of its own.
const (
	attack     = 1 // skill
	guardSkill = 2
	death      = 1 // state
)

type actor struct {
	entry
	ClassID, InitialLevel, MaxLevel number
	Equips                          []number
	Traits                          []trait
}

type class struct {
	entry
	Params    [8][]number
	ExpParams [4]number
	Learnings []struct{ Level, SkillID number }
	Traits    []trait
}

type gear struct {
	entry
	Params                           [8]number
	EtypeID, WtypeID, AtypeID, Price number
	Traits                           []trait
}

type enemy struct {
	entry
	Params    [8]number
	Exp, Gold number
	Actions   []enemyAction
	DropItems []struct{ Kind, DataID, Denominator number }
	Traits    []trait
}

type enemyAction struct{ SkillID, Rating, ConditionType, ConditionParam1, ConditionParam2 number }

// A skill is a skill or an item.
type skill struct {
	entry
	Scope, Occasion, HitType, StypeID  number
	Speed, Repeats, SuccessRate        number
	MpCost, TpCost, TpGain             number
	RequiredWtypeID1, RequiredWtypeID2 number
	Consumable                         bool
	Damage                             damage
	Effects                            []effect
}

func (s *skill) isItem() bool { return strings.HasPrefix(s.key, "item") }

func (s *skill) formula() string { return string(s.Damage.Formula) }

func (s *skill) inBattle() bool { return s.Occasion.int() == 0 || s.Occasion.int() == 1 }

type damage struct {
	Type, ElementID, Variance number
	Formula                   code
	Critical                  bool
}

// A code is JavaScript. The engine takes a number in its place, as some converted projects have.
type code string

func (c *code) UnmarshalJSON(text []byte) error {
	if *c = code(text); text[0] == '"' {
		return json.Unmarshal(text, (*string)(c))
	}
	return nil
}

// The types of damage.
const (
	hpDamage = 1 + iota
	mpDamage
	hpRecovery
	mpRecovery
	hpDrain
	mpDrain
)

type effect struct{ Code, DataID, Value1, Value2 number }

// The codes of effects.
const (
	recoverHP    = 11
	recoverMP    = 12
	gainTP       = 13
	addState     = 21
	removeState  = 22
	addBuff      = 31
	addDebuff    = 32
	removeBuff   = 33
	removeDebuff = 34
	escape       = 41
	grow         = 42
	learnSkill   = 43
	callEvent    = 44
)

type state struct {
	entry
	Restriction, AutoRemovalTiming, MinTurns, MaxTurns, ChanceByDamage number
	RemoveAtBattleEnd, RemoveByDamage, RemoveByRestriction             bool
	Traits                                                             []trait
}

type troop struct {
	entry
	Members []struct {
		EnemyID number
		Hidden  bool
	}
	Pages []page
}

type page struct {
	Conditions struct {
		TurnEnding, TurnValid, EnemyValid, ActorValid, SwitchValid    bool
		TurnA, TurnB, EnemyIndex, EnemyHp, ActorID, ActorHp, SwitchID number
	}
	Span number
	List []command
}

type commonEvent struct {
	entry
	List []command
}

type command struct {
	Code       number
	Indent     int
	Parameters []any
}

// number returns a parameter, or 0 if it is none.
func (c *command) number(i int) float64 {
	if i < len(c.Parameters) {
		if value, ok := c.Parameters[i].(float64); ok {
			return min(max(value, -1e15), 1e15)
		} else if c.Parameters[i] == true {
			return 1
		}
	}
	return 0
}

func (c *command) int(i int) int { return int(c.number(i)) }

func (c *command) text(i int) (text string) {
	if i < len(c.Parameters) {
		text, _ = c.Parameters[i].(string)
	}
	return text
}

type gameMap struct {
	entry
	encounters []encounter
}

type encounter struct {
	TroopID, Weight number
	RegionSet       []int
}

// at returns an item of a list by an id from the database, or the zero value.
func at[T any](items []T, id int) (item T) {
	if id >= 0 && id < len(items) {
		item = items[id]
	}
	return item
}
