package combat

import (
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
)

// An EventKind says what happened, and so which fields of an [Event] count.
type EventKind uint8

// The kinds of event. Every one has an Actor.
const (
	Entered          EventKind = iota // the fight, with Left hit points; by Cause, if it is summoned or was in reserve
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
	Declared   // Cause, on Target if that is settled
	Revived    // Target, with Left hit points
	Departed   // the fight, with Left hit points
	Became     // the creature Name
	Pushed     // Target's next turn by Amount ticks
	Cancelled  // had its hit on Target cancelled
	Lessened   // had its hit on Target lessened by Amount
	Redirected // had its hit turned onto Target
	Reduced    // the status Name on Target, to Amount stacks
	Rolled     // and nothing came of it; only if rolls are traced
)

var eventNames = [...]string{
	"entered", "rested", "initiative", "changed", "skipped", "passed", "waited", "used", "wasted", "paid",
	"hit", "healed", "applied", "ended", "fell",
	"declared", "revived", "left", "became", "pushed", "cancelled", "lessened", "redirected", "reduced", "rolled",
}

// EventNames returns the name of every kind.
func EventNames() []string { return eventNames[:] }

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
	Again         bool // it is known to have fallen before in this round
	Stage, Round  int  // Round is 0 before the first
	Tick          int  // on a timeline
	Actor, Target *compile.Member
	Cause, Named  *compile.Cause
	Name          string

	Amount, Left, Absorbed float64
	Largest                float64        // the most that a hit could have been, or -1 if that is not known
	Rolls                  []formula.Roll // those made since the event before, if they are traced
}

// Idle reports whether an event is only of use to counts, and has nothing to show in a log.
func (e *Event) Idle() bool {
	if len(e.Rolls) > 0 {
		return false
	}
	byItself := e.Cause != nil && e.Cause.Kind != compile.CauseAction && e.Cause.Kind != compile.CauseReaction
	return e.Kind == Passed || byItself && (e.Kind == Hit || e.Kind == Healed) && e.Amount == 0 || e.Kind == Used && e.Cause.InPlace
}
