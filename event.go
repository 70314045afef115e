package steelyard

import "github.com/steelyard/steelyard/internal/combat"

// An EventKind says what happened, and so which fields of an [Event] count.
// Later releases may add kinds, so pass over any that you do not know.
type EventKind string

// The kinds of event. Each reads on from "the Actor…".
const (
	Entered    EventKind = "entered"    // the fight, with Left hit points; by Cause, if it is summoned or was in reserve
	Initiative EventKind = "initiative" // rolled Amount for this round
	Changed    EventKind = "changed"    // its resource Name, by Amount, to Left
	Skipped    EventKind = "skipped"    // its turn, because of the status Name
	Passed     EventKind = "passed"     // over the action Cause because of a roll; only with [Fight.KeepRolls]
	Waited     EventKind = "waited"     // rather than act
	Used       EventKind = "used"       // the action Cause, on Target if it has just one
	Wasted     EventKind = "wasted"     // the action Cause, which came to nothing, for Reason
	Paid       EventKind = "paid"       // Amount of the resource Name, and keeps Left
	Hit        EventKind = "hit"        // Target for Amount, 0 being a miss; shields Absorbed some; Target has Left hit points
	Healed     EventKind = "healed"     // Target by Amount, to Left
	Applied    EventKind = "applied"    // the status Name to Target, which now has Amount stacks for Left turns (-1: no limit)
	Ended      EventKind = "ended"      // its status Name
	Fell       EventKind = "fell"       // and is out
	Declared   EventKind = "declared"   // the action Cause for this round, on Target if that is settled
	Revived    EventKind = "revived"    // Target, who has Left hit points
	Departed   EventKind = "left"       // the fight for good, with Left hit points
	Became     EventKind = "became"     // the creature Name
	Pushed     EventKind = "pushed"     // Target's next turn by Amount ticks
	Cancelled  EventKind = "cancelled"  // had its hit on Target cancelled by a reaction
	Lessened   EventKind = "lessened"   // had its hit on Target lessened by Amount
	Redirected EventKind = "redirected" // had its hit turned onto Target
	Reduced    EventKind = "reduced"    // the status Name on Target, to Amount stacks
	Rolled     EventKind = "rolled"     // and nothing came of it; only with [Fight.KeepRolls]
)

// An Event is one thing that happened in a fight.
type Event struct {
	Kind   EventKind `json:"kind"`
	Round  int       `json:"round"`          // 0 before the first
	Tick   int       `json:"tick,omitempty"` // on a timeline
	Actor  int       `json:"actor"`          // a creature's index in the fight
	Target int       `json:"target"`         // likewise, or [Nobody]

	Cause     string `json:"cause,omitempty"`      // the action or status at work
	CauseKind string `json:"cause_kind,omitempty"` // "action", "reaction", "hook", "status", "each_turn" or "while_fallen"
	Named     string `json:"named,omitempty"`      // the ability that was chosen, if a ladder then picked Cause
	Name      string `json:"name,omitempty"`       // a status or a resource
	Reason    string `json:"reason,omitempty"`     // "condition", "cost" or "cooldown"

	Amount   float64 `json:"amount"`
	Left     float64 `json:"left"`
	Absorbed float64 `json:"absorbed,omitempty"`
	Rolls    []Roll  `json:"rolls,omitempty"` // those since the event before; only with [Fight.KeepRolls]
}

// A Roll is one piece of chance as it fell or, without a Formula, the value that a let came to.
type Roll struct {
	Name    string  `json:"name,omitempty"`    // the let or effect that it is part of
	Formula string  `json:"formula,omitempty"` // such as "3d6" or "chance"
	Chance  float64 `json:"chance,omitempty"`  // for chance, how likely a yes was
	Dice    []int   `json:"dice,omitempty"`
	Value   float64 `json:"value"`
	Symbol  string  `json:"symbol,omitempty"` // the name of Value, if it is one of a kind
	Truth   bool    `json:"truth,omitempty"`  // the let's value is a yes or a no
}

// set fills in a zero Event.
func (e *Event) set(from *combat.Event, r *Ruleset) {
	e.Kind, e.Round, e.Actor, e.Target = EventKind(from.Kind.String()), from.Round, from.Actor.Index, Nobody
	e.Tick = from.Tick
	e.Name, e.Amount, e.Left, e.Absorbed = from.Name, from.Amount, from.Left, from.Absorbed
	if from.Target != nil {
		e.Target = from.Target.Index
	}
	if from.Cause != nil {
		e.Cause, e.CauseKind = from.Cause.Name, from.Cause.Kind
	}
	if from.Named != nil {
		e.Named = from.Named.Name
	}
	if from.Reason != combat.NoReason {
		e.Reason = from.Reason.String()
	}
	for _, roll := range from.Rolls {
		symbol, _ := r.KindName(roll.Value)
		e.Rolls = append(e.Rolls, Roll{roll.Name, roll.Formula, roll.Chance, roll.Dice, roll.Value, symbol, roll.Truth})
	}
}
