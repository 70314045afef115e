package rpgmaker

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// memory is the game's switches and variables, as far as battles use them. Each is a param. One that a battle
// both changes and heeds is also a resource of the whole fight, which starts from the param.
//
// Which those are is known only once every event has been read, so until then formulas name them with memoryMark.
type memory struct {
	written, heeded map[string]bool
	params          map[string]bool
}

const (
	memoryMark = "\x01"
	wasSet     = "_set" // after a variable's name: whether an event has set it, if only to 0
)

func gameSwitch(id int) string { return named(memoryMark+"switch", id) }
func variable(id int) string   { return named(memoryMark+"variable", id) }

var marked = regexp.MustCompile(memoryMark + `\w+`)

// mentioned returns the switches and variables in a formula, without their marks.
func mentioned(text string) (names []string) {
	if strings.Contains(text, memoryMark) {
		for _, name := range marked.FindAllString(text, -1) {
			names = append(names, name[len(memoryMark):])
		}
	}
	return names
}

func (m *memory) heed(texts ...string) {
	for _, text := range texts {
		for _, name := range mentioned(text) {
			m.heeded[name] = true
		}
	}
}

func (m *memory) write(name string) {
	name = strings.TrimPrefix(name, memoryMark)
	m.written[name], m.written[name+wasSet] = true, true
}

func (m *memory) stored(name string) bool {
	name = strings.TrimPrefix(name, memoryMark)
	return m.written[name] && m.heeded[name]
}

// store has an outcome set a switch or a variable where a condition holds, unless nothing heeds it.
func (m *memory) store(o *outcome, name, value, when string) {
	if m.stored(name) {
		o.change.append(name[len(memoryMark):], choose(when, binary(value, "-", name), "0"))
	}
	if m.stored(name + wasSet) {
		o.change.append(name[len(memoryMark):]+wasSet, when)
	}
}

// recall gives the marked names in a formula their final form.
func (m *memory) recall(text string) string {
	if !strings.Contains(text, memoryMark) {
		return text
	}
	return marked.ReplaceAllStringFunc(text, func(name string) string {
		name = name[len(memoryMark):]
		isFlag := strings.HasSuffix(name, wasSet)
		if m.params[choose(decide(isFlag), "variables_set", name)] = true; m.stored(name) {
			return "self." + name
		}
		return choose(decide(isFlag), no, name)
	})
}

func inOrder(names map[string]bool) []string {
	return slices.SortedFunc(maps.Keys(names), func(a, b string) int { return cmp.Or(cmp.Compare(a[0], b[0]), len(a)-len(b), cmp.Compare(a, b)) })
}

// writeMemory gives every battler the fight's switches and variables.
func (t *translator) writeMemory() {
	b := t.root.another()
	for _, name := range inOrder(t.heeded) {
		if !t.stored(name) {
			continue
		}
		resource := b.in("resources").in(name).set("shared", "fight")
		if !strings.HasSuffix(name, wasSet) {
			t.params[name] = true
			resource.set("start", name)
		}
		if strings.HasPrefix(name, "variable") && !strings.HasSuffix(name, wasSet) {
			resource.set("min", "-1e15")
		}
	}
	t.writeForcing(b)
	if len(b.Entries) > 0 {
		t.traits.put("game_state", b.set("doc", "What events change in a battle.").Node)
		t.creatures.in("battler").in("with").set("game_state", yes)
	}
}

func (t *translator) declareParams() {
	for _, name := range inOrder(t.params) {
		id, _ := strconv.Atoi(strings.TrimLeft(name, "switchvarble"))
		switch {
		case name == "variables_set":
			t.onOrOff(name, no, "Whether a variable that is 0 has been set. One that has not makes a formula with v[n] give 0.")
		case strings.HasPrefix(name, "switch"):
			t.onOrOff(name, no, cmp.Or(at(t.system.Switches, id), "A switch of the game."))
		default:
			t.root.in("params").in(name).set("value", "0").set("doc", cmp.Or(at(t.system.Variables, id), "A variable of the game."))
		}
	}
}
