package combat

import (
	"cmp"
	"errors"
	"sync/atomic"

	"github.com/steelyard/steelyard/internal/compile"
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
	Chooser Chooser // plays the left side in place of its lists; the plan must be Playable

	Count  bool // keep Counts
	Record bool // keep Events
	Trace  bool // keep Events, with their rolls

	Walk   *dist.Walk // takes every branch, in place of a seeded stream
	Work   int        // for a walk, the budget for enumerating one roll; 0 for [formula.FullWork]
	Direct bool       // roll every die rather than draw from tables; it is what tables are tested against
	Stop   *atomic.Bool
}

// A Fight is a plan being played. One Fight can play any number, and allocates nothing once it is warm.
type Fight struct {
	Outcome Outcome
	Events  []Event // since the caller last emptied it
	Work    int     // outcomes enumerated for a walk, or else parts rolled without a table, for solvers' budgets
	Acted   uint64  // those whom [Fight.Step] has seen use an action of their own choosing, since the caller last cleared it
	Opener  int     // the side that got the fight's first turn, if that was since the last Start or Load; otherwise -1

	// The state is the cursor, the order, and the matchup's live slots in env.
	cursor
	env   formula.Env
	m     *compile.Matchup
	order []uint8
	round int

	presence // follows from the state

	plan      *compile.Plan
	mode      Mode
	quiet     bool // draws come straight from tables, and make no events
	recording bool
	unheeded  bool           // nobody answers a whole action or a fall
	ledger                   // of the stage under way
	ledgers   []ledger       // by Stage.Repeat
	drawn     *compile.Table // what the latest draw came from, if anything
	sibling   sibling
	second    dist.Rand      // for dice that a log shows
	roller    *compile.Actor // who made the rolls that no event has yet taken

	answering

	sparring bool
	owed     owedHits

	// Room to work in.
	ownOrder    [rules.MaxCreatures]uint8
	initiatives [rules.MaxCreatures]float64
	blows       []blow    // a stack, since actions are used within actions
	numbers     []float64 // likewise
	weights     []float64
	reach       []uint64
	key         []byte
	enumerated  map[*compile.Roll]map[string]*compile.Table
	kept        int
}

// NewFight returns a fight that is ready for [Fight.Start].
func NewFight(p *compile.Plan, mode Mode) *Fight {
	// Spare room at the end keeps one worker's slots off another's cache line.
	const padding = 16
	mode.Work = cmp.Or(mode.Work, formula.FullWork)
	if player, ok := p.Play.Player.(Player); ok && mode.Chooser == nil {
		mode.Chooser = player.Chooser()
	}
	f := &Fight{
		plan: p, mode: mode, recording: mode.Record || mode.Trace,
		quiet: !mode.Record && !mode.Trace && !mode.Direct && mode.Walk == nil,
		env:   formula.Env{Vars: make([]float64, p.Slots, p.Slots+padding), Walk: mode.Walk, Tracing: mode.Trace},
	}
	if mode.Count {
		for counts := range NewCounts(p).repeats() {
			f.ledgers = append(f.ledgers, ledger{counts, make([]scratchCount, len(p.Landings), len(p.Landings)+padding)})
		}
		f.ledger = f.ledgers[0]
	}
	return f
}

// Seed chooses the stream for fight number index of a seed.
func (f *Fight) Seed(seed, index uint64) {
	f.env.Rand = dist.Stream(seed, index)
	f.second = ^f.env.Rand
}

// Play takes steps until the fight is over.
func (f *Fight) Play() {
	routine := f.quiet && f.m.Plain && f.mode.Chooser == nil
	for f.Outcome == Ongoing {
		if routine && f.phase == starting && f.current().Routine {
			f.playRoutinely()
		} else {
			f.Step()
		}
	}
}

// Err returns what made the fight fail.
func (f *Fight) Err() error { return f.env.Err }

// Plan returns what is being played.
func (f *Fight) Plan() *compile.Plan { return f.plan }

// Matchup returns who is fighting.
func (f *Fight) Matchup() *compile.Matchup { return f.m }

// Round returns the round under way, or the one in which the fight ended.
func (f *Fight) Round() int { return f.round }

// Current returns the index in the matchup of the creature whose turn it is, or who is declaring.
func (f *Fight) Current() int { return int(f.order[f.turn]) }

func (f *Fight) current() *compile.Actor { return f.m.Actors[f.order[f.turn]] }

// Slot returns the value of one of the plan's slots, such as a resource's.
func (f *Fight) Slot(slot int) float64 { return f.env.Vars[slot] }

// HP returns the hit points of a creature, by its index in the matchup.
func (f *Fight) HP(creature int) float64 { return f.env.Vars[f.m.Actors[creature].HP] }

// Resource returns how much a creature has of one of its member's Resources.
func (f *Fight) Resource(creature, resource int) float64 {
	return f.env.Vars[f.m.Actors[creature].Resources[resource].Slot]
}

// Fled reports whether a fight that is over ended because somebody left it standing.
func (f *Fight) Fled() bool { return f.flight }

// over reports whether a side is out or a formula has failed.
func (f *Fight) over() bool { return f.decided || f.env.Err != nil }

// settle gives a fight that is over its outcome. a, which may be nil, and doing say when, for an error.
func (f *Fight) settle(a *compile.Actor, doing string) {
	switch left, right := !f.isOut(compile.Left), !f.isOut(compile.Right); {
	case f.env.Err != nil:
		if a != nil && f.Outcome != Failed && !errors.Is(f.env.Err, formula.ErrTooManyOutcomes) {
			f.env.Err = diag.Note(f.env.Err, "while %s was %s", a.Member.Label, doing)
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

// limit fails the fight if a count is past the most that it can be.
func (f *Fight) limit(at diag.Span, count float64, most int) {
	if count > float64(most) {
		f.env.Fail(at.Errorf("this came to %s, and the limit is %d", formula.Format(count), most))
	}
}

// failLoop fails a fight whose rules have gone round too often. A walk gets there even where a loop
// is all but sure to end, and then it is only the exact method that fails.
func (f *Fight) failLoop(err error) {
	if f.env.Walk != nil && f.env.Walk.P < 1e-6 {
		err = formula.ErrTooManyOutcomes
	}
	f.env.Fail(err)
}
