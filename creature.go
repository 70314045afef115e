package steelyard

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Creature is one individual at one moment: its stats are rolled, and it may be wounded.
// It never changes, and is safe for concurrent use. A fight works on a copy.
type Creature struct {
	ruleset *Ruleset
	origin  origin
	rolled  map[string]float64 // the stats that were left to chance; the rest follow from the rules
	sheet   *compile.Sheet
	state   compile.State
}

// An origin is what a creature was made from.
type origin struct {
	Spawn   string       `json:"spawn,omitempty"`
	Record  *Record      `json:"record,omitempty"`
	Learned []string     `json:"learned,omitempty"`
	Groups  []membership `json:"groups,omitempty"` // those that give it resources or hooks
	Reserve bool         `json:"reserve,omitempty"`
}

type membership struct {
	Name  string `json:"name"`
	First bool   `json:"first,omitempty"`
}

// A Record is a creature as the game's own data has it. The ruleset's bestiary section says what the fields mean.
type Record struct {
	Name string `json:"name"`
	// Fields hold numbers, dice or words, as a bestiary's cells do: "12", "3d8+20", "undead".
	Fields map[string]string `json:"fields"`
	// Variant is optional, and is what may follow a creature's name: "@12+elite:hp=300".
	Variant string `json:"variant,omitempty"`
}

// A Status is one that a creature bears.
type Status struct {
	Name   string  `json:"name"`
	Stacks int     `json:"stacks"`
	Turns  int     `json:"turns"`  // how many more it starts with; -1 if it does not run out
	Absorb float64 `json:"absorb"` // the damage that it can still soak up
}

// Spawn rolls one individual of a creature, written as on the command line: "ogre@10+elite:hp=300".
func (r *Ruleset) Spawn(creature string, random rand.Source) (*Creature, error) {
	return r.spawn(origin{Spawn: creature}, &formula.Env{Rand: stream(random)})
}

// SpawnRecord rolls one individual of a record.
func (r *Ruleset) SpawnRecord(record Record, random rand.Source) (*Creature, error) {
	fields := make(map[string]string, len(record.Fields))
	for name, text := range record.Fields {
		key := strings.ToLower(name)
		if _, repeated := fields[key]; repeated {
			return nil, errorf("record %s has the field %q twice: letter case does not tell fields apart", record.Name, key)
		}
		fields[key] = text
	}
	return r.spawn(origin{Record: &Record{record.Name, fields, record.Variant}}, &formula.Env{Rand: stream(random)})
}

// SpawnGroup rolls one side of a fight, written as on the command line: "goblin_pack@5 ogre@6".
func (r *Ruleset) SpawnGroup(side string, random rand.Source) ([]*Creature, error) {
	env := &formula.Env{Rand: stream(random)}
	specs, err := rules.ParseSide(diag.NewSource("group", side).All())
	if err != nil {
		return nil, exported(err)
	}
	lineups, err := r.rules.Lineups(specs, rules.Casting{})
	if err != nil {
		return nil, exported(err)
	}
	chances := make([]float64, len(lineups))
	for i, lineup := range lineups {
		chances[i] = lineup.P
	}
	var group []*Creature
	for _, member := range lineups[env.Pick(chances, 1)].Creatures {
		c, err := r.settle(origin{}, member, map[string]float64{}, env)
		if err != nil {
			return nil, err
		}
		c.nameOrigin()
		group = append(group, c)
	}
	return group, nil
}

// nameOrigin says how to make again a creature that was not spawned by name.
func (c *Creature) nameOrigin() {
	definition := c.sheet.Creature
	c.origin.Spawn, c.origin.Reserve = c.String(), definition.Reserve
	if strings.ContainsAny(c.Name(), "@+:") {
		c.origin.Spawn = rules.LooseName(c.Name()) + strings.TrimPrefix(c.String(), c.Name())
	}
	if level := definition.Stat(rules.Level); len(level.Changes) > 0 || level.Override != nil {
		c.rolled[rules.Level] = c.Level() // or a trait that raises it would do so again
	}
	for _, m := range definition.Groups {
		c.origin.Groups = append(c.origin.Groups, membership{m.Group.Name, m.First})
	}
}

func (r *Ruleset) spawn(from origin, env *formula.Env) (*Creature, error) {
	definition, err := r.define(from)
	if err != nil {
		return nil, exported(err)
	}
	return r.settle(from, definition, map[string]float64{}, env)
}

func (r *Ruleset) settle(from origin, definition *rules.Creature, rolled map[string]float64, env *formula.Env) (*Creature, error) {
	sheet, state, err := compile.Settle(r.rules, definition, rolled, env)
	if err != nil {
		return nil, exported(err)
	}
	return &Creature{r, from, rolled, sheet, state}, nil
}

func (r *Ruleset) define(from origin) (c *rules.Creature, err error) {
	const placeholder = "record"
	text := from.Spawn
	if from.Record != nil {
		text = placeholder + from.Record.Variant
	}
	spec, err := rules.ParseSpec(diag.NewSource("creature", text).All())
	switch {
	case err != nil:
	case from.Record == nil:
		c, err = r.rules.Creature(spec, rules.Casting{})
	case spec.Name != placeholder:
		err = errorf("a record's variant starts with @, + or a colon, as in @12+elite:hp=300")
	default:
		c, err = r.rules.RecordCreature(from.Record.forRules(), spec)
	}
	for i := 0; err == nil && i < min(len(from.Groups), rules.MaxInheritance); i++ {
		var group *rules.Group
		if group, err = r.rules.Groups.Find("group", from.Groups[i].Name, diag.Span{}); err == nil {
			c, err = c.Joining(rules.Membership{Group: group, First: from.Groups[i].First})
		}
	}
	if err == nil && from.Reserve {
		c = c.InReserve()
	}
	for i := 0; err == nil && i < len(from.Learned); i++ {
		var action *rules.Action
		if action, err = r.rules.Actions.Find("action", from.Learned[i], diag.Span{}); err == nil {
			c = c.Knowing(action)
		}
	}
	return c, err
}

func (record *Record) forRules() *rules.Record {
	name := cmp.Or(record.Name, "record")
	return &rules.Record{
		Name: name,
		Field: func(field string) (string, diag.Span, bool) {
			text := strings.TrimSpace(record.Fields[field])
			return text, diag.NewSource(name+"."+field, text).All(), text != ""
		},
		Fields: func() []string { return slices.Sorted(maps.Keys(record.Fields)) },
	}
}

// Name returns the name of the creature's template or record.
func (c *Creature) Name() string { return c.sheet.Creature.Name }

// String returns the creature as the command line writes it: "ogre@10+elite".
func (c *Creature) String() string {
	return c.Name() + "@" + formula.Format(c.Level()) + c.sheet.Creature.Suffix
}

// Level returns the creature's level.
func (c *Creature) Level() float64 { return c.Stat(rules.Level) }

// HP returns the creature's hit points. It is out at 0.
func (c *Creature) HP() float64 { return c.state.HP }

// MaxHP returns the most hit points that the creature can be healed to.
func (c *Creature) MaxHP() float64 { return c.Stat(rules.MaxHP) }

// Stat returns one of [Creature.Stats], or 0 if there is none of that name.
func (c *Creature) Stat(name string) float64 {
	value, ok := c.sheet.Constant(name)
	if !ok {
		value, _ = c.sheet.Constant(rules.BaseName(name))
	}
	return value
}

// Stats returns the creature's stats as they were at spawn, traits included and statuses not.
// A keyed stat is named like "resist[fire]". Rolls, which have no one value, are left out.
func (c *Creature) Stats() map[string]float64 {
	stats := map[string]float64{}
	for _, name := range c.sheet.Creature.StatNames() {
		if value, ok := c.sheet.Constant(name); ok {
			stats[name] = value
		}
	}
	return stats
}

// Resources returns how much the creature has of each of its resources.
func (c *Creature) Resources() map[string]float64 { return maps.Clone(c.state.Resources) }

// Statuses returns those that the creature bears, in the order the ruleset defines them.
func (c *Creature) Statuses() []Status {
	statuses := make([]Status, len(c.state.Statuses))
	for i, a := range c.state.Statuses {
		statuses[i] = Status{a.Status.Name, int(a.Stacks), int(min(a.Turns, mostTurns)), a.Shield}
	}
	return statuses
}

// mostTurns fits an int on every platform.
const mostTurns = 1<<31 - 1

// With returns the creature with "hp" or one of its resources at an amount, kept within
// its min and max. It is for what happens outside the rules, such as a trap or a night at an inn.
func (c *Creature) With(resource string, amount float64) (*Creature, error) {
	if _, has := c.state.Resources[resource]; !has && resource != rules.HP {
		return nil, c.noResource(resource)
	}
	if !finite(amount) {
		return nil, errorf("%s must be a finite number", resource)
	}
	if most, ok := c.sheet.Constant(rules.MaxOf(resource)); ok {
		amount = min(amount, most)
	}
	changed := *c
	if resource != rules.HP {
		changed.state.Resources = c.Resources()
		changed.state.Resources[resource] = max(c.sheet.Creature.Resource(resource).Min, amount)
	} else if changed.state.HP = formula.Floor(max(0, amount)); changed.state.HP == 0 {
		changed.state.Statuses = slices.DeleteFunc(slices.Clone(c.state.Statuses), func(a compile.Affliction) bool { return !a.Status.Stays })
		changed.state.Cooldowns = nil
	}
	return &changed, nil
}

func (c *Creature) noResource(name string) error {
	return errorf("%s has no resource %q%s", c.Name(), name, diag.Choices(name, slices.Sorted(maps.Keys(c.state.Resources))))
}

// Learn returns the creature with more of the ruleset's actions for a player to choose from.
// Its priority list stays as it is, so [Fight.Step] does not use them.
func (c *Creature) Learn(actions ...string) (*Creature, error) {
	saved := c.saved()
	saved.Learned = slices.Compact(slices.Sorted(slices.Values(slices.Concat(saved.Learned, actions))))
	return c.ruleset.restoreCreature(saved)
}

// Rest returns the creature after one of the ruleset's rests, as between the fights of a run.
func (c *Creature) Rest(rest string, random rand.Source) (*Creature, error) {
	r, rested := c.ruleset.rules, *c
	definition, err := r.Rests.Find("rest", rest, diag.Span{})
	if err != nil {
		return nil, exported(err)
	}
	rested.state = c.state.Afterwards()
	encounter, options := lineUp([]*Creature{&rested}, 1)
	encounter.Stages[0].Rests = []*rules.Rest{definition}
	plan, err := compile.Prepare(r, encounter, options)
	if err != nil {
		return nil, exported(err)
	}
	f := combat.NewFight(plan, combat.Mode{Direct: true})
	if err := f.Gather(combat.Position{}); err != nil {
		return nil, exported(err)
	}
	f.Reseed(draw(random))
	if f.TakeRests(0); f.Err() != nil {
		return nil, exported(f.Err())
	}
	rested.state = f.State(0)
	return &rested, nil
}
