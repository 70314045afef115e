package steelyard

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Fight is two sides being played against each other. It is for one goroutine at a time.
//
// Its creatures go by their index, the left side's first, in the order they were given.
// The events that a method returns are reused by the next call: copy them to keep them.
// If a formula fails, as by dividing by zero, that call and every later one return the error.
type Fight struct {
	ruleset   *Ruleset
	creatures []*Creature // as they came in
	left      int
	engine    *combat.Fight
	events    []Event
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

// A Choice is an action that a creature can use now.
type Choice struct {
	Action  string `json:"action"`
	Targets []int  `json:"targets"`
	All     bool   `json:"all"` // it takes all of Targets, rather than one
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
func lineUp(creatures []*Creature, left int) (*rules.Encounter, combat.Options) {
	var options combat.Options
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
	plan, err := combat.Prepare(r.rules, encounter, options)
	if err != nil {
		return nil, exported(err)
	}
	f := &Fight{ruleset: r, creatures: creatures, left: left, engine: plan.NewFight(combat.Mode{Record: true})}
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

// Round returns the round under way, or the one in which the fight ended. It is 0 before the first [Fight.Step].
func (f *Fight) Round() int { return f.engine.Round() }

// Sides returns how many creatures each side has, the fallen included.
func (f *Fight) Sides() (left, right int) { return f.left, len(f.creatures) - f.left }

// Current returns the creature that has an action to take. It is [Nobody] before the
// first [Fight.Step], once the fight is over, and if [Fight.Resolve] has felled that creature.
func (f *Fight) Current() int {
	if f.engine.Outcome != combat.Ongoing || !f.engine.MidTurn() {
		return Nobody
	}
	return f.engine.Current()
}

// Creature returns a creature as it stands now, ready for another fight. Once this one is over, it has only
// its lasting statuses and no cooldowns. Like a slice, Creature panics if the index is out of range.
func (f *Fight) Creature(index int) *Creature {
	c := *f.creatures[index]
	if c.state = f.engine.State(index); f.engine.Outcome != combat.Ongoing {
		c.state = c.state.Afterwards()
	}
	return &c
}

// HP is Creature(index).HP() without making a Creature.
func (f *Fight) HP(index int) float64 { return f.engine.HP(index) }

// Choices returns the actions that a creature can use now, from its own list and those it has learned.
// An action's own when, cost and cooldown count; the conditions and weights of the priority list do not.
// An action whose when or cost is left to chance is listed, and may be [Wasted].
func (f *Fight) Choices(index int) []Choice {
	choices, offers := []Choice{}, f.engine.Offers(index)
	for i := 0; i < len(offers) && f.engine.Outcome == combat.Ongoing && f.engine.Standing(index); i++ {
		choice := Choice{Action: offers[i].Action.Name, All: offers[i].Action.HitsMany()}
		for targets, _ := f.engine.Reach(&offers[i]); targets != 0; targets &= targets - 1 {
			choice.Targets = append(choice.Targets, bits.TrailingZeros64(targets))
		}
		if choice.Targets != nil {
			choices = append(choices, choice)
		}
	}
	return choices
}

// Step has the [Fight.Current] creature, if any, take an action by its priority list. It then goes on
// until somebody has an action to take, so its events include the start of that turn. In a fight that is over it does nothing.
func (f *Fight) Step(random rand.Source) ([]Event, error) {
	f.engine.Reseed(draw(random))
	if f.Current() != Nobody {
		f.engine.Step()
	}
	f.engine.Advance()
	return f.report()
}

// Act is [Fight.Step] with one of the current creature's [Fight.Choices] in place of its priority list.
// An action that is not among them is refused with [ErrUnusable].
func (f *Fight) Act(action string, target int, random rand.Source) ([]Event, error) {
	offer, among, err := f.offer(f.Current(), action, target)
	if err != nil {
		return nil, err
	}
	return f.perform(offer, among, random)
}

// Wait is [Fight.Act] with no action.
func (f *Fight) Wait(random rand.Source) ([]Event, error) {
	if err := f.checkActor(f.Current()); err != nil {
		return nil, err
	}
	return f.perform(nil, 0, random)
}

func (f *Fight) perform(offer *combat.Offer, among uint64, random rand.Source) ([]Event, error) {
	f.engine.Reseed(draw(random))
	f.engine.Perform(offer, among)
	f.engine.Advance()
	return f.report()
}

// Resolve has any creature use one of its [Fight.Choices] at once, whoever's turn it is, and lets others react.
// No time passes: resources, statuses and cooldowns move on only in turns. A creature held by a status is [Skipped].
// Once an action has been used in a fight, resolving it again allocates nothing.
func (f *Fight) Resolve(actor int, action string, target int, random rand.Source) ([]Event, error) {
	offer, among, err := f.offer(actor, action, target)
	if err != nil {
		return nil, err
	}
	f.engine.Reseed(draw(random))
	f.engine.Interject(offer, among)
	return f.report()
}

func (f *Fight) checkActor(actor int) error {
	if uint(actor) < uint(len(f.creatures)) && f.engine.Outcome == combat.Ongoing && f.engine.Standing(actor) {
		return nil
	}
	return f.whyNot(actor)
}

func (f *Fight) whyNot(actor int) error {
	switch {
	case f.engine.Err() != nil:
		return exported(f.engine.Err())
	case f.engine.Outcome != combat.Ongoing:
		return refuse("the fight is over")
	case actor == Nobody:
		return refuse("it is nobody's turn until the fight takes a step")
	case actor < 0 || actor >= len(f.creatures):
		return f.noCreature(actor)
	}
	return refuse("%s is out", f.creatures[actor])
}

func (f *Fight) noCreature(index int) error {
	return refuse("there is no creature %d: this fight has 0 to %d", index, len(f.creatures)-1)
}

// offer returns an actor's action, and the candidates that the choice of target leaves it.
func (f *Fight) offer(actor int, action string, target int) (*combat.Offer, uint64, error) {
	if err := f.checkActor(actor); err != nil {
		return nil, 0, err
	}
	offer := f.findOffer(actor, action)
	if offer == nil {
		return f.offerLoosely(actor, action, target)
	}
	among, reason := f.engine.Reach(offer)
	switch {
	case among == 0:
		return nil, 0, refuse("the %s of %s stops %s", reason, action, f.creatures[actor])
	case target == Nobody:
	case target < 0 || target >= len(f.creatures):
		return nil, 0, f.noCreature(target)
	case among>>target&1 == 0:
		return nil, 0, refuse("%s is not a target for %s now", f.creatures[target], action)
	case !offer.Action.HitsMany():
		among = 1 << target
	}
	return offer, among, nil
}

func (f *Fight) findOffer(actor int, action string) *combat.Offer {
	offers := f.engine.Offers(actor)
	for i := range offers {
		if offers[i].Action.Name == action {
			return &offers[i]
		}
	}
	return nil
}

// offerLoosely is offer for an alias, or a name in another letter case.
func (f *Fight) offerLoosely(actor int, action string, target int) (*combat.Offer, uint64, error) {
	if meant, ok := f.ruleset.rules.Actions.Get(action); ok && meant.Name != action {
		return f.offer(actor, meant.Name, target)
	}
	var known []string
	for _, offer := range f.engine.Offers(actor) {
		known = append(known, offer.Action.Name)
	}
	return nil, 0, refuse("%s has no action %q%s", f.creatures[actor], action, diag.Choices(action, known))
}

func refuse(format string, args ...any) error {
	return exported(fmt.Errorf("%w: %s", ErrUnusable, diag.Printable(fmt.Sprintf(format, args...))))
}

// report hands over what the engine has recorded.
func (f *Fight) report() ([]Event, error) {
	recorded := f.engine.Events
	f.events, f.engine.Events = f.events[:0], recorded[:0]
	for i := range recorded {
		if e := &recorded[i]; e.Kind != combat.Passed || len(e.Rolls) > 0 {
			f.events = append(f.events, Event{})
			f.events[len(f.events)-1].set(e, f.ruleset)
		}
	}
	if err := f.engine.Err(); err != nil {
		return f.events, exported(err)
	}
	return f.events, nil
}
