//go:build js && wasm

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"testing/fstest"

	"github.com/steelyard/steelyard"
)

// An engine holds what JavaScript has handles on.
type engine struct {
	rulesets map[int]*steelyard.Ruleset
	fights   map[int]*steelyard.Fight
	latest   int
}

// A request has the arguments of every method.
type request struct {
	Handle int
	Random *state

	Name   string // of a ruleset, creature, side, ability, action, resource or rest; or a fight's text
	Names  []string
	Files  map[string]string
	Setup  steelyard.Setup
	Record steelyard.Record
	Scale  steelyard.ScaleOptions
	Odds   steelyard.OddsOptions
	Best   steelyard.BestOptions
	Save   string
	Left   []string
	Right  []string
	Actor  *int
	Target *int
	Amount *float64
	Rolls  bool
}

func (q *request) source() rand.Source {
	if q.Random == nil {
		return nil
	}
	return q.Random
}

func (e *engine) call(method string, q *request) (any, error) {
	switch r, f := e.rulesets[q.Handle], e.fights[q.Handle]; {
	case method == "load":
		files := fstest.MapFS{}
		for name, text := range q.Files {
			files[path.Clean(name)] = &fstest.MapFile{Data: []byte(text)}
		}
		return e.keepRuleset(steelyard.LoadFS(files, q.Name))
	case method == "free":
		delete(e.rulesets, q.Handle)
		delete(e.fights, q.Handle)
		return nil, nil
	case r != nil:
		return e.onRuleset(r, method, q)
	case f != nil:
		return onFight(f, method, q)
	}
	return nil, errors.New("this has been freed")
}

func (e *engine) onRuleset(r *steelyard.Ruleset, method string, q *request) (any, error) {
	left, leftErr := restoreAll(r, q.Left)
	right, rightErr := restoreAll(r, q.Right)
	if err := cmp.Or(leftErr, rightErr); err != nil {
		return nil, err
	}
	view := viewer{r}
	switch method {
	case "with":
		return e.keepRuleset(r.With(q.Setup))
	case "spawn":
		return view.one(r.Spawn(q.Name, q.source()))
	case "spawnRecord":
		return view.one(r.SpawnRecord(q.Record, q.source()))
	case "spawnGroup":
		return view.all(r.SpawnGroup(q.Name, q.source()))
	case "scale":
		return r.Scale(q.Name, q.Scale)
	case "rollScale":
		swaps, err := r.Scale(q.Name, q.Scale)
		if err != nil {
			return nil, err
		}
		return swaps.Roll(q.source()), nil
	case "odds":
		return r.Odds(context.Background(), q.Name, q.Odds)
	case "oddsBetween":
		return r.OddsBetween(context.Background(), left, right, q.Odds)
	case "newFight":
		return e.keepFight(r.NewFight(left, right))
	case "restoreFight":
		return e.keepFight(r.RestoreFight([]byte(q.Save)))
	}
	c, err := r.RestoreCreature([]byte(q.Save))
	switch {
	case err != nil:
	case method == "creatureWith" && q.Amount == nil:
		err = errors.New("the amount must be a finite number")
	case method == "creatureWith":
		c, err = c.With(q.Name, *q.Amount)
	case method == "learn":
		c, err = c.Learn(q.Names...)
	case method == "rest":
		c, err = c.Rest(q.Name, q.source())
	}
	return view.one(c, err)
}

func onFight(f *steelyard.Fight, method string, q *request) (any, error) {
	actor, target := steelyard.Nobody, steelyard.Nobody
	if q.Actor != nil {
		actor = *q.Actor
	}
	if q.Target != nil {
		target = *q.Target
	}
	switch method {
	case "standing":
		return map[string]any{"outcome": f.Outcome(), "fled": f.Fled(), "round": f.Round(), "current": f.Current()}, nil
	case "save":
		save, err := f.Save()
		return string(save), err
	case "step":
		return f.Step(q.source())
	case "act":
		return f.Act(q.Name, target, q.source())
	case "wait":
		return f.Wait(q.source())
	case "resolve":
		return f.Resolve(actor, q.Name, target, q.source())
	case "best":
		return f.Best(context.Background(), q.Best)
	case "rewards":
		return f.Rewards(q.source())
	case "keepRolls":
		f.KeepRolls(q.Rolls)
		return nil, nil
	}
	if actor < 0 || actor >= f.Len() {
		return nil, fmt.Errorf("there is no creature %d: this fight has 0 to %d", actor, f.Len()-1)
	}
	switch method {
	case "choices":
		return f.Choices(actor), nil
	case "place":
		return f.Place(actor), nil
	}
	return viewer{f.Ruleset()}.one(f.Creature(actor), nil)
}

func (e *engine) keepRuleset(r *steelyard.Ruleset, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	e.latest++
	e.rulesets[e.latest] = r
	return map[string]any{"handle": e.latest, "name": r.Name(), "params": r.Params(), "creatures": append([]string{}, r.Creatures()...)}, nil
}

func (e *engine) keepFight(f *steelyard.Fight, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	e.latest++
	e.fights[e.latest] = f
	left, right := f.Sides()
	return map[string]int{"handle": e.latest, "length": f.Len(), "left": left, "right": right}, nil
}

func restoreAll(r *steelyard.Ruleset, saves []string) (all []*steelyard.Creature, err error) {
	all = make([]*steelyard.Creature, len(saves))
	for i := 0; i < len(saves) && err == nil; i++ {
		all[i], err = r.RestoreCreature([]byte(saves[i]))
	}
	return all, err
}

// A viewer turns creatures into what JavaScript's Creature is made of.
type viewer struct{ *steelyard.Ruleset }

func (v viewer) one(c *steelyard.Creature, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	stats := map[string]any{}
	for name, value := range c.Stats() {
		stats[name] = value
		if word, ok := v.KindName(value); ok {
			stats[name] = word
		}
	}
	save, err := c.Save()
	return map[string]any{
		"name": c.Name(), "label": c.String(), "level": c.Level(), "hp": c.HP(), "max_hp": c.MaxHP(),
		"stats": stats, "resources": c.Resources(), "statuses": c.Statuses(), "save": string(save),
	}, err
}

func (v viewer) all(creatures []*steelyard.Creature, err error) (any, error) {
	views := make([]any, len(creatures))
	for i := 0; i < len(creatures) && err == nil; i++ {
		views[i], err = v.one(creatures[i], nil)
	}
	return views, err
}
