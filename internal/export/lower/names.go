package lower

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// reference resolves a name in the order that the engine does.
func (c coder) reference(ref *formula.Expr) *ir.Expr {
	name := ref.Path[0]
	if len(ref.Path) > 1 {
		return c.dotted(ref)
	}
	if known := c.names[name]; known != nil && len(ref.Args) == 0 {
		return known(c)
	}
	var global *ir.Expr
	if value, isWord := c.r.Globals.Symbols.Value(name); c.Params[name] != nil {
		global = c.param(name)
	} else if isWord {
		global = c.literal(value)
	}
	s := c.stats[name]
	switch {
	case global != nil && (!c.own || s == nil || name == c.hidden && len(ref.Args) == 0):
		return global
	case !c.own:
		return c.omit(ref)
	case global == nil || s.universal:
	case c.template == nil:
		stat := c.piece(func(c coder) *ir.Expr { return c.keyed(c.user, name, ref.Args) })
		return c.choose(c.has(c.user, s), stat, piece{value: global})
	case statOf(c.template, name) == nil:
		return global
	}
	return c.keyed(c.user, name, ref.Args)
}

// What the game says of a fight, with the comment on its field. The first three are each creature's own.
var (
	sideInputs = map[string]string{
		"fight.allies":  "How many stand on its side, itself included. The game keeps it.",
		"fight.enemies": "How many stand against it. The game keeps it.",
		rules.Place:     "Its place on its side, from 1. The game keeps it.",
	}
	fightInputs = map[string]string{
		"fight.round":  "The round, from 1. The game keeps it.",
		"turn.actions": "How many actions the user has already taken this turn. The game keeps it.",
	}
)

func (c coder) dotted(ref *formula.Expr) *ir.Expr {
	root, name := ref.Path[0], ref.Name()
	if creature := map[string]*ir.Expr{"self": c.user, "target": c.target, "source": c.source}[root]; creature != nil {
		return c.mention(creature, ref)
	}
	switch table, isTable := c.r.Tables.Get(root); {
	case isTable && table.Name == root:
		return c.column(table, strings.ToLower(ref.Path[1])).Call(append([]*ir.Expr{c.rules}, c.operands(ref.Args)...)...)
	case root == "source" && c.status != nil:
		at := slices.IndexFunc(c.status.Sources, func(e *formula.Expr) bool { return e.String() == ref.String() })
		return c.borne(c.user, c.status).Dot("Sources").At(ir.Whole(at))
	case name == "action.targets":
		return c.rules.Dot("Use", "Targets")
	case sideInputs[name] != "":
		return c.sideInput(c.user, name)
	case root == "trigger":
		doc := ref.String() + " of what a reaction answers, and otherwise 0. The game keeps it."
		return c.rules.Field(field(c.Inputs, c.Module.Context(), ref.String(), ir.Name{Text: ref.String(), Doc: doc}))
	case fightInputs[name] != "":
		return c.rules.Field(field(c.Inputs, c.Module.Context(), name, ir.Name{Text: name, Doc: fightInputs[name]}))
	}
	return c.omit(ref)
}

func (c coder) sideInput(creature *ir.Expr, name string) *ir.Expr {
	return creature.Field(field(c.SideCounts, c.Module.Struct("Creature"), name, ir.Name{Text: strings.TrimPrefix(name, "fight."), Doc: sideInputs[name]}))
}

// aggregate reads a count or a sum over a side from the user, since only the game knows who is in the fight.
func (c coder) aggregate(e *formula.Expr) *ir.Expr {
	const longest = 60
	text := e.String()
	name := strings.ReplaceAll(text, formula.Member+".", "")
	if len(name) > longest {
		name = e.Path[0] + "_" + e.Args[0].Name()
	}
	c.Omitted = noted(c.Omitted, "counts and sums over a side, which the game keeps in fields of each creature", text)
	kept := field(c.Aggregates, c.Module.Struct("Creature"), text, ir.Name{Text: name, Doc: text + ", as this creature sees it. The game keeps it."})
	return c.call("need", c.user.Field(kept), ir.String("the game has not set "+text))
}

// implicit returns what a name means for a creature that has no stat of that name, or nil.
func (c coder) implicit(creature *ir.Expr, name string) *ir.Expr {
	switch name {
	case rules.Place:
		return c.sideInput(creature, name)
	case rules.Standing:
		return c.call("stands", creature).As(ir.Number)
	}
	return nil
}

// field returns the Number field under a key, which it adds on first use.
func field(fields map[string]*ir.Symbol, of *ir.Struct, key string, name ir.Name) *ir.Symbol {
	if fields[key] == nil {
		fields[key] = of.Add(name, number)
	}
	return fields[key]
}

// mention resolves self.x and the like.
func (c coder) mention(creature *ir.Expr, ref *formula.Expr) *ir.Expr {
	name := ref.Path[1]
	if len(ref.Path) == 2 {
		if ref.Path[0] == "self" && len(ref.Args) == 0 {
			switch name {
			case c.changed:
				return c.names[name](c)
			case c.hidden:
				return c.param(name)
			}
		}
		stat := c.piece(func(c coder) *ir.Expr { return c.keyed(creature, name, ref.Args) })
		if s := c.stats[name]; s == nil || !s.universal {
			if otherwise := c.implicit(creature, name); otherwise != nil && s == nil {
				return otherwise
			} else if otherwise != nil {
				return c.choose(c.has(creature, s), stat, piece{value: otherwise})
			}
		}
		c.add(stat.before...)
		return stat.value
	}
	status, isStatus := c.r.Statuses.Get(ref.Path[2])
	switch {
	case !isStatus || name != "has" && name != rules.Stacks && name != rules.Turns:
		return c.omit(ref)
	case c.view >= spawned:
		return ir.Float(0)
	case name == "has":
		return c.bears(creature, status)
	case name == rules.Turns:
		return c.borne(creature, status).Dot("Turns")
	}
	return c.borne(creature, status).Dot("Stacks")
}

// keyed reads a stat, with its key if it has one.
func (c coder) keyed(creature *ir.Expr, name string, keys []*formula.Expr) *ir.Expr {
	if len(keys) > 1 {
		return c.fail("a stat has one key")
	}
	var key *ir.Expr
	if len(keys) == 1 {
		key = c.formula(keys[0]).As(ir.Number)
	}
	return c.statAt(creature, name, key)
}

func (c coder) statAt(creature *ir.Expr, name string, key *ir.Expr) *ir.Expr {
	s := c.stats[name]
	if s == nil {
		return c.fail(lacking(name))
	}
	if key == nil {
		return c.read(creature, s)
	}
	if word, known := key.Constant(); known {
		if own := s.keys[word]; own != nil {
			s = own
		}
		return c.read(creature, s)
	}
	return c.byKey(s).Call(c.rules, creature, key)
}
