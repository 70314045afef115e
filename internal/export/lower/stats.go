package lower

import (
	"maps"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/rules"
)

// A stat is one name, such as hp or resist[fire], across all the creatures that have it.
type stat struct {
	name    string
	sources []source
	base    *stat             // of a key
	keys    map[float64]*stat // by word

	universal bool // every creature has it
	rolled    bool // some creature has it under rolls
	final     bool // some creature has it under final
	changes   bool // it is hp or a resource

	field *ir.Symbol // nil if it is always a roll
	given *ir.Symbol // its override, if something must work it out again
	start *ir.Symbol // its value at spawn, if it changes and something reads that
}

// A source is a stat as one kind of creature has it, or as a trait brings it.
type source struct {
	*rules.Stat
	template    *rules.Template // nil for a trait's
	least       float64         // of a resource
	kind, trait *ir.Expr
	inherited   bool // it is a key that the creature does not list
}

func lacking(name string) string { return "a creature has no stat " + name }

func statOf(t *rules.Template, name string) *rules.Stat {
	if i := slices.IndexFunc(t.Stats, func(s rules.Stat) bool { return s.Name == name }); i >= 0 {
		return &t.Stats[i]
	}
	return nil
}

func minOf(resources []rules.Resource, name string) float64 {
	if i := slices.IndexFunc(resources, func(r rules.Resource) bool { return r.Name == name }); i >= 0 {
		return resources[i].Min
	}
	return 0
}

func (l *lowering) declareStat(name string) *stat {
	if s := l.stats[name]; s != nil {
		return s
	}
	s := &stat{name: name, keys: map[float64]*stat{}}
	if base, key, isKey := strings.Cut(strings.TrimSuffix(name, "]"), "["); isKey {
		word, _ := l.r.Globals.Symbols.Value(key)
		s.base = l.declareStat(base)
		s.base.keys[word] = s
	}
	l.stats[name], l.statOrder = s, append(l.statOrder, s)
	return s
}

func (l *lowering) declareResources(resources []rules.Resource) {
	for _, resource := range resources {
		if s := l.declareStat(resource.Name); !s.changes {
			s.changes, l.Resources = true, append(l.Resources, s.name)
		}
	}
}

// declareStats gathers every stat, and gives Creature its fields.
func (l *lowering) declareStats() {
	l.declareStat(rules.Level)
	l.declareStat(rules.HP).changes = true
	l.declareStat(rules.MaxHP)
	for i, t := range l.r.Creatures.All() {
		for j := range t.Stats {
			s := l.declareStat(t.Stats[j].Name)
			s.sources = append(s.sources, source{Stat: &t.Stats[j], template: t, kind: l.kinds[i], least: minOf(t.Resources, s.name)})
		}
		l.declareResources(t.Resources)
	}
	for i, trait := range l.r.Traits.All() {
		l.declareBrought(trait, l.traits[i])
		for _, change := range trait.Changes {
			l.declareStat(change.Name)
		}
	}
	for _, status := range l.r.Statuses.All() {
		for _, change := range status.Changes {
			l.declareStat(change.Name)
		}
	}
	for _, s := range l.statOrder {
		l.completeStat(s)
	}
}

// declareBrought finds the stats that a trait's resources come with, by putting it on a creature that it fits.
func (l *lowering) declareBrought(trait *rules.Trait, number *ir.Expr) {
	if len(trait.Resources) == 0 {
		return
	}
	l.declareResources(trait.Resources)
	for _, t := range l.r.Creatures.All() {
		c, err := l.r.Creature(rules.Spec{Name: t.Key, Traits: []rules.Named{{Name: trait.Key}}}, rules.Casting{})
		if err != nil {
			continue
		}
		for _, resource := range trait.Resources {
			for _, name := range []string{rules.MaxOf(resource.Name), resource.Name} {
				s := c.Stat(name)
				if s != nil && statOf(t, name) == nil && !slices.ContainsFunc(l.declareStat(name).sources, func(s source) bool { return s.trait == number }) {
					l.stats[name].sources = append(l.stats[name].sources, source{Stat: s, trait: number, least: minOf(trait.Resources, name)})
				}
			}
		}
	}
}

func (l *lowering) completeStat(s *stat) {
	if s.base != nil {
		for _, inherited := range s.base.sources {
			if inherited.inherited = true; inherited.template != nil && statOf(inherited.template, s.name) == nil {
				s.sources = append(s.sources, inherited)
			}
		}
	}
	kinds, kept := 0, len(s.sources) == 0
	for _, source := range s.sources {
		s.final = s.final || source.Final != nil
		if s.rolled, kept = s.rolled || source.Roll, kept || !source.Roll; source.kind != nil {
			kinds++
		}
	}
	if s.universal = kinds == len(l.kinds); kept {
		s.field = field(l.Stats, l.Module.Struct("Creature"), s.name, own(s.name, ""))
	}
}

// has tests whether a creature has a stat, which may be nil.
func (c coder) has(creature *ir.Expr, s *stat) *ir.Expr {
	if s == nil || s.universal {
		return ir.Truth(s != nil)
	}
	if s.base != nil {
		s = s.base
	}
	return c.once("has "+s.name, statSection, private("has_"+s.name), func(c coder) {
		c.user, c.f.Result = c.creatureParam("creature"), ir.Bool
		c.bySource(s.sources, func(c coder, _ source) { c.give(ir.Truth(true)) })
		if !c.block.Ends() {
			c.give(ir.Truth(false))
		}
	}).Call(c.rules, creature)
}

// bySource adds what write adds for the source that the user has, or else otherwise.
func (c coder) bySource(sources []source, write func(c coder, from source), otherwise ...*ir.Stmt) {
	var cases []ir.Case
	for _, from := range sources {
		c.template = from.template
		body := c.apart(func(c coder) { write(c, from) })
		if from.kind != nil {
			cases = append(cases, ir.Case{Values: []*ir.Expr{from.kind}, Body: body})
		} else {
			otherwise = ir.Block{{Verb: ir.If, Value: c.call("Wears", c.user, from.trait), Body: body, Else: otherwise}}
		}
	}
	c.byKind(cases, otherwise...)
}

// byKind switches on the user's kind. If the cases cover every kind, the commonest is the default.
func (c coder) byKind(cases []ir.Case, otherwise ...*ir.Stmt) {
	if len(cases) == len(c.kinds) && cases != nil {
		keys, counts, commonest := make([]string, len(cases)), map[string]int{}, 0
		for i := range cases {
			keys[i] = cases[i].Body.Key()
			if counts[keys[i]]++; counts[keys[i]] >= counts[keys[commonest]] {
				commonest = i
			}
		}
		all := cases
		cases, otherwise = nil, all[commonest].Body
		for i := range all {
			if keys[i] != keys[commonest] {
				cases = append(cases, all[i])
			}
		}
	}
	c.block.Switch(c.user.Dot("Kind"), cases, otherwise...)
}

// read returns a creature's stat in the coder's view.
func (c coder) read(creature *ir.Expr, s *stat) *ir.Expr {
	if s.final || c.view == current && c.statusesChange(s) {
		return c.finished(s).Call(c.rules, creature)
	}
	return c.readUnchanged(creature, s)
}

func (c coder) readUnchanged(creature *ir.Expr, s *stat) *ir.Expr {
	if s.rolled {
		return c.roller(s).Call(c.rules, creature)
	}
	return c.readKept(creature, s)
}

// readKept reads a stat that is no roll.
func (c coder) readKept(creature *ir.Expr, s *stat) *ir.Expr {
	switch {
	case s.field == nil:
		return c.fail(lacking(s.name))
	case c.view == spawning:
		return c.settler(s).Call(c.rules, creature)
	}
	value := creature.Field(s.field)
	if c.view == spawned && s.changes {
		if s.start == nil {
			s.start = c.Module.Struct("Creature").Add(private("start_"+s.name), number)
		}
		value = creature.Field(s.start)
	}
	if s.universal {
		return value
	}
	if c.view < spawned && c.r.IsGroupResource(s.name) {
		return ir.Choose(c.call("isNan", value), ir.Float(0), value)
	}
	return c.call("need", value, ir.String(lacking(s.name)))
}

var viewNames = [...]string{current: "", plain: "plain_", spawned: "spawned_", spawning: "spawning_"}

// roller returns the function that rolls a stat afresh, for the creatures that have it under rolls.
func (c coder) roller(s *stat) *ir.Func {
	name, view := private("roll_"+viewNames[c.view]+s.name), c.view
	return c.once("roll "+viewNames[view]+" "+s.name, statSection, name, func(c coder) {
		c.user, c.view = c.creatureParam("creature"), view
		rolls := slices.DeleteFunc(slices.Clone(s.sources), func(from source) bool { return !from.Roll })
		if s.field != nil {
			others := c.apart(func(c coder) { c.give(c.readKept(c.user, s)) })
			kept := slices.DeleteFunc(slices.Clone(s.sources), func(from source) bool { return from.Roll })
			c.bySource(kept, func(c coder, _ source) { c.add(others...) })
		}
		value := c.local("value", ir.Float(0))
		c.guarded(func(c coder) { c.derive(value, s, rolls) })
		c.give(value)
	})
}

// guarded adds what write adds, with a limit on its depth if that leads back to the function being written.
func (c coder) guarded(write func(c coder)) {
	body := c.apart(write)
	if !c.open[c.f] {
		c.add(body...)
		return
	}
	nesting := c.rules.Dot("nesting")
	c.block.When(c.call("descend"), body...)
	c.add(ir.Set(nesting, ir.Binary(nesting, "-", ir.Whole(1))))
}

// byKey returns the function that reads a stat under a key that is not known beforehand.
func (c coder) byKey(s *stat) *ir.Func {
	view := c.view
	return c.once("key "+viewNames[view]+" "+s.name, statSection, private(viewNames[view]+s.name+"_by_key"), func(c coder) {
		c.user, c.view = c.creatureParam("creature"), view
		key := c.f.Param(ir.Name{Text: "key"}, number)
		for _, word := range slices.Sorted(maps.Keys(s.keys)) {
			c.block.When(ir.Binary(key, "==", c.literal(word)), c.f.Give(c.read(c.user, s.keys[word])))
		}
		c.give(c.read(c.user, s))
	})
}
