// Package compile turns an encounter into a [Plan], which package combat runs.
//
// Each creature becomes a [Sheet]: its stats, folded to constants or to variables that are rolled at spawn.
// Within a [Matchup] it is an [Actor], and each of its actions is a [Move], folded against each possible
// target into a [Landing]. What is left to do in a fight is small, and is often one draw from a [Table].
//
// All that changes in a fight is a numbered variable, called a slot. A mechanism asks for the slots
// it needs (state.go), and they are then part of the fight's state with nothing more to do.
//
// A Plan is immutable and safe to share between goroutines.
package compile

import (
	"fmt"
	"slices"

	"github.com/steelyard/steelyard/internal/rules"
)

// The two sides. A result is always told from the left.
const (
	Left  = 0
	Right = 1
)

// A Plan is an encounter, compiled.
type Plan struct {
	// What it was prepared from.
	Rules     *rules.Ruleset
	Encounter *rules.Encounter
	Options   Options

	Play Play // set on a copy, by package play

	Stages   []*Stage
	Parties  []*Party   // the ways the left side can turn out
	Matchups []*Matchup // of all parties and stages
	Causes   []*Cause   // of all stages
	Landings []*Landing // of all matchups

	PartyChances []float64
	RandomTies   bool
	Staked       bool // some rolled stat is in the state only because a reward hangs on it
	Slots        int  // how many variables a fight needs

	// Slots that belong to no creature.
	Round, TurnActions, Targets int
	Trigger                     TriggerSlots

	tables *tableCache
}

// Play says how the left side chooses. The zero Play is by the ruleset's lists.
type Play struct {
	Name    string // rules.PlayRandom or rules.PlayBest
	AtLeast bool   // it is the best play that a search found, and there may be better
	Player  any    // a combat.Player, or nil if the plan's own lists are that play

	Solved bool // the player's states have all been listed, so they are few enough to solve
	Timed  bool // the player goes by the round, which is then part of the state
}

// A Stage lists everyone who may be in one fight of a run, and all that they may do, so results can be summed over line-ups.
type Stage struct {
	Name    string
	Members []*Member
	Causes  []*Cause
	Repeat  int // how many earlier stages are the same fight, and share its members, causes and actors
}

// A Member is one creature of a stage.
type Member struct {
	Index     int // in Stage.Members
	Side      int
	Label     string // unique on its side: "spider@10 #2"
	Sheet     *Sheet
	Resources []string
	Statuses  []string // that it may come to bear
}

// The kinds of [Cause].
const (
	CauseAction      = "action"
	CauseReaction    = "reaction"
	CauseHook        = "hook"
	CauseStatus      = "status"
	CauseEachTurn    = "each_turn"
	CauseWhileFallen = "while_fallen"
	CauseRest        = "rest"
)

// A Cause is something that has effects: a member's action, or a status or hook on it.
type Cause struct {
	Index   int // in Plan.Causes
	Member  *Member
	Name    string
	Kind    string
	Listed  bool // named in the member's own lists, rather than reached through a ladder, a status or another action
	InPlace bool // an action that is written in a hook
	Never   bool // listed, but under a condition that cannot hold
}

// A Party is one line-up of the left side, and the fights ahead of it.
type Party struct {
	P       float64
	Stages  [][]*Matchup
	Chances [][]float64 // of each stage's matchups
	Bodies  []*Body
}

// A Matchup is one line-up against another. A set of its actors is a uint64, with a bit for each.
type Matchup struct {
	Index   int // in Plan.Matchups
	Stage   int
	P       float64 // given the party
	Party   *Party
	Members []*Member // the left side, the right side, and then any who may be summoned
	Actors  []*Actor  // likewise
	Listed  int       // how many are not summoned
	Sides   [2]uint64

	Order
	Triggers
	Analysis

	Draws []rules.Draw // if the right side is a roster: who of it is there
	Foes  int          // and then the slot of how many they are

	Falls    []int     // each [Actor.Fell] that there is
	Bounties []*Bounty // by actor, under [Options.Aftermath]; nil if every victory pays alike

	Comings   bool   // somebody may enter, leave, be summoned or not be drawn
	Revivals  bool   // somebody may get up, or do something while fallen
	Rising    bool   // somebody may get up by healing as it falls
	Lingering uint64 // those who do something while fallen
	Reordered bool   // the summoned may arrive in another order than they are listed

	Live      []int      // the slots that make up the fight's state
	Variables []Variable // those that belong to no creature
	Marks     []Variable // those, and all the actors' that last for one fight only
}

// Options change how a plan is played.
type Options struct {
	Ties     string // rules.TiesLeft or rules.TiesRandom; "" for the ruleset's own
	Playable bool   // also compile each creature's [Offer] list

	// Aftermath keeps in a fight's state what its rewards hang on, and how each creature fell.
	Aftermath bool
	unstaked  bool // but no rolled stat is kept for a reward's sake

	// States, for one line-up against another as a game has them, say how each creature starts, the left side first.
	States []State
}

// Prepare compiles an encounter.
func Prepare(r *rules.Ruleset, e *rules.Encounter, options Options) (*Plan, error) {
	p := &Plan{Rules: r, Encounter: e, Options: options, tables: new(tableCache)}
	p.RandomTies = options.Ties == rules.TiesRandom || options.Ties == "" && r.Ties == rules.TiesRandom
	if !options.Playable || options.States == nil { // a game's individuals seldom recur, and it may run for days
		kept, _ := r.Memo.LoadOrStore(tableCacheKey{}, p.tables)
		p.tables = kept.(*tableCache)
	}
	c := newCompiler(p, options)
	c.survey(e)
	firsts := make([]int, len(e.Stages))
	for i, stage := range e.Stages {
		p.Stages = append(p.Stages, &Stage{Name: stage.Name})
		firsts[i] = slices.IndexFunc(e.Stages, func(other rules.Stage) bool { return sameFight(stage, other) })
	}
	for _, left := range e.Left {
		party := &Party{P: left.P, Bodies: c.bodies(left.Creatures, Left, nil)}
		p.Parties, p.PartyChances = append(p.Parties, party), append(p.PartyChances, left.P)
		for i, stage := range e.Stages {
			party.Stages, party.Chances = append(party.Stages, nil), append(party.Chances, nil)
			for _, right := range stage.Lineups {
				m := &Matchup{Index: len(p.Matchups), Stage: i, P: right.P, Party: party, Draws: right.Draws}
				if firsts[i] == i {
					c.matchup(m, c.bodies(right.Creatures, Right, party.Bodies), stage.Rests)
				}
				if c.err != nil {
					return nil, c.err
				}
				p.Matchups = append(p.Matchups, m)
				party.Stages[i], party.Chances[i] = append(party.Stages[i], m), append(party.Chances[i], right.P)
			}
		}
	}
	c.finish()
	if c.err != nil {
		return nil, c.err
	}
	for i, first := range firsts {
		if first != i {
			p.repeatStage(i, first)
		}
	}
	return p, nil
}

func sameFight(a, b rules.Stage) bool {
	return slices.Equal(a.Rests, b.Rests) && slices.EqualFunc(a.Lineups, b.Lineups, func(x, y rules.Lineup) bool {
		return x.P == y.P && slices.Equal(x.Creatures, y.Creatures)
	})
}

// repeatStage fills in a stage from the first that is the same fight, so that a long run costs little more to compile than a short one.
func (p *Plan) repeatStage(index, first int) {
	stage := p.Stages[index]
	stage.Members, stage.Causes = p.Stages[first].Members, p.Stages[first].Causes
	for _, earlier := range p.Stages[:index] {
		if slices.Equal(earlier.Members, stage.Members) {
			stage.Repeat++
		}
	}
	for _, party := range p.Parties {
		for i, m := range party.Stages[index] {
			own := m.Index
			*m = *party.Stages[first][i]
			m.Index, m.Stage = own, index
		}
	}
}

// member returns the stage's entry for a body, given the labels already taken in its matchup.
func (s *Stage) member(b *Body, taken []*Member) *Member {
	base := b.Label()
	label := base
	same := func(m *Member) bool { return m.Side == b.Side && m.Label == label }
	for copies := 2; slices.ContainsFunc(taken, same); copies++ {
		label = fmt.Sprintf("%s #%d", base, copies)
	}
	if i := slices.IndexFunc(s.Members, same); i >= 0 {
		return s.Members[i]
	}
	m := &Member{Index: len(s.Members), Side: b.Side, Label: label, Sheet: b.Sheet}
	for _, resource := range b.Creature.Resources {
		m.Resources = append(m.Resources, resource.Name)
	}
	for _, slots := range b.statuses {
		m.Statuses = append(m.Statuses, slots.Status.Name)
	}
	s.Members = append(s.Members, m)
	return m
}

// among returns the actors that a's rules mean by who.
func (m *Matchup) among(a *Actor, who rules.Who) (set uint64) {
	if who&rules.Self != 0 {
		set |= a.Bit
	}
	if who&rules.Ally != 0 {
		set |= m.Sides[a.Side] &^ a.Bit
	}
	if who&rules.Enemy != 0 {
		set |= m.Sides[1-a.Side]
	}
	return set
}
