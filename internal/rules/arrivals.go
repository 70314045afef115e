package rules

import (
	"cmp"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// An Arrival is a creature that an effect brings into a fight: by summon, or by become.
type Arrival struct {
	Spec        Spec
	When, Limit *formula.Expr // either may be nil
}

func (l *loader) arrival(n *yamltree.Node, what string, keys keys, c context) *Arrival {
	if n == nil {
		return nil
	}
	if !n.Is(yamltree.Map) {
		n = n.Wrap("creature")
	}
	l.checkKeys(n, what, keys)
	a := &Arrival{When: l.condition(n.Get("when"), c), Limit: l.formula(n.Get("limit"), context{why: "limit sees only params and tables"})}
	creature := n.Get("creature")
	if creature == nil {
		l.errorf(n.Span, "%s needs creature: with a creature's name", what)
		return nil
	}
	text, at := l.word(creature)
	if text == "" {
		return nil
	}
	source := creature.Source()
	if text != source.Text {
		source = at.Embed(text)
	}
	spec, err := ParseSpec(source.All())
	if l.errs.Add(err); err != nil {
		return nil
	}
	a.Spec = spec
	l.admitSpec(spec)
	l.later = append(l.later, func() {
		_, err := l.Arriving(a, 1)
		l.errs.Add(err)
	})
	return a
}

// Arriving makes the creature that an effect brings, given the level of whoever summons it or becomes it.
func (r *Ruleset) Arriving(a *Arrival, level float64) (*Creature, error) {
	if t, known := r.Creatures.Get(a.Spec.Name); known && a.Spec.Level == nil && t.HasLevel {
		return r.Creature(a.Spec, Casting{})
	}
	return r.Creature(a.Spec, Casting{}.AtLevel(level))
}

// A Membership is a creature's part in a group that has resources or hooks.
type Membership struct {
	Group *Group
	First bool // it runs the group's hooks
}

// Joining returns c as a member of a group.
func (c *Creature) Joining(m Membership) (*Creature, error) {
	member := *c
	member.Groups = append(slices.Clip(c.Groups), m)
	member.Stats = slices.Clone(c.Stats)
	for _, resource := range m.Group.Resources {
		if member.Resource(resource.Name) != nil {
			continue
		}
		var err error
		if member.Stats, err = withResource(member.Stats, resource); err != nil {
			return nil, err
		}
		resource.Shared = cmp.Or(resource.Shared, SharedBySide)
		member.Resources = append(slices.Clip(member.Resources), resource)
	}
	member.index()
	return &member, nil
}

// InReserve returns c as a member that is not in the fight until an effect brings it in.
func (c *Creature) InReserve() *Creature {
	reserve := *c
	reserve.Reserve = true
	return &reserve
}

// Script returns the hooks that the creature runs for its groups.
func (c *Creature) Script() (hooks []Entry) {
	for _, m := range c.Groups {
		if m.First {
			hooks = append(hooks, m.Group.Hooks...)
		}
	}
	return hooks
}

// IsGroupResource reports whether some group gives its members a resource, which others then simply lack.
func (r *Ruleset) IsGroupResource(name string) bool { return r.groupResources[name] }

// recast returns line-ups with each creature changed, given its place.
func recast(lineups []Lineup, change func(place int, c *Creature) (*Creature, error)) ([]Lineup, error) {
	lineups = slices.Clone(lineups)
	for i := range lineups {
		creatures := slices.Clone(lineups[i].Creatures)
		for place, c := range creatures {
			var err error
			if creatures[place], err = change(place, c); err != nil {
				return nil, err
			}
		}
		lineups[i].Creatures = creatures
	}
	return lineups, nil
}

// GroupsAsTraits returns the ruleset with one more trait for each group that has resources, which brings them.
// It is for an export, which knows creatures but no sides.
func (r *Ruleset) GroupsAsTraits() *Ruleset {
	with := *r
	with.Traits = Catalog[*Trait]{}
	for _, trait := range r.Traits.All() {
		with.Traits.add(trait.Key, trait, trait.Name)
		with.Traits.alsoCall(trait.Name)
	}
	for _, g := range r.Groups.All() {
		if len(g.Resources) == 0 {
			continue
		}
		d := Definition{Name: g.Key, Span: g.Span, Doc: "The resources of the group " + g.Name + ". Each wearer has a copy, and the game keeps those equal."}
		for _, taken := with.Traits.Get(d.Name); taken; _, taken = with.Traits.Get(d.Name) {
			d.Name += "_group"
		}
		d.Key = d.Name
		with.Traits.add(d.Key, &Trait{Definition: d, Behaviour: Behaviour{Resources: g.Resources}})
	}
	return &with
}
