package steelyard

import (
	"fmt"
	"math/bits"
	"math/rand/v2"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
)

// A Choice is an action that a creature can use now.
type Choice struct {
	Action  string `json:"action"`
	Targets []int  `json:"targets"`
	All     bool   `json:"all"` // it takes all of Targets, rather than one
}

// Choices returns the actions that a creature can use now, from its own list and those it has learned.
// An action's own when, cost and cooldown count; the conditions and weights of the priority list do not.
// An action whose when or cost is left to chance is listed, and may be [Wasted].
func (f *Fight) Choices(index int) []Choice {
	choices := []Choice{}
	if f.engine.Outcome != combat.Ongoing || !f.engine.Standing(index) {
		return choices
	}
	for _, c := range f.engine.Choices(nil, index) {
		choice := Choice{Action: c.Offer.Action.Name, All: c.Offer.Action.HitsMany()}
		for targets := c.Targets; targets != 0; targets &= targets - 1 {
			choice.Targets = append(choice.Targets, bits.TrailingZeros64(targets))
		}
		choices = append(choices, choice)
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
// An action that is not among them is refused with [ErrUnusable]. Under declared order, it is used when the creature's turn comes.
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

func (f *Fight) perform(offer *compile.Offer, among uint64, random rand.Source) ([]Event, error) {
	f.engine.Reseed(draw(random))
	f.engine.Take(combat.Choice{Offer: offer, Targets: among})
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
	f.engine.Interject(combat.Choice{Offer: offer, Targets: among})
	return f.report()
}

func (f *Fight) checkActor(actor int) error {
	if uint(actor) < uint(f.Len()) && f.engine.Outcome == combat.Ongoing && f.engine.Standing(actor) {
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
	case actor < 0 || actor >= f.Len():
		return f.noCreature(actor)
	}
	return refuse("%s is out", f.name(actor))
}

func (f *Fight) noCreature(index int) error {
	return refuse("there is no creature %d: this fight has 0 to %d", index, f.Len()-1)
}

// offer returns an actor's action, and the candidates that the choice of target leaves it.
func (f *Fight) offer(actor int, action string, target int) (*compile.Offer, uint64, error) {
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
		return nil, 0, refuse("the %s of %s stops %s", reason, action, f.name(actor))
	case target == Nobody:
	case target < 0 || target >= f.Len():
		return nil, 0, f.noCreature(target)
	case among>>target&1 == 0:
		return nil, 0, refuse("%s is not a target for %s now", f.name(target), action)
	case !offer.Action.HitsMany():
		among = 1 << target
	}
	return offer, among, nil
}

// findOffer returns an action as the actor has it. Where it has it in several ways, a usable one comes first.
func (f *Fight) findOffer(actor int, action string) (found *compile.Offer) {
	offers := f.actor(actor).Offers
	for i := range offers {
		if offers[i].Action.Name != action {
			continue
		}
		if found != nil {
			if among, _ := f.engine.Reach(found); among != 0 {
				break
			}
		}
		found = &offers[i]
	}
	return found
}

// offerLoosely is offer for an alias, or a name in another letter case.
func (f *Fight) offerLoosely(actor int, action string, target int) (*compile.Offer, uint64, error) {
	if meant, ok := f.ruleset.rules.Actions.Get(action); ok && meant.Name != action {
		return f.offer(actor, meant.Name, target)
	}
	var known []string
	for _, offer := range f.actor(actor).Offers {
		known = append(known, offer.Action.Name)
	}
	return nil, 0, refuse("%s has no action %q%s", f.name(actor), action, diag.Choices(action, known))
}

func refuse(format string, args ...any) error {
	return exported(fmt.Errorf("%w: %s", ErrUnusable, diag.Printable(fmt.Sprintf(format, args...))))
}

// report hands over what the engine has recorded.
func (f *Fight) report() ([]Event, error) {
	recorded := f.engine.Events
	f.events, f.engine.Events = f.events[:0], recorded[:0]
	for i := range recorded {
		if e := &recorded[i]; !e.Idle() {
			f.events = append(f.events, Event{})
			f.events[len(f.events)-1].set(e, f.ruleset)
		}
	}
	if err := f.engine.Err(); err != nil {
		return f.events, exported(err)
	}
	return f.events, nil
}
