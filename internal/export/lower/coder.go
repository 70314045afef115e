package lower

import (
	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/rules"
)

// A coder writes into one block of one function. It is copied to change the block or the scope.
type coder struct {
	*lowering
	f     *ir.Func
	rules *ir.Expr
	block *ir.Block
	scope
}

// A scope is what the names of a formula mean.
type scope struct {
	user, target, source *ir.Expr
	view                 view
	names                map[string]meaning // arguments, lets and the like
	own                  bool               // bare names are the user's stats
	template             *rules.Template    // the user's, if it is known
	hidden               string             // a stat that names itself, and so means the param
	changed              string             // the stat whose name, with or without self, is in names
	status               *rules.Status      // one that the user bears, within its own formulas
	action               *rules.Action
}

// A meaning gives a name's value where it is mentioned.
type meaning func(at coder) *ir.Expr

func fixed(value *ir.Expr) meaning { return func(coder) *ir.Expr { return value } }

// A view says at what moment stats are read.
type view int

const (
	current  view = iota // in a fight, with statuses' changes
	plain                // in a fight, without them
	spawned              // as they were at spawn
	spawning             // each worked out when it is first read
)

// write starts a new function.
func (l *lowering) write(section int, name ir.Name, result ir.Kind) coder {
	f, context := l.Module.Method(name, result)
	l.sections[f] = section
	return coder{lowering: l, f: f, rules: context, block: &f.Body}
}

// fill starts the body of a function that the runtime declares.
func (l *lowering) fill(name string) coder {
	f := l.Module.Func(name)
	return coder{lowering: l, f: f, rules: ir.Ref(f.Params[0]), block: &f.Body}
}

// once returns the function under a key, which the first call writes. Its result is a Number unless body changes that.
func (l *lowering) once(key string, section int, name ir.Name, body func(c coder)) *ir.Func {
	if f := l.made[key]; f != nil {
		if _, open := l.open[f]; open {
			l.open[f] = true
		}
		return f
	}
	c := l.write(section, name, ir.Number)
	l.made[key], l.open[c.f] = c.f, false
	body(c)
	delete(l.open, c.f)
	return c.f
}

func (c coder) arg(index int) *ir.Expr { return ir.Ref(c.f.Params[index]) }

func (c coder) creatureParam(name string) *ir.Expr {
	return c.f.Param(ir.Name{Text: name}, ir.Type{Kind: ir.Record, Struct: c.Module.Struct("Creature")})
}

func (c coder) add(more ...*ir.Stmt) { c.block.Add(more...) }

func (c coder) give(value *ir.Expr) { c.add(c.f.Give(value)) }

func (c coder) local(name string, value *ir.Expr) *ir.Expr {
	return c.block.Declare(c.f, private(name), value)
}

// keep returns a value that can be read many times, or later.
func (c coder) keep(name string, value *ir.Expr) *ir.Expr {
	if value.Op == ir.OpLiteral || value.Op == ir.OpRef {
		return value
	}
	return c.local(name, value)
}

// apart returns the statements that write adds, without adding them.
func (c coder) apart(write func(c coder)) ir.Block {
	c.block = new(ir.Block)
	write(c)
	return *c.block
}

// when adds what write adds, under a condition.
func (c coder) when(condition *ir.Expr, write func(c coder)) {
	if value, constant := condition.Constant(); !constant || value != 0 {
		c.block.When(condition, c.apart(write)...)
	}
}

// call calls a function of the runtime, passing the context if it takes one.
func (c coder) call(name string, args ...*ir.Expr) *ir.Expr {
	f := c.Module.Func(name)
	if f.IsMethod() {
		args = append([]*ir.Expr{c.rules}, args...)
	}
	return f.Call(args...)
}

func (c coder) run(name string, args ...*ir.Expr) { c.add(ir.Run(c.call(name, args...))) }

func (c coder) fail(why string) *ir.Expr { return c.call("fail", ir.String(why)) }

func (c coder) param(name string) *ir.Expr { return c.rules.Dot("Params").Field(c.Params[name]) }

func (c coder) borne(creature *ir.Expr, status *rules.Status) *ir.Expr {
	return creature.Dot("Statuses").At(c.statuses[status.Index])
}

func (c coder) bears(creature *ir.Expr, status *rules.Status) *ir.Expr {
	return ir.Binary(c.borne(creature, status).Dot("Stacks"), ">", ir.Float(0))
}

// A piece is an expression and the statements that must run before it.
type piece struct {
	before ir.Block
	value  *ir.Expr
}

func (c coder) piece(write func(c coder) *ir.Expr) (p piece) {
	p.before = c.apart(func(c coder) { p.value = write(c) })
	return p
}

func (p piece) whole() ir.Block {
	return append(p.before[:len(p.before):len(p.before)], ir.Run(p.value))
}

// inOrder adds pieces, and sees that they roll from left to right, which C leaves open.
func (c coder) inOrder(pieces ...piece) []*ir.Expr {
	last := -1
	for i, p := range pieces {
		if c.rolls(p.whole()) {
			last = i
		}
	}
	values := make([]*ir.Expr, len(pieces))
	for i, p := range pieces {
		c.add(p.before...)
		if values[i] = p.value; i < last && c.rolls(ir.Block{ir.Run(p.value)}) {
			values[i] = c.local("rolled", p.value)
		}
	}
	return values
}

// choose runs only the piece that is taken.
func (c coder) choose(condition *ir.Expr, yes, no piece) *ir.Expr {
	if yes.before == nil && no.before == nil {
		return ir.Choose(condition, yes.value, no.value)
	}
	result := c.local("chosen", ir.Whole(0).As(ir.Common(yes.value, no.value)))
	yes.before.Add(ir.Set(result, yes.value))
	no.before.Add(ir.Set(result, no.value))
	c.add(&ir.Stmt{Verb: ir.If, Value: condition.As(ir.Bool), Body: yes.before, Else: no.before})
	return result
}

func (l *lowering) rolls(b ir.Block) bool { return l.leadsTo(b, l.Module.Func("random")) }

func (l *lowering) canFail(b ir.Block) bool { return l.leadsTo(b, l.Module.Func("fail")) }

// leadsTo reports whether b may come to call goal. Where functions call each other it errs toward yes.
func (l *lowering) leadsTo(b ir.Block, goal *ir.Func) (found bool) {
	b.Walk(func(e *ir.Expr) {
		if found || e.Func == nil || l.exhausted[e] {
			return
		}
		key := [2]*ir.Func{e.Func, goal}
		if _, known := l.reaches[key]; !known {
			_, open := l.open[e.Func]
			l.reaches[key] = true
			l.reaches[key] = open || e.Func == goal || l.leadsTo(e.Func.Body, goal)
		}
		found = l.reaches[key]
	})
	return found
}
