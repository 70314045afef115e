package conform

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/steelyard/steelyard"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// exportedPart cuts a whole copy of a ruleset down to what is exported, so that the engine plays no reaction
// or the like. It keeps what it knows and drops the rest, so a new key is left out here as it is there.
func exportedPart(r, whole *rules.Ruleset) *rules.Ruleset {
	part := whole.GroupsAsTraits()
	part.Globals.Params, part.Order = r.Globals.Params, rules.OrderTurns
	unshared := func(resources []rules.Resource) rules.Behaviour {
		for i := range resources {
			resources[i].Shared = ""
		}
		return rules.Behaviour{Resources: resources}
	}
	for _, t := range part.Creatures.All() {
		t.Behaviour, t.Ladders = unshared(t.Resources), nil
	}
	for _, t := range part.Traits.All() {
		t.Behaviour = unshared(t.Resources)
	}
	effects := func(e rules.Effects) rules.Effects {
		return rules.Effects{Damage: e.Damage, Heal: e.Heal, Change: e.Change, Apply: e.Apply, Remove: e.Remove, Revive: e.Revive}
	}
	for _, a := range part.Actions.All() {
		if a.Requires.Mentions("target") && !a.When.Mentions("target") { // the order in which an export tests them
			a.When, a.Requires = a.Requires, a.When
		}
		a.Target.Standing, a.Target.Reserve = a.Target.Standing|a.Target.Reserve, 0
		*a = rules.Action{
			Definition: a.Definition, Keys: a.Keys, Target: a.Target, When: a.When, Requires: a.Requires,
			Once: a.Once, Cost: a.Cost, Cooldown: a.Cooldown, Repeat: a.Repeat,
			Hook: rules.Hook{Let: a.Let, Effects: effects(a.Effects), SeesTarget: a.SeesTarget}, Drain: a.Drain, Self: effects(a.Self),
		}
	}
	for _, s := range part.Statuses.All() {
		*s = rules.Status{
			Definition: s.Definition, Index: s.Index, Turns: s.Turns, MaxStacks: s.MaxStacks, Absorb: s.Absorb, EndsOn: s.EndsOn,
			Changes: s.Changes, Sources: s.Sources, Lasting: true, When: s.When, Stays: s.Stays, Keys: s.Keys, Tick: s.Tick, Expire: s.Expire,
		}
	}
	return part
}

// A saved is a creature in the public API's save format, through which the engine is given one exactly.
type saved struct {
	Format    int                `json:"format"`
	Spawn     string             `json:"spawn"`
	Learned   []string           `json:"learned,omitempty"`
	Rolled    map[string]any     `json:"rolled"`
	HP        float64            `json:"hp"`
	Resources map[string]float64 `json:"resources,omitempty"`
	Statuses  []savedStatus      `json:"statuses,omitempty"`
	Cooldowns map[string]float64 `json:"cooldowns,omitempty"`
}

type savedStatus struct {
	Name    string         `json:"name"`
	Stacks  float64        `json:"stacks"`
	Turns   float64        `json:"turns"`
	Absorb  float64        `json:"absorb"`
	Sources map[string]any `json:"sources,omitempty"`
}

// A member is a creature as the engine has it between cases.
type member struct {
	saved
	label    string
	creature *rules.Creature
	stats    map[string]float64   // at spawn
	streams  map[string]dist.Rand // where the draws of each started
}

// spawn rolls a creature from a stream.
func spawn(r *rules.Ruleset, spec rules.Spec, stream dist.Rand) (*member, error) {
	c, err := r.Creature(spec, rules.Casting{})
	if err != nil {
		return nil, err
	}
	sheet, err := compile.NewSheet(r, c)
	if err != nil {
		return nil, err
	}
	stats, err := sheet.Roll(stream)
	streams, bases := sheet.Retrace(stream)
	m := &member{saved{Format: 1, Spawn: typed(spec.Name), Rolled: map[string]any{}, HP: stats[rules.HP]}, spec.String(), c, stats, streams}
	for _, trait := range spec.Traits {
		m.Spawn += "+" + typed(trait.Name)
	}
	for name, value := range stats {
		m.Rolled[name] = value
	}
	for name, value := range bases {
		m.Rolled[name] = value
	}
	return m, err
}

func typed(name string) string {
	if strings.ContainsAny(name, "@+:") {
		return rules.LooseName(name)
	}
	return name
}

// seed is a random source that starts the engine's stream.
type seed dist.Rand

func (s seed) Uint64() uint64 { return uint64(s) }

// fight sets the first two members against the last two. One of them may have learned an action.
func fight(r *rules.Ruleset, members [slots]*member, user int, learned ...string) (*steelyard.Fight, error) {
	game, err := steelyard.LoadFS(rules.Preloaded{Ruleset: r, Direct: true}, "")
	if err != nil {
		return nil, err
	}
	creatures := make([]*steelyard.Creature, slots)
	for i, m := range members {
		save := m.saved
		if save.Cooldowns, save.Learned = nil, nil; i == user {
			save.Learned = learned
		}
		data, _ := json.Marshal(save) // it holds only finite numbers and texts
		if creatures[i], err = game.RestoreCreature(data); err != nil {
			return nil, err
		}
	}
	f, err := game.NewFight(creatures[:2], creatures[2:])
	if err == nil {
		f.KeepRolls(true)
	}
	return f, err
}

// after returns a member as a fight has left it.
func (m *member) after(c *steelyard.Creature) (*member, error) {
	data, err := c.Save()
	if err != nil {
		return nil, err
	}
	next := &member{label: m.label, creature: m.creature, stats: m.stats}
	return next, json.Unmarshal(data, &next.saved)
}

// rolled returns the value that the engine last logged for a let. It logs none that is known beforehand.
func rolled(events []steelyard.Event, name string) (value float64, ok bool) {
	for _, e := range events {
		for _, roll := range e.Rolls {
			if roll.Name == name {
				value, ok = roll.Value, true
			}
		}
	}
	return value, ok
}

func chancesOf(events []steelyard.Event) (chances []float64) {
	for _, e := range events {
		for _, roll := range e.Rolls {
			if roll.Formula == "chance" && roll.Chance > 0 && roll.Chance < 1 {
				chances = append(chances, roll.Chance)
			}
		}
	}
	return chances
}

func parsed(text string) *formula.Expr {
	e, _ := formula.Parse(diag.NewSource("conformance", text)) // the texts are this package's own
	return e
}

// probe has the engine roll a formula as the first member sees the third, in an action made for it.
// The action takes one draw before the formula's, so that the engine logs the result.
func probe(r *rules.Ruleset, members [slots]*member, e *formula.Expr, stream dist.Rand) (float64, error) {
	const name = "steelyard probe"
	value := parsed("(d2 > 0) * x").Replace(func(*formula.Expr) *formula.Expr { return e })
	read := parsed("x")
	read.Path = []string{name}
	action := &rules.Action{Definition: rules.Definition{Name: name}, Target: rules.TargetsNamed("enemy"), Hook: rules.Hook{
		Let:     []rules.Named{{Name: name, Formula: value}},
		Effects: rules.Effects{Heal: parsed("1 + (x == 0)").Replace(func(*formula.Expr) *formula.Expr { return read })},
	}}
	template := members[0].creature.Template
	template.Actions = []rules.Entry{{Options: []rules.Option{{Action: action}}}}
	defer func() { template.Actions = nil }()
	f, err := fight(r, members, 0)
	if err != nil {
		return 0, err
	}
	events, err := f.Resolve(0, name, 2, seed(stream))
	result, logged := rolled(events, name)
	if err == nil && !logged {
		err = errors.New("the engine did not log it")
	}
	return result, err
}

// candidates returns whom an action may be for, before its conditions and its cost are tested.
func candidates(members [slots]*member, a *rules.Action, user int) (targets []int) {
	for slot, m := range members {
		who, wanted := [slots]rules.Who{rules.Self, rules.Ally, rules.Enemy, rules.Enemy}[slot^user], a.Target.Standing
		if m.HP == 0 {
			wanted = a.Target.Fallen
		}
		if who&wanted != 0 && members[user].HP > 0 {
			targets = append(targets, slot)
		}
	}
	return targets
}
