package rules

import (
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
)

// An Outlook is the actions and statuses that can come into an encounter. It lacks those behind a condition
// that cannot hold there, such as a skill of a higher level. The nil Outlook has everything.
type Outlook struct {
	actions  map[*Action]bool
	statuses map[*Status]bool
}

// Uses reports whether anybody may use an action. It is true of nil.
func (o *Outlook) Uses(a *Action) bool { return o == nil || a == nil || o.actions[a] }

// Bears reports whether anybody may bear a status.
func (o *Outlook) Bears(s *Status) bool { return o == nil || o.statuses[s] }

// Outlook works out what can come into an encounter, given the statuses that are brought to it. If a player
// chooses, a priority list's own conditions do not bind. It is nil for a ruleset without requires or hooks.
func (r *Ruleset) Outlook(e *Encounter, brought []*Status, played bool) *Outlook {
	if !r.conditional {
		return nil
	}
	f := &forecast{
		Ruleset: r, Outlook: Outlook{map[*Action]bool{}, map[*Status]bool{}},
		played: played, changed: formula.Names{}, arrived: map[*Arrival]bool{},
	}
	for _, status := range brought {
		f.bear(status)
	}
	lineups := slices.Clone(e.Left)
	for _, stage := range e.Stages {
		lineups = append(lineups, stage.Lineups...)
		for _, rest := range stage.Rests {
			f.effects(&rest.Effects, viewpoint{})
		}
	}
	for _, lineup := range lineups {
		for _, c := range lineup.Creatures {
			f.join(c)
		}
	}
	// Each status that turns up may make further conditions hold.
	for f.grown = true; f.grown; {
		f.grown, f.visited = false, map[visit]bool{}
		for _, c := range f.cast {
			f.creature(c)
		}
	}
	return &f.Outlook
}

// A forecast gathers an Outlook.
type forecast struct {
	*Ruleset
	Outlook
	played bool

	cast       []*Creature
	borne      []*Status
	changed    formula.Names // the stats that those statuses change
	transforms bool          // somebody may become another, so no stat is sure
	arrived    map[*Arrival]bool

	grown   bool
	visited map[visit]bool
}

type visit struct {
	action *Action
	user   *Creature
}

// A viewpoint says what a condition's names mean. One without a creature knows no stats.
type viewpoint struct {
	self *Creature
	own  bool    // bare names are self's stats
	lets []Named // which are not known
}

func (f *forecast) join(c *Creature) {
	if !slices.Contains(f.cast, c) {
		f.cast, f.grown = append(f.cast, c), true
	}
}

func (f *forecast) bear(s *Status) {
	if f.statuses[s] {
		return
	}
	f.statuses[s], f.borne, f.grown = true, append(f.borne, s), true
	for _, change := range s.Changes {
		f.changed[change.Name] = true
	}
}

func (f *forecast) creature(c *Creature) {
	own, lent := viewpoint{self: c, own: true}, viewpoint{self: c}
	f.lists(&c.Lists, own)
	f.entries(c.Script(), lent, true)
	for _, hook := range slices.Concat(c.EachTurn, c.WhileFallen) {
		f.effects(&hook.Effects, viewpoint{c, true, hook.Let})
	}
	for _, s := range f.borne {
		f.lists(&s.Lists, lent)
		f.entries(s.Instead, lent, true)
		f.effects(&s.Effects, viewpoint{c, false, s.Let})
	}
}

func (f *forecast) lists(l *Lists, v viewpoint) {
	f.entries(l.Actions, v, !f.played)
	for _, list := range [][]Entry{l.BonusActions, l.Reactions, l.Hooks} {
		f.entries(list, v, true)
	}
}

// entries follows a list. binding says whether its own when counts.
func (f *forecast) entries(list []Entry, v viewpoint, binding bool) {
	for _, entry := range list {
		by := v
		if entry.ByTarget {
			by.self = nil
		}
		if binding && f.never(entry.When, by) {
			continue
		}
		for _, option := range entry.Options {
			if binding && f.never(option.When, by) || f.never(option.Requires, by) {
				continue
			}
			for _, action := range append(Swaps(option.Action, f.Ladders.All()), option.Action) {
				f.action(action, by.self)
			}
		}
	}
}

func (f *forecast) action(a *Action, user *Creature) {
	if f.visited[visit{a, user}] {
		return
	}
	f.visited[visit{a, user}] = true
	v := viewpoint{self: user, own: a.Own}
	lacks := func(cost Named) bool {
		return user != nil && f.IsGroupResource(cost.Name) && user.Resource(cost.Name) == nil
	}
	if f.never(a.When, v) || f.never(a.Requires, v) || slices.ContainsFunc(a.Cost, lacks) && !f.transforms {
		return
	}
	f.actions[a] = true
	f.entries(a.Then, v, true)
	v.lets = slices.Concat(a.Once, a.Let)
	f.effects(&a.Effects, v)
	f.effects(&a.Self, v)
}

func (f *forecast) effects(e *Effects, v viewpoint) {
	for _, application := range e.Apply {
		if !f.statuses[application.Status] && !f.never(application.When, v) && !f.never(application.Stacks, v) {
			f.bear(application.Status)
		}
	}
	for _, arrival := range []*Arrival{e.Summon, e.Become} {
		if arrival == nil || f.arrived[arrival] {
			continue
		}
		f.arrived[arrival], f.transforms = true, f.transforms || arrival == e.Become
		if c, err := f.Arriving(arrival, 1); err == nil { // compiling reports the error
			c.Stat(Level).Roll = true // its true level is not known yet
			f.join(c)
		}
	}
}

// never reports whether a formula is sure to be 0.
func (f *forecast) never(e *formula.Expr, v viewpoint) bool {
	if e == nil {
		return false
	}
	b := &formula.Builder{Globals: f.Globals}
	n, err := b.Build(e, f.scope(b, v))
	return err == nil && n.Is(0)
}

// scope makes a variable of whatever is not sure.
func (f *forecast) scope(b *formula.Builder, v viewpoint) formula.Scope {
	return func(ref *formula.Expr, keys []*formula.Node) (*formula.Node, error) {
		_, isAggregate := ref.AsAggregate()
		switch root := ref.Path[0]; {
		case isAggregate:
		case len(ref.Path) == 3 && slices.Contains(creatureRoots, root):
			if status, _ := f.Statuses.Get(ref.Path[2]); !f.statuses[status] {
				return formula.Const(0), nil
			}
		case len(ref.Path) == 2 && root == "self":
			return f.stat(b, v.self, ref.Path[1], keys), nil
		case len(ref.Path) > 1 && !isReserved(root):
			return nil, nil // a table
		case len(ref.Path) > 1 || root == Stacks || slices.ContainsFunc(v.lets, func(let Named) bool { return let.Name == root }):
		case v.own && (v.self == nil || f.transforms || v.self.Stat(root) != nil):
			return f.stat(b, v.self, root, keys), nil
		default:
			return nil, nil
		}
		return formula.Var(b.NewVar()), nil
	}
}

// stat returns a constant for a stat that is written as one and that nothing changes, and otherwise a variable.
func (f *forecast) stat(b *formula.Builder, c *Creature, name string, keys []*formula.Node) *formula.Node {
	unknown := formula.Var(b.NewVar())
	if c == nil || f.transforms || len(keys) > 1 || name == HP || c.Resource(name) != nil || f.changed[name] {
		return unknown
	}
	stat := c.Stat(name)
	for _, key := range keys {
		value, constant := key.Constant()
		word, named := f.Globals.Symbols.Name(value)
		if !constant || !named || f.changed[KeyedName(name, word)] {
			return unknown
		}
		if own := c.Stat(KeyedName(name, word)); own != nil {
			stat = own
		}
	}
	if stat == nil || stat.Roll || len(stat.Changes) > 0 || stat.Override != nil || stat.Final != nil {
		return unknown
	}
	n, err := b.Build(stat.Formula, func(ref *formula.Expr, _ []*formula.Node) (*formula.Node, error) {
		if c.Stat(ref.Path[0]) != nil {
			return unknown, nil
		}
		return nil, nil
	})
	if err != nil || n.Err() != nil || !n.Settled() {
		return unknown
	}
	return n
}
