package compile

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Sheet is one creature's stats as they are at spawn: constants, or variables that are rolled.
// Once a plan is prepared its sheets are only read; before that a Sheet is for one goroutine.
type Sheet struct {
	Creature *rules.Creature

	b        *formula.Builder
	stats    map[string]*formula.Node // nil while a stat is being worked out
	bases    map[string]*formula.Node // of stats that have a final, their values before it
	rolled   []formula.Step           // each after those that it uses
	unpinned *Sheet                   // for mean, which goes by how a stat could have fallen
	onStats  func(name string)        // hears of each stat that a formula reads
}

// NewSheet works out a creature's stats. A level outside a table is an error here.
func NewSheet(r *rules.Ruleset, c *rules.Creature) (*Sheet, error) {
	return newSheet(&formula.Builder{Globals: r.Globals}, c)
}

func newSheet(b *formula.Builder, c *rules.Creature) (*Sheet, error) {
	s := &Sheet{Creature: c, b: b, stats: make(map[string]*formula.Node, len(c.Stats))}
	for i := range c.Stats {
		n, err := s.value(&c.Stats[i])
		if err == nil && !s.FollowsTheFight(&c.Stats[i]) {
			err = n.Err()
		}
		if err != nil {
			return nil, diag.Note(err, "while working out %s for %s", c.Stats[i].Name, c.Name)
		}
	}
	return s, nil
}

// FollowsTheFight reports whether a stat is a roll that reads others, so that it may fail at spawn and still work in a fight: 6 / rage.
func (s *Sheet) FollowsTheFight(stat *rules.Stat) (follows bool) {
	stat.Formula.Walk(func(e *formula.Expr) {
		if stat.Roll && e.IsRef() && statName(e) != rules.Level {
			follows = follows || e.Path[0] == "self" || s.Creature.Stat(e.Name()) != nil
		}
	})
	return follows
}

// value returns a stat as it is at spawn, or a fresh roll of a roll.
func (s *Sheet) value(stat *rules.Stat) (*formula.Node, error) {
	if unpinned := s.Creature.Unpinned; unpinned != nil && s.b.Averaging() {
		if s.unpinned == nil {
			s.unpinned = unchecked(s.b, unpinned)
		}
		return s.unpinned.value(unpinned.Stat(stat.Name))
	}
	if listener, uses := s.onStats, s.b.OnUse; listener != nil {
		listener(stat.Name)
		s.onStats, s.b.OnUse = nil, nil // what that stat reads is its own story
		defer func() { s.onStats, s.b.OnUse = listener, uses }()
	}
	n, known := s.stats[stat.Name]
	if known && n == nil {
		return nil, stat.Span.Errorf("%s depends on itself: work it out from something else", stat.Name)
	}
	if known {
		return n, nil
	}
	s.stats[stat.Name] = nil
	n, err := s.derive(stat, s.scope)
	step := stat.Name
	if err == nil && stat.Final != nil {
		if !stat.Roll {
			n, step = s.keepBase(stat.Name, n), "final "+stat.Name
		}
		n, err = s.final(stat, n, s.scope)
	}
	if delete(s.stats, stat.Name); err != nil || stat.Roll {
		return n, err
	}
	if stat.Name == rules.HP || stat.Name == rules.MaxHP {
		n = formula.Amount(n)
	}
	s.stats[stat.Name] = s.settled(step, n)
	return s.stats[stat.Name], nil
}

// settled has n worked out once, at spawn.
func (s *Sheet) settled(name string, n *formula.Node) *formula.Node {
	if n.Settled() {
		return n
	}
	step := formula.Step{Name: name, Slot: s.b.NewVar(), Node: n}
	s.rolled = append(s.rolled, step)
	s.b.Define(step)
	return formula.Var(step.Slot)
}

func (s *Sheet) keepBase(name string, n *formula.Node) *formula.Node {
	if s.bases == nil {
		s.bases = map[string]*formula.Node{}
	}
	s.bases[name] = s.settled(name, n)
	return s.bases[name]
}

// final returns what a stat comes to, given its value so far.
func (s *Sheet) final(stat *rules.Stat, soFar *formula.Node, scope formula.Scope) (*formula.Node, error) {
	return s.b.Let(soFar, func(own *formula.Node) (*formula.Node, error) {
		n, err := s.b.Build(stat.Final, seeingAs(rules.BaseName(stat.Name), own, scope))
		if err == nil && n.Random() {
			err = stat.Final.Span.Errorf("final is worked out whenever the stat is read, so it cannot roll: roll under stats")
		}
		return n, err
	})
}

// seeingAs returns a scope in which one stat's name means own.
func seeingAs(name string, own *formula.Node, scope formula.Scope) formula.Scope {
	return func(ref *formula.Expr, keys []*formula.Node) (*formula.Node, error) {
		if statName(ref) == name && len(keys) == 0 {
			return own, nil
		}
		return scope(ref, keys)
	}
}

// derive builds a stat's formula, its traits' changes and its override. In a change or an override
// the stat's own name means its value so far; in its formula, the param of that name.
func (s *Sheet) derive(stat *rules.Stat, scope formula.Scope) (*formula.Node, error) {
	name := rules.BaseName(stat.Name)
	seeing := func(own *formula.Node) formula.Scope { return seeingAs(name, own, scope) }
	if o := stat.Override; o != nil && !o.Mentions(name) && !o.Mentions("self") {
		return s.b.Build(o, scope)
	}
	plain := scope
	if _, isParam := s.b.Globals.Params[stat.Name]; isParam {
		plain = seeing(nil)
	}
	n, err := s.b.Build(stat.Formula, plain)
	if err == nil && len(stat.Changes) > 0 {
		n, err = s.b.Let(n, func(base *formula.Node) (*formula.Node, error) {
			n := base
			for _, change := range stat.Changes {
				by, err := s.b.Build(change.Formula, seeing(base))
				if err != nil {
					return nil, err
				}
				n = changed(n, change, formula.Const(1), by)
			}
			return n, nil
		})
	}
	if err != nil || stat.Override == nil {
		return n, err
	}
	return s.b.Let(n, func(own *formula.Node) (*formula.Node, error) { return s.b.Build(stat.Override, seeing(own)) })
}

// changed returns n with a change by some amount, wherever active holds.
func changed(n *formula.Node, change rules.Change, active, by *formula.Node) *formula.Node {
	switch change.How {
	case rules.Set:
		return formula.If(active, by, n)
	case rules.Add:
		return formula.Add(change.Formula, n, formula.If(active, by, formula.Const(0)))
	}
	return formula.Multiply(change.Formula, n, formula.If(active, by, formula.Const(1)))
}

// statName returns x for the references x and self.x, and otherwise "".
func statName(ref *formula.Expr) string {
	if len(ref.Path) == 1 || len(ref.Path) == 2 && ref.Path[0] == "self" {
		return ref.Path[len(ref.Path)-1]
	}
	return ""
}

// scope is that of the creature's own formulas at spawn.
func (s *Sheet) scope(ref *formula.Expr, keys []*formula.Node) (*formula.Node, error) {
	if len(ref.Path) == 1 && s.Creature.Stat(ref.Path[0]) != nil || len(ref.Path) > 1 && ref.Path[0] == "self" {
		return s.read(ref, keys)
	}
	return nil, nil
}

// read resolves a mention of one of the creature's stats, as it is at spawn.
func (s *Sheet) read(ref *formula.Expr, keys []*formula.Node) (*formula.Node, error) {
	if len(ref.Path) == 3 {
		return formula.Const(0), nil // has.status
	}
	return s.keyed(ref, ref.Path[len(ref.Path)-1], keys, nil, func(name string) (*formula.Node, error) {
		return s.value(s.statOrDefault(name))
	})
}

func (s *Sheet) statOrDefault(name string) *rules.Stat {
	if stat := s.Creature.Stat(name); stat != nil {
		return stat
	}
	return s.Creature.Stat(rules.BaseName(name))
}

// keyed resolves name[key] through get. A key that is not known until the fight is
// tested against each that the creature has, and each of the further names.
func (s *Sheet) keyed(ref *formula.Expr, name string, keys []*formula.Node, further []string, get func(name string) (*formula.Node, error)) (*formula.Node, error) {
	symbols := s.b.Globals.Symbols
	switch {
	case s.Creature.Stat(name) == nil:
		return nil, ref.Span.Errorf("%s has no stat %q%s: give it one", s.Creature.Name, name, diag.Suggest(name, s.Creature.StatNames()))
	case len(keys) == 0:
		return get(name)
	case len(keys) > 1:
		return nil, ref.Span.Errorf("a stat has one key, as in %s[fire]", name)
	}
	return s.b.Let(keys[0], func(key *formula.Node) (*formula.Node, error) {
		if value, constant := key.Constant(); constant {
			symbol, named := symbols.Name(value)
			if !named {
				return nil, ref.Span.Errorf("the key of a stat is a value under kinds, not %s", formula.Format(value))
			}
			return get(rules.KeyedName(name, symbol))
		}
		result, err := get(name)
		for _, symbol := range symbols.Names() {
			if full := rules.KeyedName(name, symbol); err == nil && (s.Creature.Stat(full) != nil || slices.Contains(further, full)) {
				var own *formula.Node
				if own, err = get(full); err == nil {
					value, _ := symbols.Value(symbol)
					result = formula.If(formula.Equal(key, formula.Const(value)), own, result)
				}
			}
		}
		return result, err
	})
}

func (s *Sheet) distribution(n *formula.Node, at diag.Span) (dist.Dist, error) {
	d, err := s.b.Distribution(n, formula.FullWork)
	return d, formula.Placed(err, at)
}

// Dist returns the distribution of one of the creature's stats or rolls.
func (s *Sheet) Dist(stat *rules.Stat) (dist.Dist, error) {
	n, err := s.starting(stat)
	if err != nil {
		return nil, err
	}
	return s.distribution(n, stat.Span)
}

// starting is [Sheet.value], with a resource within its limits.
func (s *Sheet) starting(stat *rules.Stat) (*formula.Node, error) {
	n, err := s.value(stat)
	if err != nil {
		return nil, err
	}
	if limit := s.Creature.Stat(rules.MaxOf(stat.Name)); limit != nil && s.Creature.Resource(stat.Name) != nil {
		if _, err := s.value(limit); err != nil {
			return nil, err
		}
	}
	return s.held(stat.Name, n), nil
}

// Average returns the mean of one of the creature's stats or rolls, with one of so many shares of the usual work.
func (s *Sheet) Average(stat *rules.Stat, shares int) (formula.Average, error) {
	n, err := s.starting(stat)
	if err != nil {
		return formula.Average{}, err
	}
	mean, err := s.b.Average(n, shares)
	return mean, formula.Placed(err, stat.Span)
}

// held keeps a resource's starting value within its min and its max, which must have been worked out. Any other stat is as it is.
func (s *Sheet) held(name string, n *formula.Node) *formula.Node {
	if s.Creature.Resource(name) == nil {
		return n
	}
	if limit := s.stats[rules.MaxOf(name)]; limit != nil {
		n = formula.Min(n, limit)
	}
	return formula.Max(n, formula.Const(s.Creature.Resource(name).Min))
}

// atSpawn returns a stat's starting value, which for a resource is within its limits.
func (s *Sheet) atSpawn(name string) *formula.Node { return s.held(name, s.stats[name]) }

// Roll spawns one individual, and returns its stats by name. Rolls are not among them.
func (s *Sheet) Roll(stream dist.Rand) (map[string]float64, error) {
	env := formula.Env{Vars: make([]float64, s.b.Vars()), Rand: stream}
	for _, step := range s.rolled {
		env.Vars[step.Slot] = step.Node.Compile()(&env)
	}
	values := make(map[string]float64, len(s.stats))
	for name, n := range s.stats {
		values[name] = s.held(name, n).Compile()(&env)
	}
	return values, env.Err
}

// Retrace follows [Sheet.Roll] of the same stream. It returns where each stat that is left to chance starts to draw,
// and what each stat that has a final was before it.
func (s *Sheet) Retrace(stream dist.Rand) (starts map[string]dist.Rand, bases map[string]float64) {
	env := formula.Env{Vars: make([]float64, s.b.Vars()), Rand: stream}
	starts, bases = map[string]dist.Rand{}, map[string]float64{}
	for _, step := range s.rolled {
		starts[step.Name] = env.Rand
		env.Vars[step.Slot] = step.Node.Compile()(&env)
	}
	for name, n := range s.bases {
		bases[name] = n.Compile()(&env)
	}
	return starts, bases
}

// Label returns the creature as a user would type it: mob@12+elite, or with a rolled level, wolf@3..5.
func (s *Sheet) Label() string {
	var label strings.Builder
	label.WriteString(s.Creature.Name)
	if levels, err := s.Dist(s.Creature.Stat(rules.Level)); err == nil {
		label.WriteString("@" + formula.Format(levels.Min()))
		if len(levels) > 1 {
			label.WriteString(".." + formula.Format(levels.Max()))
		}
	}
	return label.String() + s.Creature.Suffix
}

// Evaluate returns the distribution of a formula that sees two creatures, freshly spawned, as self
// and target. Either may be nil. Bare names are self's stats, and then params.
func Evaluate(r *rules.Ruleset, e *formula.Expr, self, target *rules.Creature) (dist.Dist, error) {
	b := &formula.Builder{Globals: r.Globals}
	sheets := map[string]*Sheet{}
	for i, c := range []*rules.Creature{self, target} {
		if c != nil {
			var err error
			if sheets[[]string{"self", "target"}[i]], err = newSheet(b, c); err != nil {
				return nil, err
			}
		}
	}
	return (&Sheet{b: b}).evaluate(e, sheets)
}

// Evaluate is [Evaluate] with the sheet's creature as self, and no target.
func (s *Sheet) Evaluate(e *formula.Expr) (dist.Dist, error) {
	return s.evaluate(e, map[string]*Sheet{"self": s})
}

func (s *Sheet) evaluate(e *formula.Expr, sheets map[string]*Sheet) (dist.Dist, error) {
	n, err := s.b.Build(e, atSpawn(sheets))
	if err != nil {
		return nil, err
	}
	return s.distribution(n, e.Span)
}

// unchecked returns a sheet that works out only the stats that are read, for a creature that is known to be sound.
func unchecked(b *formula.Builder, c *rules.Creature) *Sheet {
	return &Sheet{Creature: c, b: b, stats: map[string]*formula.Node{}}
}

// atSpawn returns the scope in which self and target are some sheets, as they are at spawn.
func atSpawn(sheets map[string]*Sheet) formula.Scope {
	return func(ref *formula.Expr, keys []*formula.Node) (*formula.Node, error) {
		if s := sheets[ref.Path[0]]; s != nil && len(ref.Path) > 1 {
			return s.read(ref, keys)
		}
		if s := sheets["self"]; s != nil {
			return s.scope(ref, keys)
		}
		return nil, nil
	}
}
