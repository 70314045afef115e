package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
)

// A Creature is a template or a record with a level, traits and overrides. Its stats are still
// formulas: package combat folds and rolls them. It is immutable once returned.
type Creature struct {
	Behaviour
	Name     string
	Suffix   string // its traits and overrides as they were typed: "+elite:hp=300"
	Template *Template
	Record   *Record // nil unless it comes from a bestiary
	Stats    []Stat
	Traits   []*Trait
	Unpinned *Creature // what it was before [Creature.Pinned], if anything
	Groups   []Membership
	Reserve  bool // it is not in the fight until an effect brings it in

	places map[string]int // of Stats, by name
	field  func(ref *formula.Expr) *formula.Expr
}

// A Casting is what a [Spec] is read against, besides the ruleset. The zero value has nothing.
type Casting struct {
	// Level is that of a creature written without @, and what the name level means after an @.
	// A record keeps its own.
	Level *formula.Expr
	// Find returns the bestiary's record with an id or name, or nil if there is none.
	Find func(name string, at diag.Span) (*Record, error)
	// LeftOut, if it is set, gathers what each encounter leaves out.
	LeftOut *Omissions
}

// AtLevel returns the casting with a number as its level.
func (c Casting) AtLevel(level float64) Casting {
	c.Level = formula.Number(level, diag.NewSource("level", formula.Format(level)).All())
	return c
}

// Bind returns e with the casting's level, or 1, in place of the name level.
func (c Casting) Bind(e *formula.Expr) *formula.Expr {
	return e.Replace(func(ref *formula.Expr) *formula.Expr {
		if ref.Name() != Level {
			return nil
		}
		return cmp.Or(c.Level, formula.Number(1, ref.Span))
	})
}

// Stat returns the stat, roll or resource of that exact name, or nil.
func (c *Creature) Stat(name string) *Stat {
	if i, ok := c.places[name]; ok {
		return &c.Stats[i]
	}
	return nil
}

// Shows reports whether results list one of the creature's stats or resources.
func (c *Creature) Shows(name string) bool {
	shown := c.Template.Shown
	return shown == nil || name == HP || name == Level || slices.Contains(shown, BaseName(name)) || c.Stat(name).Override != nil
}

// StatNames returns the names of the creature's stats, rolls and resources.
func (c *Creature) StatNames() []string {
	names := make([]string, len(c.Stats))
	for i, stat := range c.Stats {
		names[i] = stat.Name
	}
	return names
}

// Resource returns the resource of that name, or nil.
func (c *Creature) Resource(name string) *Resource {
	for i := range c.Resources {
		if c.Resources[i].Name == name {
			return &c.Resources[i]
		}
	}
	return nil
}

// Field returns the formula that a mention of record.x stands for, or nil if ref is not one.
func (c *Creature) Field(ref *formula.Expr) *formula.Expr {
	if c.field == nil {
		return nil
	}
	return c.field(ref)
}

// Pinned returns the creature with some of its stats, which it must have, settled at the given values.
func (c *Creature) Pinned(values map[string]float64) *Creature {
	pinned := *c
	if len(values) > 0 {
		pinned.Unpinned = c
	}
	pinned.Stats = slices.Clone(c.Stats)
	for name, value := range values {
		stat := pinned.Stat(name)
		stat.Override = formula.Number(value, stat.Span)
	}
	return &pinned
}

// Knowing returns the creature with one more action in its list, which the list itself never picks.
func (c *Creature) Knowing(action *Action) *Creature {
	knowing := *c
	knowing.Actions = append(slices.Clip(c.Actions), Entry{When: formula.Number(0, action.Span), Options: []Option{{Action: action, Span: action.Span}}})
	return &knowing
}

// Creature makes the creature that spec names.
func (r *Ruleset) Creature(spec Spec, casting Casting) (*Creature, error) {
	if t, ok := r.Creatures.Get(spec.Name); ok {
		if err := r.deferred.failure(); err != nil {
			return nil, err
		}
		return r.dress(newCreature(t), spec, cmp.Or(casting.Bind(spec.Level), casting.Level))
	}
	if casting.Find != nil {
		record, err := casting.Find(spec.Name, spec.Span)
		if err != nil {
			return nil, err
		}
		if record != nil {
			spec.Level = casting.Bind(spec.Level)
			return r.RecordCreature(record, spec)
		}
	}
	return nil, r.noCreature(spec, casting)
}

func (r *Ruleset) noCreature(spec Spec, casting Casting) error {
	if _, isGroup := r.Groups.Get(spec.Name); isGroup {
		return spec.Span.Errorf("%s is a group: name one creature here", spec.Name)
	}
	if err := sharedName(spec.Name, spec.Span, append(r.Creatures.namesakes(spec.Name), r.Groups.namesakes(spec.Name)...)); err != nil {
		return err
	}
	err := spec.Span.Errorf("no creature or group %q in ruleset %s%s", spec.Name, r.Name,
		diag.Choices(spec.Name, slices.Concat(r.Creatures.Names(), r.Groups.Names(), r.Runs.Names())))
	switch {
	case casting.Find != nil:
		return diag.Note(err, "the bestiary has no record with that id or name either")
	case isRecordID(spec.Name):
		return diag.Note(err, "a record's id needs --bestiary with the path of its world")
	}
	return err
}

// RecordCreature makes a creature of a record, with the level, traits and overrides of spec, which may be zero.
func (r *Ruleset) RecordCreature(record *Record, spec Spec) (*Creature, error) {
	if r.Bestiary == nil {
		return nil, diag.Span{}.Errorf("ruleset %s has no bestiary section to say what a record's fields mean: add one, or choose a ruleset such as diku with --rules", r.Name)
	}
	c := newCreature(r.templateFor(record))
	c.Record, c.field = record, r.fieldsOf(record)
	if err := c.addGear(r.Bestiary.Gear); err != nil {
		return nil, err
	}
	return r.dress(c, spec, spec.Level)
}

func newCreature(t *Template) *Creature {
	c := &Creature{Behaviour: t.Behaviour, Name: t.Name, Template: t, Stats: slices.Clone(t.Stats)}
	c.index()
	return c
}

func (c *Creature) index() {
	c.places = make(map[string]int, len(c.Stats))
	for i, stat := range c.Stats {
		c.places[stat.Name] = i
	}
}

func (r *Ruleset) dress(c *Creature, spec Spec, level *formula.Expr) (*Creature, error) {
	spec.Traits = slices.Clone(spec.Traits)
	if level != nil {
		c.Stat(Level).Formula = level
	}
	var worn []Wearing
	for _, w := range c.Template.With {
		holds := 1.0
		if w.When != nil {
			var err error
			if holds, err = constant(r.Globals, w.When); err != nil {
				return nil, err
			}
		}
		if holds != 0 && !slices.Contains(r.Unworn, w.Trait) {
			worn = append(worn, w)
		}
	}
	for i, name := range spec.Traits {
		trait, err := r.Traits.Find("trait", name.Name, name.Span)
		if err != nil {
			return nil, err
		}
		worn = append(worn, Wearing{Trait: trait, Span: name.Span})
		if trait.Name != trait.Key {
			spec.Traits[i].Name = trait.Name
		}
	}
	c.Suffix = spec.suffix()
	var errs diag.List
	errs.Add(c.wear(worn))
	for _, override := range spec.Overrides {
		errs.Add(r.override(c, override))
	}
	if err := errs.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// wear adds traits, each once. Their actions come before the creature's own, which often ends in one that is always usable.
func (c *Creature) wear(worn []Wearing) error {
	var errs diag.List
	worn = slices.DeleteFunc(displace(worn), func(w Wearing) bool {
		repeated := slices.Contains(c.Traits, w.Trait)
		if !repeated {
			c.Traits = append(c.Traits, w.Trait)
		}
		return repeated
	})
	for _, w := range slices.Backward(worn) {
		c.Actions, c.Reactions = slices.Concat(w.Trait.Actions, c.Actions), slices.Concat(w.Trait.Reactions, c.Reactions)
	}
	for _, w := range worn {
		c.BonusActions, c.EachTurn = slices.Concat(c.BonusActions, w.Trait.BonusActions), slices.Concat(c.EachTurn, w.Trait.EachTurn)
		c.Hooks, c.WhileFallen = slices.Concat(c.Hooks, w.Trait.Hooks), slices.Concat(c.WhileFallen, w.Trait.WhileFallen)
		c.Keys = slices.Concat(c.Keys, w.Trait.Keys)
		for _, resource := range w.Trait.Resources {
			if c.Resource(resource.Name) != nil {
				errs.Add(w.Span.Errorf("trait %s brings the resource %s, which %s already has: change it with add instead", w.Trait.Name, resource.Name, c.Name))
				continue
			}
			var err error
			c.Stats, err = withResource(c.Stats, resource)
			c.Resources = append(slices.Clip(c.Resources), resource)
			errs.Add(err)
			c.index()
		}
	}
	for _, how := range ChangeOrder {
		for _, w := range worn {
			for _, change := range w.Trait.Changes {
				if change.How == how {
					errs.Add(c.change(change, w.Span))
				}
			}
		}
	}
	return errs.Err()
}

// displace returns the traits that are left when each in turn takes its slots.
func displace(worn []Wearing) (left []Wearing) {
	for _, w := range worn {
		left = append(slices.DeleteFunc(left, func(earlier Wearing) bool {
			return slices.ContainsFunc(earlier.Trait.Slots, func(slot string) bool { return slices.Contains(w.Trait.Slots, slot) })
		}), w)
	}
	return left
}

func (c *Creature) change(change Change, wornAt diag.Span) error {
	if c.keyed(change.Name) == nil {
		err := change.Span.Errorf("trait %s changes %s, and %s has no such stat%s", change.By, change.Name, c.Name, diag.Suggest(change.Name, c.StatNames()))
		return diag.Note(err, "%s is given the trait at %s", c.Name, wornAt.Position())
	}
	for i := range c.Stats {
		if stat := &c.Stats[i]; change.AppliesTo(stat.Name) {
			stat.Changes, stat.Implicit = append(slices.Clip(stat.Changes), change), false
		}
	}
	return nil
}

// keyed returns a stat, first making a key of its own from the stat's default if need be.
func (c *Creature) keyed(name string) *Stat {
	if base := c.Stat(BaseName(name)); base != nil && c.Stat(name) == nil {
		own := *base
		own.Name = name
		c.places[name], c.Stats = len(c.Stats), append(c.Stats, own)
	}
	return c.Stat(name)
}

// Overridden returns a copy of c with one more override, on top of any that the stat has.
func (r *Ruleset) Overridden(c *Creature, o Named) (*Creature, error) {
	changed := *c
	changed.Stats = slices.Clone(c.Stats)
	changed.index()
	if stat := c.Stat(o.Name); stat != nil && stat.Override != nil {
		o.Formula = o.Formula.Replace(func(ref *formula.Expr) *formula.Expr {
			if ref.Name() != BaseName(o.Name) {
				return nil
			}
			return stat.Override
		})
	}
	return &changed, r.override(&changed, o)
}

func (r *Ruleset) override(c *Creature, o Named) error {
	base, key, isKeyed := strings.Cut(strings.TrimSuffix(o.Name, "]"), "[")
	if lower := strings.ToLower(base); c.Stat(base) == nil && c.Stat(lower) != nil {
		base = lower
	}
	name := base
	if isKeyed {
		key, err := r.Kinds.Find("value under kinds", key, o.Span)
		if err != nil {
			return err
		}
		name = KeyedName(base, key)
	}
	if reason, locked := c.Template.Locked[base]; locked {
		return o.Span.Errorf("%s cannot be overridden: %s", base, reason)
	}
	stat := c.keyed(name)
	if stat == nil {
		return o.Span.Errorf("%s has no stat %q%s", c.Name, base, diag.Choices(base, c.StatNames()))
	}
	stat.Override, stat.Implicit = o.Formula, false
	return r.misplacedTrait(c, o)
}

// misplacedTrait explains ogre:hp=300+elite, where the trait has become part of the override's formula.
func (r *Ruleset) misplacedTrait(c *Creature, o Named) (err error) {
	o.Formula.Walk(func(e *formula.Expr) {
		if !e.IsRef() {
			return
		}
		_, isParam := r.Globals.Params[e.Name()]
		_, isWord := r.Globals.Symbols.Value(e.Name())
		_, isTrait := r.Traits.exact[e.Name()]
		if !isParam && !isWord && c.Stat(e.Name()) == nil && isTrait {
			err = e.Span.Errorf("a trait goes before any override, as in %s+%s:%s=…", c.Name, e.Name(), o.Name)
		}
	})
	return err
}
