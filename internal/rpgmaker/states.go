package rpgmaker

import (
	"slices"

	"github.com/steelyard/steelyard/internal/yamltree"
)

// When a state that has run out goes.
const (
	atActionEnd = 1
	atTurnEnd   = 2
)

const cannotMove = 4

func (s *state) timed() bool {
	return s.AutoRemovalTiming.int() == atActionEnd || s.AutoRemovalTiming.int() == atTurnEnd
}

// ailments yields the states that are statuses: all but death.
func (t *translator) ailments(yield func(*state) bool) {
	for s := range t.states.all {
		if s.id != death && !yield(s) {
			return
		}
	}
}

func (t *translator) writeStates() {
	for s := range t.ailments {
		b := t.define(t.statuses, &s.entry)
		changes, restriction := t.changesOf(&s.entry, s.Traits), s.Restriction.int()
		if s.timed() {
			t.writeTiming(b, s)
		}
		if !s.RemoveAtBattleEnd {
			b.set("lasting", yes)
		}
		b.unless(yes, "when", and(
			not(t.ifGiven(stateResist, "self.immune", "state", s.id, no)), choose(decide(s.RemoveByRestriction), "self.restricted == 0", yes)))
		if restriction > 0 {
			if s.RemoveByRestriction { // it sheds itself before its traits count
				changes = nil
			}
			stat := at([]string{1: "enraged", "confused", "charmed", "stunned"}, min(restriction, cannotMove))
			changes = append(changes, change{add, "restricted", one, &s.entry}, change{set, stat, one, &s.entry})
			b.push("hooks", t.onRestriction())
		}
		if restriction >= cannotMove {
			b.set("skip", yes)
		}
		writeChanges(b, changes)
		t.writeImmunities(b, s)
	}
}

func (t *translator) restricts(id int) bool {
	s := t.states.get(id)
	return id != death && s != nil && s.Restriction.int() > 0
}

func (t *translator) writeTiming(b block, s *state) {
	b.words("like", "timed")
	least := s.MinTurns.int()
	turns := named("", max(1, least))
	if most := s.MaxTurns.int(); most > least {
		turns = call("randint", named("", least), named("", min(most, 1e6)))
		if least < 1 {
			turns = call("max", "1", turns)
		}
	}
	if least < 1 && s.AutoRemovalTiming.int() == atActionEnd {
		b.leaveOut("a duration of 0 turns, which is taken as 1", yes)
	}
	b.set("turns", turns)
	switch {
	case s.AutoRemovalTiming.int() != atTurnEnd:
	case t.timeProgress(): // where a battler's turn ends as its next one starts
		b.push("hooks", b.another().set("on", "turn_start").set("when", "self.turns."+s.key+" <= 1").set("remove", s.key).Node)
	default:
		b.set("expire", "round_end")
	}
}

// onRestriction is the hook by which one who was free loses its chosen actions and its fragile states.
func (t *translator) onRestriction() *yamltree.Node {
	return t.once("restriction", func() *yamltree.Node {
		hook := t.root.another().set("name", "restriction").set("on", "applied").set("when", "self.restricted == 1 or self.has.was_free")
		hook.set("apply", "lost_turn").words("remove", "was_free")
		for s := range t.ailments {
			if s.RemoveByRestriction {
				hook.words("remove", s.key)
			}
		}
		return hook.Node
	})
}

// writeImmunities has a state shed those that it resists. If it kept off death, death comes when it ends.
func (t *translator) writeImmunities(b block, s *state) {
	var shed []string
	for _, trait := range s.Traits {
		if other := t.states.get(trait.DataID.int()); trait.Code.int() == stateResist && other != nil && other.id != death && !slices.Contains(shed, other.key) {
			shed = append(shed, other.key)
		}
	}
	if len(shed) > 0 {
		b.push("hooks", b.another().set("name", "immunity").set("on", "applied").words("remove", shed...).Node)
	}
	if hasTrait(s.Traits, stateResist, death) {
		b.push("hooks", b.another().set("name", "mortality").set("on", "ended").set("when", "self.life == 0 and not self.immortal").set("damage", "1").Node)
	}
}

// growth returns the status whose stacks are what a param has grown by.
func (t *translator) growth(stat string) string {
	key := stat + "_growth"
	if t.statuses.Get(key) == nil {
		b := t.statuses.in(key).set("stays", yes).set("lasting", yes)
		b.in(add).set(stat, "stacks")
		if t.given[paramRate][slices.Index(params[:], stat)] {
			b.leaveOut("the rates that a battler's own traits and gear put on what it gains", yes)
		}
	}
	return key
}

// learned returns the status of one who has learned a skill in battle.
func (t *translator) learned(s *skill) string {
	key, b, first := t.derive(t.statuses, &s.entry, "learned", "learned")
	if first {
		b.set("stays", yes).set("lasting", yes).in(set).set(keyed("granted", "skill", s.id), yes)
	}
	return key
}
