package compile

import (
	"slices"

	"github.com/steelyard/steelyard/internal/rules"
)

// prospects are what may come to pass in an encounter, so that nothing else costs anything. Arrays are by side.
type prospects struct {
	statuses [2][]*rules.Status  // that its creatures may bear, in the order the ruleset defines them
	imposed  [2][]*rules.Arrival // forms that any of them may be given
	lent     [2][]rules.Deed     // what a status or a command may have any of them do

	comings, revivals, redirects bool
	moments                      rules.Moment

	outlook  *rules.Outlook
	surveyed map[surveyKey]bool
	deeds    map[*rules.Creature][]rules.Deed
}

type surveyKey struct {
	what any
	side int
}

// visit reports whether something is new to a side, and notes it.
func (p *prospects) visit(what any, side int) bool {
	seen := p.surveyed[surveyKey{what, side}]
	p.surveyed[surveyKey{what, side}] = true
	return !seen
}

func (p *prospects) deedsOf(creature *rules.Creature) []rules.Deed {
	if _, known := p.deeds[creature]; !known {
		p.deeds[creature] = p.possible(creature.Deeds())
	}
	return p.deeds[creature]
}

func (p *prospects) possible(deeds []rules.Deed) []rules.Deed {
	return slices.DeleteFunc(deeds, func(deed rules.Deed) bool { return !p.outlook.Uses(deed.Action) })
}

func (c *compiler) survey(e *rules.Encounter) {
	c.surveyed, c.deeds = map[surveyKey]bool{}, map[*rules.Creature][]rules.Deed{}
	var brought []*rules.Status
	for _, state := range c.options.States {
		brought = append(brought, state.Borne()...)
	}
	c.outlook = c.plan.Rules.Outlook(e, brought, c.options.Playable)
	for i, state := range c.options.States {
		for _, status := range state.Borne() {
			c.surveyStatus(status, min(Right, i/len(e.Left[0].Creatures)))
		}
	}
	c.surveySides(e)
	if c.redirects { // any hit may now land on anyone
		clear(c.surveyed)
		c.lent = [2][]rules.Deed{}
		c.surveySides(e)
	}
	for _, statuses := range c.statuses {
		slices.SortFunc(statuses, func(a, b *rules.Status) int { return a.Index - b.Index })
	}
}

func (c *compiler) surveySides(e *rules.Encounter) {
	surveyLineups := func(lineups []rules.Lineup, side int) {
		for _, lineup := range lineups {
			for _, creature := range lineup.Creatures {
				c.surveyCreature(creature, side)
			}
		}
	}
	surveyLineups(e.Left, Left)
	for _, stage := range e.Stages {
		surveyLineups(stage.Lineups, Right)
		for _, rest := range stage.Rests {
			c.surveyEffects(&rest.Effects, Left)
		}
	}
}

func (c *compiler) surveyCreature(creature *rules.Creature, side int) {
	if !c.visit(creature, side) {
		return
	}
	c.comings, c.revivals = c.comings || creature.Reserve, c.revivals || len(creature.WhileFallen) > 0
	c.surveyTriggers(creature.Reactions, creature.Hooks, creature.Script())
	c.surveyDeeds(c.deedsOf(creature), side, false)
}

func (c *compiler) surveyStatus(status *rules.Status, side int) {
	if !c.outlook.Bears(status) || !c.visit(status, side) || c.err != nil {
		return
	}
	if !slices.Contains(c.statuses[side], status) {
		c.statuses[side] = append(c.statuses[side], status)
	}
	if len(c.statuses[side]) > MaxStatuses {
		c.fail(status.Span.Errorf("with this one, a side can bear more than the limit of %d different statuses", MaxStatuses))
	}
	c.surveyTriggers(status.Reactions, status.Hooks)
	c.surveyDeeds(c.possible(status.Deeds(c.plan.Rules.Ladders.All())), side, true)
}

func (c *compiler) surveyTriggers(lists ...[]rules.Entry) {
	for _, list := range lists {
		for _, entry := range list {
			if slices.ContainsFunc(entry.Options, func(o rules.Option) bool { return c.outlook.Uses(o.Action) }) {
				c.moments |= entry.On
			}
		}
	}
}

// sidesOf returns the sides that who is on, for a creature of the given side.
func sidesOf(who rules.Who, side int) []int {
	switch {
	case who&rules.Enemy == 0:
		return []int{side}
	case who == rules.Enemy:
		return []int{1 - side}
	}
	return []int{side, 1 - side}
}

func (c *compiler) surveyDeeds(deeds []rules.Deed, side int, lent bool) {
	for _, deed := range deeds {
		action := deed.Action
		c.redirects = c.redirects || action != nil && action.Redirect != nil
		if c.redirects && action != nil && !action.InPlace && deed.Effects == &action.Effects {
			deed.On = rules.Anyone
		}
		for _, on := range sidesOf(deed.On, side) {
			c.surveyEffects(deed.Effects, on)
			if deed.Become != nil && deed.On != rules.Self && !slices.Contains(c.imposed[on], deed.Become) {
				c.imposed[on] = append(c.imposed[on], deed.Become)
			}
		}
		for _, by := range sidesOf(deed.By, side) {
			c.surveyArrival(deed.Summon, by)
			if (lent || deed.By != rules.Self) && (deed.Summon != nil || deed.Become != nil) {
				c.lent[by] = append(c.lent[by], deed)
			}
		}
	}
}

func (c *compiler) surveyEffects(e *rules.Effects, side int) {
	c.comings = c.comings || e.Leave != nil || e.Enter != nil || e.Summon != nil
	c.revivals = c.revivals || e.Revive != nil
	c.surveyArrival(e.Become, side)
	for _, application := range e.Apply {
		c.surveyStatus(application.Status, side)
	}
}

func (c *compiler) surveyArrival(arrival *rules.Arrival, side int) {
	if arrival == nil || !c.visit(arrival, side) {
		return
	}
	creature, err := c.plan.Rules.Arriving(arrival, 1) // what it can do does not hang on its level
	if err != nil {
		c.fail(err)
		return
	}
	c.surveyCreature(creature, side)
}
