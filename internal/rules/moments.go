package rules

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/yamltree"
)

// A Moment is a point in a fight that reactions and hooks can answer, or a set of such points.
type Moment uint16

// The moments, in the order of momentWords.
const (
	Damaged  Moment = 1 << iota // a whole action has hurt it
	Attacked                    // a whole action has landed on it, hit or miss
	Falling
	Targeted // a hit on it is about to be rolled
	Incoming // that hit has been rolled
	Hit      // that hit has landed
	FightStart
	RoundStart
	RoundEnd
	TurnStart
	TurnEnd
	ActionEnd
	Applied // a status has taken hold
	Ended   // a status has gone

	// Blows are the moments of an action on a target, which have a source.
	Blows = Damaged | Attacked | Targeted | Incoming | Hit
)

var momentWords = []string{
	"damaged", "attacked", "falling", "targeted", "incoming", "hit",
	"fight_start", "round_start", "round_end", "turn_start", "turn_end", "action_end", "applied", "ended",
}

// String returns the moments as they are written.
func (m Moment) String() string {
	var words []string
	for i, word := range momentWords {
		if m>>i&1 != 0 {
			words = append(words, word)
		}
	}
	return strings.Join(words, " or ")
}

func momentNamed(word string) Moment { return 1 << slices.Index(momentWords, word) }

// A Trigger says what a reaction or a hook answers.
type Trigger struct {
	On   Moment
	Of   Who // whose moment it is
	From Who // whose action it is, for the Blows
}

func (l *loader) trigger(n *yamltree.Node, c context) Trigger {
	t := Trigger{Of: l.who(n.Get("of"), Self), From: l.who(n.Get("from"), Enemy)}
	if c.inGroup {
		t.Of, t.From = l.who(n.Get("of"), Anyone), l.who(n.Get("from"), Anyone)
	}
	for _, item := range l.items(n.Get("on")) {
		on := momentNamed(l.choice(item, momentWords...))
		if t.On |= on; on&(Applied|Ended) != 0 && !c.inStatus {
			l.errorf(item.Span, "%s is a moment of a status: put this under that status's hooks", on)
		}
	}
	if t.On == 0 {
		t.On = Damaged
	}
	return t
}

// checkTiming reports an answer that would change a hit at a moment when it cannot.
func (l *loader) checkTiming(e Entry) {
	if e.On == 0 || e.On&Incoming != 0 {
		return
	}
	l.later = append(l.later, func() {
		for _, o := range e.Options {
			switch a := o.Action; {
			case a.Lessen != nil:
				l.errorf(o.Span, "lessen works on a hit that has been rolled and has not landed, and this answers %s: write on: incoming", e.On)
			case e.On&Targeted == 0 && (a.Cancel != nil || a.Redirect != nil):
				l.errorf(o.Span, "cancel and redirect work on a hit that has not landed, and this answers %s: write on: targeted or on: incoming", e.On)
			}
		}
	})
}
