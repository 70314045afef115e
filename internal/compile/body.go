package compile

import (
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Body is a sheet with the slots that change in a fight. A party's bodies last through a run.
type Body struct {
	*Sheet
	Side      int
	HP        int
	Resources []Resource // the creature's own, and then those of its other forms
	Cooldowns map[*rules.Action]int
	Forms     []*Sheet // itself, and what it may become

	Spawn     Assignment
	Variables []Variable
	Cleared   []int // the slots that are 0 at spawn
	Lost      []int // the slots that go to 0 when it falls

	statuses []StatusSlots
	formOf   map[*rules.Arrival]int
}

// A Resource is where one is kept.
type Resource struct {
	*rules.Resource
	Slot int

	form     *Sheet // the first that has it
	borrowed bool   // it is shared, and another body spawns it
}

// StatusSlots are where one status is kept on one body.
type StatusSlots struct {
	Present, Stacks, Turns int
	Shield                 int   // NoSlot unless it absorbs
	Sources                []int // in the order of Status.Sources
	Status                 *rules.Status
}

// NoLimit is the turns of a status that lasts until the fight ends.
const NoLimit = -1

// An Assignment is a roll whose outputs go to slots.
type Assignment struct {
	Roll  *Roll
	Slots []int
}

// bodies makes one side's. They may share resources with those of earlier.
func (c *compiler) bodies(creatures []*rules.Creature, side int, earlier []*Body) []*Body {
	all := slices.Clip(earlier)
	for _, creature := range creatures {
		b := c.body(creature, side, all)
		if c.err != nil {
			return nil
		}
		all = append(all, b)
	}
	return all[len(earlier):]
}

func (c *compiler) body(creature *rules.Creature, side int, earlier []*Body) *Body {
	sheet, err := newSheet(c.b, creature)
	c.fail(err)
	c.grow(len(c.statuses[side]))
	if c.err != nil {
		return nil
	}
	b := &Body{Sheet: sheet, Side: side, Forms: []*Sheet{sheet}, Cooldowns: map[*rules.Action]int{}}
	b.HP = c.variable(&b.Variables, Variable{Name: rules.HP, Carried: true})
	c.findForms(b)
	for _, form := range b.Forms {
		for i := range form.Creature.Resources {
			c.addResource(b, form, &form.Creature.Resources[i], earlier)
		}
	}
	for _, status := range c.statuses[side] {
		b.statuses = append(b.statuses, c.statusSlots(b, status))
	}
	c.all = append(c.all, b)
	return b
}

func (c *compiler) addResource(b *Body, form *Sheet, definition *rules.Resource, earlier []*Body) {
	if b.resource(definition.Name) != nil {
		return
	}
	for _, other := range earlier {
		if definition.Shared == "" || definition.Shared == rules.SharedBySide && other.Side != b.Side {
			continue
		}
		if pool := other.resource(definition.Name); pool != nil && pool.Shared == definition.Shared {
			b.Resources = append(b.Resources, Resource{definition, pool.Slot, form, true})
			return
		}
	}
	slot := c.variable(&b.Variables, Variable{Name: definition.Name, Carried: form == b.Sheet})
	b.Resources, c.counters[slot] = append(b.Resources, Resource{definition, slot, form, false}), true
}

func (c *compiler) statusSlots(b *Body, status *rules.Status) StatusSlots {
	slot := func(part string) int {
		slot := c.variable(&b.Variables, Variable{Name: part + "." + status.Name, Carried: true})
		if !status.Stays {
			b.Lost = append(b.Lost, slot)
		}
		return slot
	}
	s := StatusSlots{Status: status, Present: slot("has"), Stacks: slot(rules.Stacks), Turns: slot(rules.Turns)}
	if status.Absorb != nil {
		s.Shield = slot("absorb")
	}
	for _, mention := range status.Sources {
		s.Sources = append(s.Sources, slot(mention.String()))
	}
	c.domains[s.Present] = upTo(1)
	if most := c.maxStacks(status); status.MaxStacks != nil && most < maxDomain {
		c.domains[s.Stacks] = upTo(int(most))
	}
	return s
}

func (c *compiler) maxStacks(status *rules.Status) float64 {
	if status.MaxStacks == nil {
		return rules.MaxStacks
	}
	most, constant := c.build(status.MaxStacks, scene{}).Constant()
	if !constant || most < 1 {
		c.fail(status.MaxStacks.Span.Errorf("max_stacks must be one number, 1 or more"))
	}
	return max(1, formula.Floor(most))
}

func (c *compiler) cooldown(b *Body, action *rules.Action) int {
	if _, known := b.Cooldowns[action]; !known {
		name := "cooldown." + action.Name
		if action.InPlace { // such hooks may share a name
			name += "." + formula.Format(float64(len(b.Cooldowns)))
		}
		b.Cooldowns[action] = c.variable(&b.Variables, Variable{Name: name, Carried: !action.InPlace})
		b.Lost = append(b.Lost, b.Cooldowns[action])
	}
	return b.Cooldowns[action]
}

func (b *Body) resource(name string) *Resource {
	for i := range b.Resources {
		if b.Resources[i].Name == name {
			return &b.Resources[i]
		}
	}
	return nil
}

// holding returns the slot of a resource or of hp, and the least that it can hold.
func (b *Body) holding(name string) (slot int, least float64, ok bool) {
	if r := b.resource(name); r != nil {
		return r.Slot, r.Min, true
	}
	return b.HP, 0, name == rules.HP
}

// spawn makes the roll that starts a body off. Stats that no formula of the fight reads are left out.
func (c *compiler) spawn(index int, b *Body) {
	slots, outputs := []int{b.HP}, []*formula.Node{b.atSpawn(rules.HP)}
	set := func(slot int, n *formula.Node) {
		if i := slices.Index(slots, slot); i >= 0 {
			outputs[i] = n
		} else if slot != NoSlot {
			slots, outputs = append(slots, slot), append(outputs, n)
		}
	}
	for _, r := range b.Resources {
		if !r.borrowed {
			set(r.Slot, r.form.atSpawn(r.Name))
		}
	}
	if index < len(c.options.States) {
		b.arrive(&c.options.States[index], func(slot int, value float64) { set(slot, formula.Const(value)) })
	}
	for _, form := range b.Forms {
		for _, step := range form.rolled {
			if c.read[step.Slot] {
				set(step.Slot, formula.Var(step.Slot))
				b.Variables = append(b.Variables, Variable{Name: form.Creature.Name + "." + step.Name, Slot: step.Slot})
			}
		}
	}
	b.Spawn = Assignment{c.roll(formula.NewProgram(b.rolledSteps(), outputs...)), slots}
	for _, v := range b.Variables {
		if !slices.Contains(slots, v.Slot) {
			b.Cleared = append(b.Cleared, v.Slot)
		}
	}
}

// arrive sets the slots that start a body off in a state.
func (b *Body) arrive(s *State, set func(slot int, value float64)) {
	set(b.HP, s.HP)
	for _, r := range b.Resources[:len(b.Creature.Resources)] {
		if !r.borrowed {
			set(r.Slot, s.Resources[r.Name])
		}
	}
	for _, a := range s.Statuses {
		slots := b.statuses[slices.IndexFunc(b.statuses, func(s StatusSlots) bool { return s.Status == a.Status })]
		values := append([]float64{1, a.Stacks, a.Turns, a.Shield}, a.Sources...)
		for i, slot := range append([]int{slots.Present, slots.Stacks, slots.Turns, slots.Shield}, slots.Sources...) {
			set(slot, values[i])
		}
	}
	bySlot := func(x, y *rules.Action) int { return b.Cooldowns[x] - b.Cooldowns[y] }
	for _, action := range slices.SortedFunc(maps.Keys(b.Cooldowns), bySlot) {
		set(b.Cooldowns[action], s.Cooldowns[action])
	}
}
