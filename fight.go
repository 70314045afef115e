package steelyard

import (
	"math/rand/v2"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/play"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Fight is two sides being played against each other. It is for one goroutine at a time.
//
// Its creatures go by their index, the left side's first, in the order they were given. Any who may be summoned come after both sides.
// The events that a method returns are reused by the next call: copy them to keep them.
// If a formula fails, as by dividing by zero, that call and every later one return the error.
type Fight struct {
	ruleset   *Ruleset
	creatures []*Creature // as they came in
	left      int
	engine    *combat.Fight
	events    []Event
	adviser   play.Adviser
}

// Nobody stands where there is no creature's index. As a target, it leaves the aim to the action.
const Nobody = -1

// An Outcome is how a fight stands for the left side.
type Outcome string

// The outcomes.
const (
	Ongoing Outcome = "ongoing"
	Win     Outcome = "win"
	Loss    Outcome = "loss"
	Draw    Outcome = "draw"   // both sides are out, or max_rounds has passed
	Failed  Outcome = "failed" // a formula failed
)

var outcomes = [...]Outcome{
	combat.Ongoing: Ongoing, combat.Win: Win, combat.Loss: Loss, combat.BothOut: Draw, combat.OutOfRounds: Draw, combat.Failed: Failed,
}

// NewFight sets two sides against each other. Nothing is rolled until the first [Fight.Step] or [Fight.Resolve].
// A creature from another ruleset, or another setup of this one, keeps its rolled stats and its wounds and otherwise follows r.
//
// This is where formulas are compiled, so keep a fight for as long as the same creatures are in it.
func (r *Ruleset) NewFight(left, right []*Creature) (*Fight, error) {
	creatures, err := r.adopt(left, right)
	if err != nil {
		return nil, err
	}
	for i, c := range creatures {
		entering := *c
		entering.state.Brought, creatures[i] = c.state.Borne(), &entering
	}
	return r.gather(creatures, len(left), combat.Position{})
}

// adopt checks two sides, and returns their creatures under r.
func (r *Ruleset) adopt(left, right []*Creature) ([]*Creature, error) {
	if err := checkSides(len(left), len(right)); err != nil {
		return nil, err
	}
	creatures := slices.Concat(left, right)
	for i, c := range creatures {
		if c == nil || c.ruleset == nil {
			return nil, errorf("creature %d of the fight has not been spawned", i)
		}
		if c.ruleset.rules != r.rules {
			var err error
			if creatures[i], err = r.restoreCreature(c.saved()); err != nil {
				return nil, err
			}
		}
	}
	return creatures, nil
}

func checkSides(left, right int) error {
	if left == 0 || right == 0 || left+right > rules.MaxCreatures {
		return errorf("a fight needs a creature on each side, and has at most %d in all", rules.MaxCreatures)
	}
	return nil
}

// lineUp returns what prepares a fight of the first left creatures against the others.
func lineUp(creatures []*Creature, left int) (*rules.Encounter, compile.Options) {
	var options compile.Options
	definitions := make([]*rules.Creature, len(creatures))
	for i, c := range creatures {
		definitions[i], options.States = c.sheet.Creature, append(options.States, c.state)
	}
	return &rules.Encounter{
		Left:   []rules.Lineup{{P: 1, Creatures: definitions[:left]}},
		Stages: []rules.Stage{{Lineups: []rules.Lineup{{P: 1, Creatures: definitions[left:]}}}},
	}, options
}

func (r *Ruleset) gather(creatures []*Creature, left int, at combat.Position) (*Fight, error) {
	encounter, options := lineUp(creatures, left)
	options.Playable = true
	plan, err := compile.Prepare(r.rules, encounter, options)
	if err != nil {
		return nil, exported(err)
	}
	f := &Fight{ruleset: r, creatures: creatures, left: left, engine: combat.NewFight(plan, combat.Mode{Record: true, Direct: r.direct})}
	f.events = make([]Event, 0, 8)
	if err := f.engine.Gather(at); err != nil {
		return nil, exported(err)
	}
	return f, nil
}

// KeepRolls says whether later events list the dice behind them. That is slower, and changes no outcome.
func (f *Fight) KeepRolls(keep bool) { f.engine.Trace(keep) }

// Ruleset returns the rules that the fight is played under.
func (f *Fight) Ruleset() *Ruleset { return f.ruleset }

// Outcome returns how the fight stands.
func (f *Fight) Outcome() Outcome { return outcomes[f.engine.Outcome] }

// Fled reports whether the fight is over because somebody left it standing.
func (f *Fight) Fled() bool { return f.engine.Fled() }

// Round returns the round under way, or the one in which the fight ended. It is 0 before the first [Fight.Step].
func (f *Fight) Round() int { return f.engine.Round() }

// Sides returns how many creatures each side was given, the fallen included.
func (f *Fight) Sides() (left, right int) { return f.left, len(f.creatures) - f.left }

// Current returns the creature that has an action to take. It is [Nobody] before the
// first [Fight.Step], once the fight is over, and if [Fight.Resolve] has felled that creature.
func (f *Fight) Current() int {
	if f.engine.Outcome != combat.Ongoing || !f.engine.Choosing() {
		return Nobody
	}
	return f.engine.Current()
}

// Creature returns a creature as it stands now, ready for another fight. Once this one is over, it has only
// its lasting statuses and no cooldowns. Like a slice, Creature panics if the index is out of range.
func (f *Fight) Creature(index int) *Creature {
	c := f.entrant(index)
	if c.state = f.engine.State(index); f.engine.Outcome != combat.Ongoing {
		c.state = c.state.Afterwards()
	}
	return &c
}

// entrant returns a creature as it came in, or was summoned.
func (f *Fight) entrant(index int) Creature {
	if index < len(f.creatures) {
		return *f.creatures[index]
	}
	a := f.actor(index)
	c := Creature{ruleset: f.ruleset, rolled: a.RolledIn(f.engine.Slot), sheet: a.Sheet}
	if sheet, _, err := compile.Settle(f.ruleset.rules, a.Creature, c.rolled, &formula.Env{}); err == nil { // it compiled, so it settles
		c.sheet = sheet
	}
	c.nameOrigin()
	return c
}

func (f *Fight) actor(index int) *compile.Actor { return f.engine.Matchup().Actors[index] }

func (f *Fight) name(index int) string {
	if index < len(f.creatures) {
		return f.creatures[index].String()
	}
	return f.actor(index).Member.Label
}

// Len returns how many creatures the fight has: both sides as they were given, and then any who may be summoned.
func (f *Fight) Len() int { return len(f.engine.Matchup().Actors) }

// A Presence is whether a creature is in a fight.
type Presence string

// The presences.
const (
	Standing Presence = "standing"
	Fallen   Presence = "fallen"
	Gone     Presence = "gone"   // it has left for good
	Absent   Presence = "absent" // it is in reserve, or has not been summoned
)

// A Place is where a creature is in a fight.
type Place struct {
	Left     bool     `json:"left"` // it is of the left side
	Presence Presence `json:"presence"`
	Form     string   `json:"form,omitempty"` // the creature that it has become, if any, for the rest of this fight
}

// Place returns where a creature is. Like a slice, it panics if the index is out of range.
func (f *Fight) Place(index int) Place {
	a := f.actor(index)
	p := Place{Left: a.Side == compile.Left, Presence: Fallen}
	switch {
	case f.engine.Standing(index):
		p.Presence = Standing
	case f.engine.Gone(index):
		p.Presence = Gone
	case !f.engine.Appeared(index):
		p.Presence = Absent
	}
	if form := f.engine.Form(index); form != a.Sheet {
		p.Form = form.Label()
	}
	return p
}

// HP is Creature(index).HP() without making a Creature.
func (f *Fight) HP(index int) float64 { return f.engine.HP(index) }

// Rewards rolls what the ruleset's rewards, such as experience and gold, pay for those of the right side that are beaten.
// In their formulas, self is creature 0.
func (f *Fight) Rewards(random rand.Source) (map[string]float64, error) {
	f.engine.Reseed(draw(random))
	amounts, err := f.engine.RollRewards()
	rewards := make(map[string]float64, len(amounts))
	for i, amount := range amounts {
		rewards[f.ruleset.rules.Rewards[i].Name] = amount
	}
	return rewards, exported(err)
}
