package app

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strings"

	"github.com/steelyard/steelyard"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A ResolveRequest plays one action for a game in another language. Nothing is kept between
// requests: it names the creatures or brings a saved fight, and its result has the fight saved again.
type ResolveRequest struct {
	Setup
	Left  []Entrant      `json:"left,omitempty" doc:"The left side of a new fight."`
	Right []Entrant      `json:"right,omitempty" doc:"The right side of a new fight."`
	Save  map[string]any `json:"save,omitempty" doc:"In place of left and right, the save of an earlier result."`

	Action string `json:"action,omitempty" doc:"The action to use. Without it or wait, the current creature, if any, follows its priority list."`
	Actor  *int   `json:"actor,omitempty" doc:"Who uses the action at once, with no time passing: an index, the left side first. Without it, the current creature uses it as its turn."`
	Target *int   `json:"target,omitempty" doc:"The index of the action's target. Without it, the action aims by itself."`
	Wait   bool   `json:"wait,omitempty" doc:"The current creature does nothing."`

	Seed   *uint64 `json:"seed,omitempty" doc:"Without it, each request has a new one. Give each request its own, or all will roll alike."`
	Rolls  bool    `json:"rolls,omitempty" doc:"List the dice behind each event."`
	Advise int     `json:"advise,omitempty" minimum:"0" maximum:"1000000" doc:"Also find the best choice for the creature that is next to act, trying out at most this many actions."`
}

// An Entrant brings creatures into a new fight in one of three ways.
type Entrant struct {
	Spawn  string         `json:"spawn,omitempty" doc:"A creature or group to roll, such as ogre@10+elite, or a record of the bestiary."`
	Record *EntrantRecord `json:"record,omitempty" doc:"A record to roll, whose fields the ruleset's bestiary section explains."`
	Save   map[string]any `json:"save,omitempty" doc:"The save of a creature in an earlier result, which keeps its stats and wounds."`
	Learn  []string       `json:"learn,omitempty" doc:"More actions to choose from, besides those of its priority list."`
}

// A ResolveResult is what happened, and how the fight stands.
type ResolveResult struct {
	Events    []ResolveEvent     `json:"events"`
	Outcome   string             `json:"outcome" enum:"ongoing,win,loss,draw" doc:"For the left side."`
	Fled      bool               `json:"fled,omitempty" doc:"The fight is over because somebody left it standing."`
	Round     int                `json:"round" doc:"0 until a request takes a turn."`
	Current   int                `json:"current" doc:"The index of the creature that has an action to take, or -1."`
	Choices   []ResolveChoice    `json:"choices" doc:"What that creature can use."`
	Advice    *ResolveAdvice     `json:"advice,omitempty" doc:"With advise, the best of those that was found. An empty action is to wait, and a target of -1 leaves the aim to the action."`
	Creatures []Combatant        `json:"creatures" doc:"Both sides as they were given, and then any who may be summoned."`
	Rewards   map[string]float64 `json:"rewards,omitempty" doc:"After a win, what the ruleset's rewards pay."`
	Seed      uint64             `json:"seed"`
	Save      map[string]any     `json:"save" doc:"The fight, for the next request."`
}

// A ResolveEvent has the fields of a replay's [Event], but its actor and target are indices, -1 being nobody.
type ResolveEvent struct {
	steelyard.Event
	Rolls []Roll `json:"rolls"`
}

// These are the public package's types, under names that no other job has.
type (
	EntrantRecord   steelyard.Record
	ResolveChoice   steelyard.Choice
	ResolveAdvice   steelyard.Advice
	CombatantStatus steelyard.Status
)

// A Combatant is one creature of a fight as it stands.
type Combatant struct {
	Name      string             `json:"name"`
	Side      string             `json:"side" enum:"left,right"`
	Presence  string             `json:"presence" enum:"standing,fallen,gone,absent" doc:"absent is in reserve, or not yet summoned."`
	Form      string             `json:"form,omitempty" doc:"The creature that it has become."`
	Level     float64            `json:"level"`
	HP        float64            `json:"hp"`
	MaxHP     float64            `json:"max_hp"`
	Resources map[string]float64 `json:"resources"`
	Statuses  []CombatantStatus  `json:"statuses"`
	Save      map[string]any     `json:"save" doc:"The creature, to bring into another fight."`
}

// Resolve plays one action.
func (s *Session) Resolve(request ResolveRequest) (*ResolveResult, error) {
	r, err := s.Ruleset(request.Setup)
	if err != nil {
		return nil, err
	}
	seed := rand.Uint64() >> 11 // few enough bits for any language's JSON to keep
	if request.Seed != nil {
		seed = *request.Seed
	}
	m := muster{Session: s, rules: r, random: rand.NewPCG(seed, 0)}
	if m.game, err = steelyard.LoadFS(rules.Preloaded{Ruleset: r}, ""); err != nil {
		return nil, err
	}
	fight, err := m.fight(request)
	if err != nil {
		return nil, err
	}
	fight.KeepRolls(request.Rolls)
	events, err := request.play(fight, m.random)
	if err != nil {
		return nil, err
	}
	result, err := resolved(fight, events, seed)
	if err == nil && fight.Outcome() == steelyard.Win {
		result.Rewards, err = fight.Rewards(m.random)
	}
	if err == nil && request.Advise > 0 && fight.Current() != steelyard.Nobody {
		var advice steelyard.Advice
		advice, err = fight.Best(context.Background(), steelyard.BestOptions{Steps: request.Advise, Seed: seed}) // its budget bounds it
		result.Advice = new(ResolveAdvice(advice))
	}
	return result, err
}

func (q ResolveRequest) play(fight *steelyard.Fight, random rand.Source) ([]steelyard.Event, error) {
	target := steelyard.Nobody
	if q.Target != nil {
		target = *q.Target
	}
	switch {
	case q.Action == "" && (q.Actor != nil || q.Target != nil):
		return nil, errors.New("an actor or a target needs an action")
	case q.Action != "" && q.Wait:
		return nil, errors.New("give either an action or wait")
	case q.Actor != nil:
		return fight.Resolve(*q.Actor, q.Action, target, random)
	case q.Action != "":
		return fight.Act(q.Action, target, random)
	case q.Wait:
		return fight.Wait(random)
	}
	return fight.Step(random)
}

// A muster brings on the creatures of one request.
type muster struct {
	*Session
	rules  *rules.Ruleset
	game   *steelyard.Ruleset
	random rand.Source
}

func (m muster) fight(q ResolveRequest) (*steelyard.Fight, error) {
	if (q.Save == nil) == (len(q.Left)+len(q.Right) == 0) {
		return nil, errors.New("give either left and right, for a new fight, or the save of one under way")
	}
	if q.Save != nil {
		return restore(m.game.RestoreFight, q.Save)
	}
	var sides [2][]*steelyard.Creature
	for i, entrants := range [][]Entrant{q.Left, q.Right} {
		// One creature too many is enough for NewFight to refuse.
		for j := 0; j < len(entrants) && len(sides[i]) <= rules.MaxCreatures; j++ {
			creatures, err := m.enter(entrants[j])
			for k := 0; err == nil && len(entrants[j].Learn) > 0 && k < len(creatures); k++ {
				creatures[k], err = creatures[k].Learn(entrants[j].Learn...)
			}
			if err != nil {
				return nil, err
			}
			sides[i] = append(sides[i], creatures...)
		}
	}
	return m.game.NewFight(sides[0], sides[1])
}

func (m muster) enter(e Entrant) ([]*steelyard.Creature, error) {
	one := func(c *steelyard.Creature, err error) ([]*steelyard.Creature, error) {
		return []*steelyard.Creature{c}, err
	}
	switch {
	case e.Spawn == "" && e.Record == nil && e.Save != nil:
		return one(restore(m.game.RestoreCreature, e.Save))
	case e.Spawn == "" && e.Record != nil && e.Save == nil:
		return one(m.game.SpawnRecord(steelyard.Record(*e.Record), m.random))
	case e.Spawn == "" || e.Record != nil || e.Save != nil:
		return nil, errors.New("each creature needs exactly one of spawn, record and save")
	}
	spec, err := rules.ParseSpec(diag.NewSource("creature", e.Spawn).All())
	if err != nil {
		return nil, err
	}
	if _, isGroup := m.rules.Groups.Get(spec.Name); isGroup {
		return m.game.SpawnGroup(`"`+e.Spawn+`"`, m.random)
	}
	c, err := m.rules.Creature(spec, m.Casting(nil))
	if err != nil {
		return nil, err
	}
	if c.Record == nil {
		return one(m.game.Spawn(e.Spawn, m.random))
	}
	// The fields are copied, so that the creature's save does not depend on the bestiary.
	record := steelyard.Record{Name: c.Name, Fields: map[string]string{}, Variant: strings.TrimSpace(e.Spawn[spec.Span.End:])}
	for _, field := range c.Record.Fields() {
		record.Fields[field], _, _ = c.Record.Field(field)
	}
	return one(m.game.SpawnRecord(record, m.random))
}

func restore[T any](open func([]byte) (*T, error), save map[string]any) (*T, error) {
	text, err := json.Marshal(save)
	if err != nil {
		return nil, err
	}
	return open(text)
}

// asObject lets a save travel as a JSON object, rather than as a string of one.
func asObject(save []byte, err error) (object map[string]any, _ error) {
	if err == nil {
		err = json.Unmarshal(save, &object)
	}
	return object, err
}

func resolved(fight *steelyard.Fight, events []steelyard.Event, seed uint64) (*ResolveResult, error) {
	result := &ResolveResult{
		Events: []ResolveEvent{}, Choices: []ResolveChoice{},
		Outcome: string(fight.Outcome()), Fled: fight.Fled(), Round: fight.Round(), Current: fight.Current(), Seed: seed,
	}
	for _, e := range events {
		rolls := make([]Roll, len(e.Rolls))
		for i, r := range e.Rolls {
			rolls[i] = Roll{formula.Roll{Name: r.Name, Formula: r.Formula, Chance: r.Chance, Dice: r.Dice, Value: r.Value, Truth: r.Truth}, r.Symbol}
		}
		result.Events = append(result.Events, ResolveEvent{e, rolls})
	}
	if result.Current != steelyard.Nobody {
		for _, choice := range fight.Choices(result.Current) {
			result.Choices = append(result.Choices, ResolveChoice(choice))
		}
	}
	var err error
	for i := range fight.Len() {
		c, place := fight.Creature(i), fight.Place(i)
		combatant := Combatant{
			Name: c.Name(), Side: sideNames[compile.Right], Presence: string(place.Presence), Form: place.Form,
			Level: c.Level(), HP: c.HP(), MaxHP: c.MaxHP(), Resources: c.Resources(), Statuses: []CombatantStatus{},
		}
		if place.Left {
			combatant.Side = sideNames[compile.Left]
		}
		for _, status := range c.Statuses() {
			combatant.Statuses = append(combatant.Statuses, CombatantStatus(status))
		}
		if combatant.Save, err = asObject(c.Save()); err != nil {
			return nil, err
		}
		result.Creatures = append(result.Creatures, combatant)
	}
	result.Save, err = asObject(fight.Save())
	return result, err
}
