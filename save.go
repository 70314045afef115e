package steelyard

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/textfile"
)

// saveFormat is the version of the JSON below. Every later release must open every earlier one.
const saveFormat = 1

type savedFight struct {
	Format      int             `json:"format"`
	Left        []savedCreature `json:"left"`
	Right       []savedCreature `json:"right"`
	Round       int             `json:"round"`
	Order       []int           `json:"order,omitempty"`
	Turn        int             `json:"turn,omitempty"`
	Taken       int             `json:"actions_taken,omitempty"`
	Allowed     int             `json:"actions_allowed,omitempty"`
	RightFirst  bool            `json:"right_wins_ties,omitempty"`
	OutOfRounds bool            `json:"out_of_rounds,omitempty"`
	Fled        bool            `json:"fled,omitempty"`
	Phase       string          `json:"phase,omitempty"`
	More        map[string]any  `json:"more,omitempty"` // declarations, the timeline, forms, and those who come and go
}

type savedCreature struct {
	Format int `json:"format,omitempty"` // only where it stands alone
	origin
	Rolled    map[string]savedValue `json:"rolled,omitempty"`
	HP        *float64              `json:"hp"`
	Resources map[string]float64    `json:"resources,omitempty"`
	Statuses  []savedStatus         `json:"statuses,omitempty"`
	Cooldowns map[string]float64    `json:"cooldowns,omitempty"`
	Brought   []string              `json:"brought,omitempty"` // the statuses that it came into its fight with
}

type savedStatus struct {
	Name    string                `json:"name"`
	Stacks  float64               `json:"stacks"`
	Turns   float64               `json:"turns"`
	Absorb  float64               `json:"absorb,omitempty"`
	Sources map[string]savedValue `json:"sources,omitempty"` // by the text that mentions them: "source.level"
}

// A savedValue is a number or, since their numbers change with the ruleset, the name of a kind's value.
type savedValue any

// Save returns the creature as JSON for [Ruleset.RestoreCreature].
func (c *Creature) Save() ([]byte, error) {
	saved := c.saved()
	saved.Format = saveFormat
	return json.Marshal(saved)
}

// Save returns the fight as JSON for [Ruleset.RestoreFight]. It holds neither the ruleset and its
// setup nor the random source, which are the game's to keep. A fight that has failed cannot be saved.
func (f *Fight) Save() ([]byte, error) {
	if err := f.engine.Err(); err != nil {
		return nil, exported(err)
	}
	creatures := make([]savedCreature, len(f.creatures))
	for i, entered := range f.creatures {
		creatures[i] = f.Creature(i).saved()
		for _, status := range entered.state.Brought {
			creatures[i].Brought = append(creatures[i].Brought, status.Name)
		}
	}
	at := f.engine.Position()
	return json.Marshal(savedFight{
		Format: saveFormat, Left: creatures[:f.left], Right: creatures[f.left:], Round: at.Round, Order: at.Order, Turn: at.Turn,
		Taken: at.Taken, Allowed: at.Allowed, RightFirst: at.FirstSide == compile.Right, OutOfRounds: at.OutOfRounds,
		Fled: at.Fled, Phase: at.Phase, More: at.More,
	})
}

func (c *Creature) saved() savedCreature {
	s := savedCreature{
		origin: c.origin, HP: &c.state.HP, Resources: c.state.Resources,
		Rolled: map[string]savedValue{}, Cooldowns: map[string]float64{},
	}
	for name, value := range c.rolled {
		s.Rolled[name] = c.ruleset.savedValue(value)
	}
	for _, a := range c.state.Statuses {
		sources := map[string]savedValue{}
		for i, mention := range a.Status.Sources {
			sources[mention.String()] = c.ruleset.savedValue(a.Sources[i])
		}
		s.Statuses = append(s.Statuses, savedStatus{a.Status.Name, a.Stacks, a.Turns, a.Shield, sources})
	}
	for action, turns := range c.state.Cooldowns {
		s.Cooldowns[action.Name] = turns
	}
	return s
}

func (r *Ruleset) savedValue(value float64) savedValue {
	if name, ok := r.KindName(value); ok {
		return name
	}
	return value
}

// RestoreCreature opens what [Creature.Save] gave, in this release or any earlier one.
//
// The ruleset may have changed since. Stats that were rolled stay as they fell, and the rest follow the
// new rules. A name in the save that the ruleset no longer has is an error.
func (r *Ruleset) RestoreCreature(save []byte) (*Creature, error) {
	var saved savedCreature
	if err := decodeSave(save, "creature", &saved); err != nil {
		return nil, err
	}
	return r.restoreCreature(saved)
}

// RestoreFight opens what [Fight.Save] gave, on the terms of [Ruleset.RestoreCreature].
// Under the same rules and release, and given the same random numbers, it goes on just as the saved fight would.
func (r *Ruleset) RestoreFight(save []byte) (*Fight, error) {
	var saved savedFight
	if err := decodeSave(save, "fight", &saved); err != nil {
		return nil, err
	}
	if err := checkSides(len(saved.Left), len(saved.Right)); err != nil {
		return nil, err
	}
	var creatures []*Creature
	for _, one := range slices.Concat(saved.Left, saved.Right) {
		c, err := r.restoreCreature(one)
		if err != nil {
			return nil, err
		}
		for _, name := range one.Brought {
			status, err := r.rules.Statuses.Find("status", name, diag.Span{})
			if err != nil {
				return nil, exported(err)
			}
			if !slices.Contains(c.state.Brought, status) {
				c.state.Brought = append(c.state.Brought, status)
			}
		}
		creatures = append(creatures, c)
	}
	at := combat.Position{
		Round: saved.Round, Order: saved.Order, Turn: saved.Turn, Taken: saved.Taken, Allowed: saved.Allowed, OutOfRounds: saved.OutOfRounds,
		Fled: saved.Fled, Phase: saved.Phase, More: saved.More,
	}
	if saved.RightFirst {
		at.FirstSide = compile.Right
	}
	return r.gather(creatures, len(saved.Left), at)
}

func decodeSave(save []byte, what string, into any) error {
	if len(save) > textfile.MaxSize {
		return errorf("this save is larger than the limit of %d MB", textfile.MaxSize>>20)
	}
	var header struct {
		Format int `json:"format"`
	}
	err := json.Unmarshal(save, &header)
	switch {
	case err == nil && header.Format > saveFormat:
		return errorf("this save has format %d, which needs a later Steelyard: this one reads format %d", header.Format, saveFormat)
	case err == nil && header.Format < 1:
		err = fmt.Errorf("it has no format")
	case err == nil:
		decoder := json.NewDecoder(bytes.NewReader(save))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(into)
	}
	if err != nil {
		return errorf("this is not a saved %s: %v", what, err)
	}
	return nil
}

func (r *Ruleset) restoreCreature(saved savedCreature) (*Creature, error) {
	if (saved.Spawn == "") == (saved.Record == nil) || saved.HP == nil || len(saved.Learned) > rules.MaxDefinitions {
		return nil, errorf("a saved creature needs hp, and either spawn or record")
	}
	definition, err := r.define(saved.origin)
	if err != nil {
		return nil, exported(err)
	}
	rolled := map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(saved.Rolled)) {
		if stat := definition.Stat(name); stat == nil || stat.Roll {
			return nil, errorf("%s has no stat %q%s", definition.Name, name, diag.Suggest(name, definition.StatNames()))
		}
		if rolled[name], err = r.restoreValue(name, saved.Rolled[name]); err != nil {
			return nil, exported(err)
		}
	}
	// A stat that has come to be rolled since the save is rolled here, the same way each time.
	c, err := r.settle(saved.origin, definition, rolled, &formula.Env{})
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(saved.Resources)) {
		if _, has := c.state.Resources[name]; !has {
			return nil, c.noResource(name)
		}
		c.state.Resources[name] = saved.Resources[name]
		if least := definition.Resource(name).Min; saved.Resources[name] < least {
			return nil, errorf("%s cannot have less than %s %s", c.Name(), formula.Format(least), name)
		}
	}
	if err := r.restoreState(&c.state, saved); err != nil {
		return nil, exported(diag.Note(err, "in the save of %s", c))
	}
	return c, nil
}

func wholeFrom(least, x float64) bool { return x >= least && x == math.Trunc(x) }

func (r *Ruleset) restoreState(state *compile.State, saved savedCreature) error {
	if state.HP = *saved.HP; !wholeFrom(0, state.HP) {
		return fmt.Errorf("hp must be a whole number, 0 or more")
	}
	state.Cooldowns = map[*rules.Action]float64{}
	for _, name := range slices.Sorted(maps.Keys(saved.Cooldowns)) {
		action, err := r.rules.Actions.Find("action", name, diag.Span{})
		if err != nil {
			return err
		}
		if state.Cooldowns[action] = saved.Cooldowns[name]; !wholeFrom(0, saved.Cooldowns[name]) {
			return fmt.Errorf("the cooldown of %s must be a whole number, 0 or more", name)
		}
	}
	for _, status := range saved.Statuses {
		affliction, err := r.restoreStatus(status)
		if err != nil {
			return err
		}
		if slices.Contains(state.Borne(), affliction.Status) {
			return fmt.Errorf("the status %s is listed twice", status.Name)
		}
		state.Statuses = append(state.Statuses, affliction)
	}
	slices.SortFunc(state.Statuses, func(a, b compile.Affliction) int { return a.Status.Index - b.Status.Index })
	return nil
}

func (r *Ruleset) restoreStatus(saved savedStatus) (a compile.Affliction, err error) {
	a = compile.Affliction{Stacks: saved.Stacks, Turns: saved.Turns, Shield: saved.Absorb}
	if a.Status, err = r.rules.Statuses.Find("status", saved.Name, diag.Span{}); err != nil {
		return a, err
	}
	if !wholeFrom(1, a.Stacks) || a.Stacks > rules.MaxStacks || !wholeFrom(-1, a.Turns) || !wholeFrom(0, a.Shield) {
		return a, fmt.Errorf("the status %s needs whole numbers: stacks from 1 to %d, turns from -1 and absorb from 0", saved.Name, rules.MaxStacks)
	}
	a.Sources = make([]float64, len(a.Status.Sources))
	for i, mention := range a.Status.Sources {
		// What the status did not yet ask of its source when it was applied is 0.
		if value, noted := saved.Sources[mention.String()]; noted && err == nil {
			a.Sources[i], err = r.restoreValue(mention.String(), value)
		}
	}
	return a, err
}

func (r *Ruleset) restoreValue(name string, saved savedValue) (float64, error) {
	switch saved := saved.(type) {
	case float64:
		return saved, nil
	case string:
		if value, ok := r.rules.Globals.Symbols.Value(saved); ok {
			return value, nil
		}
	}
	return 0, fmt.Errorf("the saved %s is %v, which is neither a number nor a value under kinds", name, saved)
}
