package conform

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/steelyard/steelyard"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/export/lower"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// tries is how often a random choice is made again because the engine refused the last.
const tries = 8

func (c *recorder) level(t *rules.Template) float64 {
	return anyOf(c, c.r.LevelsOf(t).Values())
}

func written(value float64) *formula.Expr {
	return formula.Number(value, diag.NewSource("conformance", formula.Format(value)).All())
}

// spawns makes each creature as it comes, and at other levels with traits and overrides, and puts each trait on some.
func (c *recorder) spawns() {
	templates, traits := c.r.Creatures.All(), c.r.Traits.All()
	for _, t := range templates {
		c.times(1, func() { c.spawnAs(0, t, rules.Spec{Name: t.Key}) })
		c.times(min(6, 1+100/len(templates)), func() { c.spawn(c.random.Below(slots), t, nil) })
	}
	for _, trait := range traits {
		c.times(min(3, 1+100/len(traits)), func() { c.spawn(c.random.Below(slots), nil, trait) })
	}
	for _, reading := range c.Readings {
		if reading.AtSpawn {
			c.times(8, func() {
				if c.members[0], c.members[2] = nil, nil; c.muster() {
					c.read(reading)
				}
			})
		}
	}
}

// spawn fills a slot with a random individual, of a kind and with a trait if those are given.
func (c *recorder) spawn(slot int, kind *rules.Template, trait *rules.Trait) bool {
	for try := range tries {
		t := kind
		if t == nil {
			t = anyOf(c, c.r.Creatures.All())
		}
		spec, plain := rules.Spec{Name: t.Key}, try >= tries-2
		if try < tries-1 {
			spec.Level = written(c.level(t))
		}
		if trait != nil {
			spec.Traits = append(spec.Traits, rules.Named{Name: trait.Key})
		}
		for !plain && len(spec.Traits) < min(3, len(c.r.Traits.All())) && c.random.Below(2) == 0 {
			spec.Traits = append(spec.Traits, rules.Named{Name: anyOf(c, c.r.Traits.Names())})
		}
		if stat := anyOf(c, t.Stats); !plain && !stat.Roll && stat.Name != rules.Level && c.random.Below(4) == 0 {
			if m, err := spawn(c.r, spec, 0); err == nil && math.Abs(m.stats[stat.Name]) < 1e9 {
				spec.Overrides = []rules.Named{{Name: stat.Name, Formula: written(formula.Tidy(m.stats[stat.Name]) + 1)}}
			}
		}
		if c.spawnAs(slot, t, spec) {
			return true
		}
	}
	return false
}

func (c *recorder) spawnAs(slot int, kind *rules.Template, spec rules.Spec) bool {
	t := &testCase{name: "spawning " + spec.String(), stream: c.stream(), results: []float64{1}}
	m, err := spawn(c.r, spec, t.stream)
	if err != nil {
		return false
	}
	t.streams = m.streams
	t.args = []float64{spawnCase, float64(slot), float64(slices.Index(c.r.Creatures.All(), kind)), float64(len(spec.Traits))}
	for _, trait := range spec.Traits {
		t.args = append(t.args, float64(slices.Index(c.r.Traits.Names(), trait.Name)))
	}
	given := spec.Overrides
	if spec.Level != nil {
		given = append(given, rules.Named{Name: rules.Level, Formula: spec.Level})
	}
	t.args = append(t.args, float64(len(given)))
	for _, stat := range given {
		t.args = append(t.args, float64(slices.Index(c.stats, stat.Name)), stat.Formula.Value())
	}
	for _, name := range c.stats {
		if m.creature.Stat(name) == nil {
			name = rules.BaseName(name)
		}
		t.results = append(t.results, known(m.stats, name))
	}
	c.members[slot], c.tested[kind] = m, true
	return c.add(t)
}

func known(values map[string]float64, name string) float64 {
	if value, ok := values[name]; ok {
		return value
	}
	return unknown
}

// muster fills each slot that is empty or has fallen, and reports whether it could.
func (c *recorder) muster() bool {
	for slot := range slots {
		for try := 0; try < tries && (c.members[slot] == nil || c.members[slot].HP == 0); try++ {
			c.spawn(slot, nil, nil)
		}
	}
	return !slices.Contains(c.members[:], nil)
}

// actions uses each action among creatures that carry on from case to case, with their wounds and statuses.
func (c *recorder) actions() {
	owners := map[string][]*rules.Template{}
	for i, t := range c.source.Creatures.All() {
		for _, entry := range t.Entries() {
			for _, option := range entry.Options {
				for _, a := range append(rules.Swaps(option.Action, t.Ladders), option.Action) {
					owners[a.Name] = append(owners[a.Name], c.r.Creatures.All()[i])
				}
			}
		}
	}
	readings := slices.DeleteFunc(slices.Clone(c.Readings), func(r lower.Reading) bool { return r.AtSpawn })
	actions := c.r.Actions.All()
	for range max(2, min(24, 300/max(1, len(actions)))) {
		for i, a := range actions {
			if c.Partial[c.source.Actions.All()[i]] {
				continue
			}
			c.times(1, func() {
				c.attempt(i, owners[a.Name])
				if len(readings) > 0 && c.muster() {
					c.read(anyOf(c, readings))
				}
			})
		}
	}
}

// supplier returns a trait that brings a resource which an action costs, or nil.
func (c *recorder) supplier(a *rules.Action) *rules.Trait {
	for _, trait := range c.r.Traits.All() {
		for _, resource := range trait.Resources {
			if slices.ContainsFunc(a.Cost, func(cost rules.Named) bool { return cost.Name == resource.Name }) {
				return trait
			}
		}
	}
	return nil
}

// attempt records a use of an action, by one of its owners if another will not do. It tries harder for the first.
func (c *recorder) attempt(index int, owners []*rules.Template) {
	a := c.r.Actions.All()[index]
	user, patience := c.random.Below(slots), 3
	if c.share == 1 && !c.tested[a] {
		patience = tries
	}
	for try := 0; try < patience && c.muster(); try++ {
		if try%3 == 2 {
			c.spawn(c.random.Below(slots), nil, nil)
		}
		if owners != nil && (try%3 == 1 || c.random.Below(4) == 0) {
			c.spawn(user, anyOf(c, owners), c.supplier(a))
		} else if try%3 == 1 {
			c.spawn(user, nil, c.supplier(a))
		}
		fallen := steelyard.Nobody
		if a.Target.Fallen != 0 {
			if fallen = user ^ 1; a.Target.Fallen == rules.Enemy {
				fallen = user ^ 2
			}
			if !c.spawn(fallen, nil, nil) { // so that it has no statuses to lose
				continue
			}
		}
		if !slices.Contains(c.members[:], nil) && c.act(index, user, fallen, try > 0 || a.Target.Fallen != 0) {
			return
		}
	}
}

// unsettled returns the members with wounds, perhaps one fallen, and the user with other resources, so that more conditions come to hold.
// It also returns those changes as a case has them: a slot, a stat and a value for each.
func (c *recorder) unsettled(user, fallen int) (members [slots]*member, changes []float64) {
	for slot, m := range c.members {
		changed := *m
		if members[slot] = &changed; slices.ContainsFunc(m.Statuses, c.changesAMax) {
			continue
		}
		change := func(name string, shares ...float64) float64 {
			most, limited := m.stats[rules.MaxOf(name)]
			if !limited {
				most = 10
			}
			value := math.Ceil(most * anyOf(c, shares))
			if resource := m.creature.Resource(name); resource != nil {
				value = max(resource.Min, min(most, value))
			}
			changes = append(changes, float64(slot), float64(slices.Index(c.stats, name)), value)
			return value
		}
		wounds := []float64{1e-6, 0.2, 0.3, 0.6, 1}
		if slot == fallen {
			wounds = []float64{0}
		}
		changed.HP, changed.Resources = change(rules.HP, wounds...), maps.Clone(m.Resources)
		for _, name := range c.Resources {
			if _, has := m.Resources[name]; has && slot == user {
				changed.Resources[name] = change(name, 0.5, 1, 1)
			}
		}
	}
	return members, changes
}

func (c *recorder) changesAMax(borne savedStatus) bool {
	status, _ := c.r.Statuses.Get(borne.Name)
	return c.Caps[c.source.Statuses.All()[status.Index]] != nil
}

// act has the engine try an action, and reports whether it was used. One refusal in four is recorded too.
func (c *recorder) act(index, user, fallen int, unsettle bool) bool {
	a, members, changes := c.r.Actions.All()[index], c.members, []float64(nil)
	if unsettle {
		members, changes = c.unsettled(user, fallen)
	}
	t := &testCase{name: members[user].label + " using " + a.Name, stream: c.stream()}
	t.args = slices.Concat(c.start(areaCase), []float64{float64(len(changes) / 3)}, changes, []float64{float64(index), float64(user)})
	t.args = append(t.args, truth(a.Target.Standing != 0), truth(a.Target.Fallen != 0))
	f, err := fight(c.r, members, user, a.Name)
	targets := candidates(members, a, user)
	if err != nil || targets == nil || f.Outcome() != steelyard.Ongoing {
		return false
	}
	target := steelyard.Nobody
	if !a.HitsMany() {
		target = anyOf(c, targets)
		targets, t.args[0], t.name = []int{target}, actionCase, t.name+" on "+c.members[target].label
	}
	for slot := range slots {
		t.args = append(t.args, truth(slices.Contains(targets, slot)))
	}
	events, err := f.Resolve(user, a.Name, target, seed(t.stream))
	if err != nil && !errors.Is(err, steelyard.ErrUnusable) {
		return false
	}
	used := slices.ContainsFunc(events, func(e steelyard.Event) bool { return e.Kind == steelyard.Used })
	if !used && c.random.Below(4) > 0 {
		return false
	}
	if a.Repeat != nil && f.Outcome() != steelyard.Ongoing && c.Stats[rules.Essential] != nil {
		return false // the engine stops where the fight ends, which is for the game to judge
	}
	var after [slots]*member
	for slot, m := range c.members {
		if after[slot], err = m.after(f.Creature(slot)); err != nil {
			return false
		}
	}
	t.chances, t.results = chancesOf(events), []float64{truth(used), 0, unknown, unknown}
	if used && after[user].HP > 0 && f.Outcome() == steelyard.Ongoing {
		t.results[2] = max(0, after[user].Cooldowns[a.Name]-1) // the engine counts the turn of its use too
	}
	var lets []float64
	if used && !a.HitsMany() && a.Repeat == nil {
		lets = c.expectBlow(t, a, events, target)
	}
	t.args = append(append(t.args, float64(len(lets))), lets...)
	for _, m := range after {
		c.expectState(t, m)
	}
	c.members, c.tested[a] = after, c.tested[a] || used
	c.add(t)
	return used
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// expectBlow adds the damage and the lets that the engine logged, and returns which lets those are.
func (c *recorder) expectBlow(t *testCase, a *rules.Action, events []steelyard.Event, target int) (lets []float64) {
	hit := slices.IndexFunc(events, func(e steelyard.Event) bool { return e.Kind == steelyard.Hit && e.Target == target })
	if hit >= 0 && a.Self.Damage == nil {
		t.results[3] = events[hit].Amount
	}
	for _, let := range a.Let {
		// The log names other rolls after effects, statuses and resources.
		_, isStatus := c.r.Statuses.Get(let.Name)
		if isStatus || slices.Contains(labels, let.Name) || slices.Contains(c.Resources, let.Name) ||
			slices.ContainsFunc(a.Once, func(once rules.Named) bool { return once.Name == let.Name }) {
			continue
		}
		if value, logged := rolled(events, let.Name); logged && c.Lets[let.Name] != nil {
			lets, t.results = append(lets, float64(slices.Index(c.lets, let.Name))), append(t.results, value)
		}
	}
	return lets
}

var labels = []string{"damage", "heal", "drain", "stacks", "turns", "absorb", "when", "repeat", "cooldown", rules.HP}

func (c *recorder) expectState(t *testCase, m *member) {
	t.results = append(t.results, m.HP)
	for _, name := range c.Resources {
		t.results = append(t.results, known(m.Resources, name))
	}
	for _, borne := range m.Statuses {
		status, _ := c.r.Statuses.Get(borne.Name)
		t.results = append(t.results, float64(status.Index), borne.Stacks, borne.Turns, borne.Absorb)
		for _, mention := range status.Sources {
			value, isNumber := borne.Sources[mention.String()].(float64)
			if word, isWord := borne.Sources[mention.String()].(string); isWord {
				value, _ = c.r.Globals.Symbols.Value(word)
			} else if !isNumber {
				value = unknown
			}
			t.results = append(t.results, value)
		}
	}
	t.results = append(t.results, -1)
}

var errNotFixed = errors.New("this is no reward, or it is left to chance")

// paid returns a reward that has no chance in it, as the engine pays it for the third creature.
func (c *recorder) paid(reading lower.Reading) (float64, error) {
	if reading.Reward == "" || reading.Rolls {
		return 0, errNotFixed
	}
	members, beaten := c.members, *c.members[2]
	beaten.HP, members[2] = 0, &beaten
	f, err := fight(c.r, members, 0)
	if err != nil {
		return 0, err
	}
	rewards, err := f.Rewards(seed(0))
	return rewards[reading.Reward], err
}
