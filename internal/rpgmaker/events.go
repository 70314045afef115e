package rpgmaker

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/yamltree"
)

// maxSteps is the most commands that one common event may come to, with those that it calls written out.
const maxSteps = 500

// A step is a command of an event, as far as it bears on a battle.
type step struct {
	// It is one of these:
	act          func(b block) // writes an action on battlers
	sets         string        // a switch or variable that takes formula's value
	then, orElse []step        // a branch on formula
	call         *commonEvent

	formula string // or for an act, whatever switches and variables it reads
	forces  bool   // it is Force Action
	wounds  bool   // it can lower the share of their HP that some battlers have
	note    string // what is left out of it, if it matters; alone, a command that is left out
}

// battleEvents are the troops' pages and the common events that battles call.
type battleEvents struct {
	pages  map[*page][]step
	common map[*commonEvent]*routine

	forces, changesEnemies bool
	aimsAtLast             [2]bool // by side: some forced action goes to its user's last target
	actorsUseTP            bool
	enemiesUseTP           bool // whatever their own skills cost
}

// A routine is a common event that has been read.
type routine struct {
	steps   []step
	size    int
	reading bool
	matters bool
	notes   []string
	noted   bool
}

// readEvents reads all that can run in a battle, and works out which switches and variables matter.
func (t *translator) readEvents() {
	t.memory = memory{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	t.pages, t.common = map[*page][]step{}, map[*commonEvent]*routine{}
	for _, l := range []list[skill]{t.skills, t.items} {
		for s := range l.all {
			t.readSkill(s)
		}
	}
	for e := range t.enemies.all {
		for _, action := range e.Actions {
			if action.ConditionType.int() == onSwitch {
				t.heed(gameSwitch(action.ConditionParam1.int()))
			}
		}
	}
	for troop := range t.troops.all {
		for i := range troop.Pages {
			if p := &troop.Pages[i]; p.conditional() {
				t.pages[p] = t.readCommands(&troop.entry, p.List)
			}
		}
	}
	for before := -1; before != t.mattering(); {
		before = t.mattering()
		for _, r := range t.common {
			r.matters = t.matters(r.steps)
		}
		for p, steps := range t.pages {
			if t.matters(steps) && p.Conditions.SwitchValid {
				t.heed(gameSwitch(p.Conditions.SwitchID.int()))
			}
		}
	}
	t.enemiesUseTP = t.enemiesUseTP || t.actorsUseTP && (t.forces || t.changesEnemies)
	t.actorsUseTP = t.actorsUseTP || t.enemiesUseTP
}

func (t *translator) mattering() int {
	count := len(t.heeded)
	for _, r := range t.common {
		if r.matters {
			count++
		}
	}
	return count
}

func (t *translator) readSkill(s *skill) {
	for _, e := range s.Effects {
		if e.Code.int() == learnSkill {
			t.give(addSkill, e.DataID.int())
		} else if e.Code.int() == callEvent {
			mustExist(t, t.events, "event", e.DataID.int(), &s.entry, e.DataID, "an effect")
		}
	}
	for _, event := range t.eventsCalledBy(s) {
		t.routineOf(event)
	}
	t.actorsUseTP = t.actorsUseTP || s.TpCost.value > 0
	if !s.hasFormula() {
		return
	}
	script := t.formulaOf(s)
	texts := script.formulas()
	t.enemiesUseTP = t.enemiesUseTP || slices.ContainsFunc(script.changes, func(e sideEffect) bool { return e.method == "setTp" })
	for _, name := range script.assigned() {
		t.write(name)
	}
	if supplied := t.suppliedFormula(s); supplied != nil {
		texts = append(texts, supplied.Text)
	}
	t.heed(texts...)
	t.noteTP(texts...)
}

// noteTP keeps everyone's TP if some formula reads it.
func (t *translator) noteTP(texts ...string) {
	t.enemiesUseTP = t.enemiesUseTP || slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, ".tp") })
}

func (t *translator) routineOf(event *commonEvent) *routine {
	r := t.common[event]
	if r == nil {
		r = &routine{reading: true}
		t.common[event] = r
		r.steps = t.readCommands(&event.entry, event.List)
		if r.size, r.reading = t.sizeOf(r.steps), false; r.size > maxSteps {
			r.steps, r.size = []step{{note: "all of it, since it is too long"}}, 1
		}
	}
	return r
}

func (t *translator) sizeOf(steps []step) (size int) {
	for _, s := range steps {
		if size += 1 + max(t.sizeOf(s.then), t.sizeOf(s.orElse)); s.call != nil {
			size += t.common[s.call].size
		}
	}
	return size
}

// matters reports whether any of some steps can change a battle, and heeds what those read.
func (t *translator) matters(steps []step) (any bool) {
	for _, s := range steps {
		inner := t.matters(s.then)
		inner = t.matters(s.orElse) || inner
		if s.act != nil || inner || s.call != nil && t.common[s.call].matters || s.sets != "" && (t.stored(s.sets) || t.stored(s.sets+wasSet)) {
			any = true
			t.heed(s.formula)
			t.noteTP(s.formula)
		}
	}
	return any
}

// anyStep reports whether a test holds for one of some steps, or of those that they branch to or call.
func (t *translator) anyStep(steps []step, test func(step) bool) bool {
	called := map[*commonEvent]bool{}
	var holds func(s step) bool
	holds = func(s step) bool {
		if s.call != nil && !called[s.call] {
			called[s.call] = true
			return slices.ContainsFunc(t.common[s.call].steps, holds)
		}
		return test(s) || slices.ContainsFunc(s.then, holds) || slices.ContainsFunc(s.orElse, holds)
	}
	return slices.ContainsFunc(steps, holds)
}

func (t *translator) mayForce(steps []step) bool {
	return t.forces && t.anyStep(steps, func(s step) bool { return s.forces })
}

// notesOf returns what is left out of some steps, and of the common events that they call.
func (t *translator) notesOf(steps []step) (notes []string) {
	for _, s := range steps {
		inner := append(t.notesOf(s.then), t.notesOf(s.orElse)...)
		if alone := s.act == nil && s.formula == ""; s.note != "" && (alone || len(inner) > 0 || t.matters([]step{s})) {
			notes = append(notes, s.note)
		}
		if notes = append(notes, inner...); s.call == nil {
			continue
		}
		r := t.common[s.call]
		if !r.noted {
			for _, note := range t.notesOf(r.steps) {
				if !strings.HasPrefix(note, "in ") {
					note = "in " + s.call.String() + ", " + note
				}
				r.notes = append(r.notes, note)
			}
			r.noted = true
		}
		notes = append(notes, r.notes...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(notes, func(note string) bool {
		repeated := seen[note]
		seen[note] = true
		return repeated
	})
}

// eventAction returns the action that runs a common event, or "" if it changes nothing in a battle.
func (t *translator) eventAction(event *commonEvent) string {
	r := t.common[event]
	if !r.matters {
		return ""
	}
	if !t.made[event.key] {
		t.made[event.key] = true
		b := t.define(t.actions, &event.entry).set("target", "self")
		b.push("then", t.writeSteps(b, r.steps)...)
	}
	return event.key
}

// writeSteps returns the entries for a then. b is a block of the event's own entry.
func (t *translator) writeSteps(b block, steps []step) (entries []*yamltree.Node) {
	for i, s := range steps {
		entry := b.another()
		switch {
		case !t.matters(steps[i : i+1]):
			continue
		case s.act != nil:
			s.act(entry)
		case s.call != nil:
			entry.set("use", t.eventAction(s.call))
		case s.sets != "":
			o := &outcome{who: "self"}
			t.store(o, s.sets, s.formula, yes)
			o.write(entry.set("target", "self"), entry, nil)
		default:
			entries = append(entries, t.writeBranch(b, s)...)
			continue
		}
		entries = append(entries, entry.Node)
	}
	return entries
}

func (t *translator) writeBranch(b block, s step) []*yamltree.Node {
	condition, then, otherwise := s.formula, s.then, s.orElse
	if !t.matters(then) || condition == no {
		condition, then, otherwise = not(condition), otherwise, nil
	}
	switch {
	case condition == yes:
		return t.writeSteps(b, then)
	case condition == no:
		return nil
	case !t.matters(otherwise):
		return []*yamltree.Node{b.another().set("target", "self").set("when", condition).push("then", t.writeSteps(b, then)...).Node}
	}
	// One choice between the two, since the first may change what the condition reads.
	option := func(steps []step) block {
		key, action, _ := t.derive(t.actions, b.of, named("branch", len(t.made)), named("branch ", len(t.made)))
		action.set("target", "self").push("then", t.writeSteps(b, steps)...)
		return b.another().set("use", key)
	}
	return []*yamltree.Node{b.another().push("one_of", option(then).set("when", condition).Node, option(otherwise).Node).set("within", "0").Node}
}
