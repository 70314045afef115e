package combat

import (
	"cmp"
	"errors"
	"sync/atomic"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// An Outcome is how a fight stands, from the left side's view.
type Outcome uint8

// The outcomes. BothOut and OutOfRounds are the two kinds of draw.
const (
	Ongoing Outcome = iota
	Win
	Loss
	BothOut
	OutOfRounds
	Failed // see [Fight.Err]
)

// ErrStopped is the error of a fight that was told to stop.
var ErrStopped = errors.New("the fight was stopped")

// A Mode says how a Fight is played. The zero Mode is the fastest.
type Mode struct {
	Record bool       // keep Events
	Trace  bool       // keep Events, with their rolls
	Walk   *dist.Walk // takes every branch, in place of a seeded stream
	Work   int        // for a walk, the budget for enumerating one roll; 0 for [formula.FullWork]
	Direct bool       // roll every die rather than draw from tables; it is what tables are tested against
	Stop   *atomic.Bool
}

// A Fight is a plan being played. One Fight can play any number, and allocates nothing once it is warm.
type Fight struct {
	Outcome Outcome
	Events  []Event // since the caller last emptied it
	Work    int     // outcomes enumerated for a walk, for solvers' budgets

	env        formula.Env
	quiet      bool // no events, no walk: only the result matters
	recording  bool
	uneventful bool // nobody records or reacts to a hit
	m          *Matchup
	alive      uint64
	afflicted  uint64  // everyone who bears a status, and perhaps some who no longer do
	decided    bool    // a side is out
	order      []uint8 // of this round
	turn       int     // index in order
	taken      int     // actions so far this turn
	allowed    int     // actions this turn; 0 until it has begun
	round      int
	firstSide  int // the side that wins ties

	plan   *Plan
	mode   Mode
	second dist.Rand // for dice that a log shows
	drawn  *table    // what the latest slow draw came from, if anything

	// Room to work in.
	ownOrder    [rules.MaxCreatures]uint8
	initiatives [rules.MaxCreatures]float64
	suffered    [rules.MaxCreatures]float64 // damage from the action under way, for reactions
	attacked    uint64
	blows       []blow
	weights     []float64
	reach       []uint64
	prices      []float64
	key         []byte
	enumerated  map[*roll]map[string]*table
	kept        int
}

// NewFight returns a fight that is ready for [Fight.Start].
func (p *Plan) NewFight(mode Mode) *Fight {
	// Spare room at the end keeps one worker's variables off another's cache line.
	const padding = 16
	mode.Work = cmp.Or(mode.Work, formula.FullWork)
	return &Fight{
		plan: p, mode: mode, recording: mode.Record || mode.Trace,
		quiet: !mode.Record && !mode.Trace && !mode.Direct && mode.Walk == nil,
		env:   formula.Env{Vars: make([]float64, p.vars, p.vars+padding), Walk: mode.Walk, Tracing: mode.Trace},
	}
}

// Seed chooses the stream for fight number index of a seed.
func (f *Fight) Seed(seed, index uint64) {
	f.env.Rand = dist.Stream(seed, index)
	f.second = ^f.env.Rand
}

// Play takes steps until the fight is over.
func (f *Fight) Play() {
	if f.quiet {
		f.sprint()
	}
	for f.Outcome == Ongoing {
		f.Step()
	}
}

// Err returns what made the fight fail.
func (f *Fight) Err() error { return f.env.Err }

// Matchup returns who is fighting.
func (f *Fight) Matchup() *Matchup { return f.m }

// Round returns the round under way, or the one in which the fight ended.
func (f *Fight) Round() int { return f.round }

// Current returns the index in the matchup of the creature whose turn it is.
func (f *Fight) Current() int { return int(f.order[f.turn]) }

// MidTurn reports whether the current creature has begun its turn and has an action left.
func (f *Fight) MidTurn() bool { return f.allowed > 0 }

// HP returns the hit points of a creature, by its index in the matchup.
func (f *Fight) HP(creature int) float64 { return f.env.Vars[f.m.actors[creature].hp] }

// Resource returns how much a creature has of one of its [Member.Resources].
func (f *Fight) Resource(creature, resource int) float64 {
	return f.env.Vars[f.m.actors[creature].resources[resource]]
}

// settle ends the fight if a formula has failed or a side is out. doing says when, for an error.
func (f *Fight) settle(a *actor, doing string) {
	left, right := f.alive&f.m.sides[Left] != 0, f.alive&f.m.sides[Right] != 0
	switch {
	case f.env.Err != nil:
		if a != nil && f.Outcome != Failed && !errors.Is(f.env.Err, formula.ErrTooManyOutcomes) {
			f.env.Err = diag.Note(f.env.Err, "while %s was %s", a.member.Label, doing)
		}
		f.Outcome = Failed
	case left && right:
	case left:
		f.Outcome = Win
	case right:
		f.Outcome = Loss
	default:
		f.Outcome = BothOut
	}
}
