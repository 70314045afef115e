package combat

import (
	"fmt"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// The two sides. A result is always told from the left.
const (
	Left  = 0
	Right = 1
)

// A Plan is an encounter, compiled.
type Plan struct {
	Rules    *rules.Ruleset
	Stages   []*Stage
	Parties  []*Party   // the ways the left side can turn out
	Matchups []*Matchup // of all parties and stages

	partyChances []float64
	shelf        *shelf
	randomTies   bool
	maxRounds    int
	vars         int

	// Variables that belong to no creature.
	round, turnActions, targets, trigger int
}

// A Stage lists everyone who may be in one fight of a run, and all that they may do, so results can be summed over line-ups.
type Stage struct {
	Name    string
	Members []*Member
	Causes  []*Cause
}

// A Member is one creature of a stage.
type Member struct {
	Index     int // in Stage.Members
	Side      int
	Label     string // unique on its side: "spider@10 #2"
	Sheet     *Sheet
	Resources []string
}

// The kinds of [Cause].
const (
	CauseAction   = "action"
	CauseReaction = "reaction"
	CauseStatus   = "status"
	CauseEachTurn = "each_turn"
	CauseRest     = "rest"
)

// A Cause is something that has effects: a member's action, or a status or hook on it.
type Cause struct {
	Index  int // in Stage.Causes
	Member *Member
	Name   string
	Kind   string
	Listed bool // named in the member's own lists, rather than reached through a ladder
	Never  bool // listed, but under a condition that cannot hold
}

// A Party is one line-up of the left side, and the fights ahead of it.
type Party struct {
	P      float64
	Stages [][]*Matchup

	bodies  []*body
	chances [][]float64 // of each stage's matchups
}

// A Matchup is one line-up against another.
type Matchup struct {
	Index   int // in Plan.Matchups
	Stage   int
	P       float64 // given the party
	Party   *Party
	Members []*Member // the left side first

	// Stateless says that each turn is like any other: no formula reads what changes
	// in a fight, and nothing happens but damage to enemies.
	Stateless bool

	actors    []*actor
	sides     [2]uint64  // sets of actors, as bits
	orders    [2][]uint8 // by the side that wins ties; nil if initiative can change
	tended    uint64     // those with gains, cooldowns or hooks at the start of each turn
	reactions bool
	live      []int // the variables that make up the fight's state
}

// Options change how a plan is played.
type Options struct {
	Ties string // rules.TiesLeft or rules.TiesRandom; "" for the ruleset's own

	// For one line-up against another, as a game has them:
	States   []State // how each creature starts, the left side first; nil for freshly spawned
	Playable bool    // also compile each creature's [Offer] list
}

// Prepare compiles an encounter.
func Prepare(r *rules.Ruleset, e *rules.Encounter, options Options) (*Plan, error) {
	p := &Plan{Rules: r, maxRounds: r.MaxRounds, randomTies: options.Ties == rules.TiesRandom || options.Ties == "" && r.Ties == rules.TiesRandom}
	if p.shelf = new(shelf); !options.Playable { // a game's individuals seldom recur, and it may run for days
		kept, _ := r.Memo.LoadOrStore(shelfKey{}, p.shelf)
		p.shelf = kept.(*shelf)
	}
	c := newCompiler(p)
	c.options = options
	c.findStatuses(e)
	for _, stage := range e.Stages {
		p.Stages = append(p.Stages, &Stage{Name: stage.Name})
	}
	for _, left := range e.Left {
		party := &Party{P: left.P, bodies: c.bodies(left.Creatures, Left)}
		p.Parties, p.partyChances = append(p.Parties, party), append(p.partyChances, left.P)
		for i, stage := range e.Stages {
			party.Stages, party.chances = append(party.Stages, nil), append(party.chances, nil)
			for _, right := range stage.Lineups {
				m := &Matchup{Index: len(p.Matchups), Stage: i, P: right.P, Party: party}
				if c.matchup(m, c.bodies(right.Creatures, Right), stage.Rests); c.err != nil {
					return nil, c.err
				}
				p.Matchups = append(p.Matchups, m)
				party.Stages[i], party.chances[i] = append(party.Stages[i], m), append(party.chances[i], right.P)
			}
		}
	}
	if c.finish(); c.err != nil {
		return nil, c.err
	}
	return p, nil
}

// member returns the stage's entry for a body, given the labels already taken in its matchup.
func (s *Stage) member(b *body, taken []*Member) *Member {
	base := b.Label()
	label := base
	same := func(m *Member) bool { return m.Side == b.side && m.Label == label }
	for copies := 2; slices.ContainsFunc(taken, same); copies++ {
		label = fmt.Sprintf("%s #%d", base, copies)
	}
	if i := slices.IndexFunc(s.Members, same); i >= 0 {
		return s.Members[i]
	}
	m := &Member{Index: len(s.Members), Side: b.side, Label: label, Sheet: b.Sheet}
	for _, resource := range b.Creature.Resources {
		m.Resources = append(m.Resources, resource.Name)
	}
	s.Members = append(s.Members, m)
	return m
}

// A body is a sheet with the variables that change in a fight. A party's bodies last through a run.
type body struct {
	*Sheet
	side      int
	hp        int
	resources []int // in the order of Creature.Resources
	statuses  []*bearing
	cooldowns map[*rules.Action]int

	spawn   assignment
	cleared []int // variables that are 0 at spawn
	live    []int
}

// A bearing is where one status is kept on one body.
type bearing struct {
	status                         *rules.Status
	present, stacks, turns, shield int
	sources                        []int // in the order of status.Sources
	endsOn                         ending
}

// noLimit is the turns of a status that lasts until the fight ends.
const noLimit = -1

type ending uint8

const (
	endsOnDamageTaken ending = 1 << iota
	endsOnDamageDealt
	endsOnAction
)

var endings = map[string]ending{
	rules.EndsOnDamageTaken: endsOnDamageTaken, rules.EndsOnDamageDealt: endsOnDamageDealt, rules.EndsOnAction: endsOnAction,
}

func (b *bearing) slots() []int {
	return append([]int{b.present, b.stacks, b.turns, b.shield}, b.sources...)
}

func (b *body) bearing(status *rules.Status) *bearing {
	for _, bearing := range b.statuses {
		if bearing.status == status {
			return bearing
		}
	}
	return nil
}

// resource returns a resource's variable, or hp's.
func (b *body) resource(name string) (slot int, ok bool) {
	for i, resource := range b.Creature.Resources {
		if resource.Name == name {
			return b.resources[i], true
		}
	}
	return b.hp, name == rules.HP
}

// An assignment is a roll whose outputs go to variables.
type assignment struct {
	roll  *roll
	slots []int
}

// atSpawn returns a stat's starting value, which for a resource is within its limits.
func (b *body) atSpawn(name string) *formula.Node { return b.held(name, b.stats[name]) }
