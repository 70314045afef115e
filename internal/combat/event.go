package combat

import "github.com/steelyard/steelyard/internal/formula"

// An EventKind says what happened, and so which fields of an [Event] count.
type EventKind uint8

// The kinds of event. Every one has an Actor.
const (
	Entered          EventKind = iota // the fight, with Left hit points
	Rested                            // Cause is the rest
	RolledInitiative                  // Amount
	Changed                           // its resource Name, by Amount, to Left
	Skipped                           // its turn, because of the status Name
	Passed                            // over the action Cause, for Reason
	Waited                            // having nothing usable
	Used                              // Cause, on Target if it has just one; a ladder swapped it for Named
	Wasted                            // like Used, but it came to nothing, for Reason
	Paid                              // Amount of the resource Name, keeping Left
	Hit                               // Target for Amount, which may be 0; shields Absorbed some; it has Left
	Healed                            // Target by Amount, to Left
	Applied                           // the status Name to Target: Amount stacks, for Left turns or, below 0, for good
	Ended                             // its status Name
	Fell
)

var eventNames = [...]string{
	"entered", "rested", "initiative", "changed", "skipped", "passed", "waited", "used", "wasted", "paid",
	"hit", "healed", "applied", "ended", "fell",
}

func (k EventKind) String() string { return eventNames[k] }

// A Reason is why an action was not used.
type Reason uint8

// The reasons.
const (
	NoReason Reason = iota
	ReasonCondition
	ReasonCost
	ReasonCooldown
	ReasonNotPicked // it was usable, and one_of picked another
	Reasons         // how many there are
)

func (r Reason) String() string {
	return [...]string{"", "condition", "cost", "cooldown", "not_picked"}[r]
}

// An Event is one thing that happened in a fight.
type Event struct {
	Kind          EventKind
	Reason        Reason
	Stage, Round  int // Round is 0 before the first
	Actor, Target *Member
	Cause, Named  *Cause
	Name          string

	Amount, Left, Absorbed float64
	Largest                float64        // the most that a hit could have been, or -1 if that is not known
	Rolls                  []formula.Roll // those made since the event before, if they are traced
}

func (f *Fight) record(e Event) {
	e.Stage, e.Round = f.m.Stage, f.round
	e.Rolls, f.env.Trace = f.env.Trace, nil
	f.Events = append(f.Events, e)
}
