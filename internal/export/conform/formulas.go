package conform

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/export/lower"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// someNumbers are arguments to try, among them some a hair from where rounding turns.
var someNumbers = []float64{0, 1, 1, 2, 3, 4, 5, 7, 10, 12, 18, 20, 30, 50, 100, 0.25, 0.5, 2.5, 28.999999999999996, -1, -2.5, -7}

// evaluate has the engine roll a call or a lookup, with numbers for its arguments.
func (c *recorder) evaluate(f *ir.Func, e *formula.Expr, args []float64) {
	t := &testCase{args: slices.Concat(c.start(formulaCase), []float64{float64(slices.Index(c.formulas, f))}, args), stream: c.stream()}
	shown := make([]string, len(args))
	e.Args = nil
	for i, arg := range args {
		e.Args, shown[i] = append(e.Args, formula.Number(arg, e.Span)), c.r.Globals.Symbols.Format(arg)
	}
	t.name = e.Name() + " of " + strings.Join(shown, ", ")
	b := &formula.Builder{Globals: c.r.Globals}
	n, err := b.Build(e, nil)
	if err != nil {
		return // a word where a number belongs, or the like, which the engine refuses before it rolls
	}
	env := &formula.Env{Vars: make([]float64, b.Vars()), Rand: t.stream, Tracing: true}
	if t.results = []float64{0, n.Compile()(env)}; env.Err != nil {
		t.results = []float64{1, unknown}
	}
	const mostDice = 200
	if !slices.ContainsFunc(env.Trace, func(roll formula.Roll) bool { return len(roll.Dice) > mostDice }) {
		c.add(t)
	}
}

func (c *recorder) call(name string) {
	args, words := make([]float64, len(c.r.Globals.Functions[name].Args)), c.r.Kinds.Names()
	for i := range args {
		if args[i] = anyOf(c, someNumbers); words != nil && c.random.Below(8) == 0 {
			args[i], _ = c.r.Globals.Symbols.Value(anyOf(c, words))
		}
	}
	e := parsed("f()")
	e.Path = []string{name}
	c.evaluate(c.Functions[name], e, args)
}

// lookups reads every cell, as far as a limit, and between and beyond the rows.
func (c *recorder) lookups() {
	const mostCells = 2000
	cells := 0
	for _, column := range c.Columns {
		cells += len(column.Table.Rows)
	}
	for _, column := range c.Columns {
		e := parsed("x")
		e.Path = []string{column.Table.Name, column.Name}
		rows := slices.DeleteFunc(slices.Clone(column.Table.Rows), func(keys []float64) bool { return keys == nil })
		for _, keys := range rows {
			if c.random.Below(cells) < mostCells {
				c.evaluate(column.Func, e, keys)
			}
		}
		for i := 0; i < 6 && len(rows) > 0; i++ {
			keys := slices.Clone([][]float64{rows[0], rows[len(rows)-1], anyOf(c, rows)}[min(i, 2)])
			at := c.random.Below(len(keys))
			if _, isWord := c.r.Globals.Symbols.Name(keys[at]); !isWord {
				keys[at] += []float64{-1.5, 2, 0.5, 1, -0.25, -1e-10}[i]
				c.evaluate(column.Func, e, keys)
			}
		}
	}
}

// picks records what abilities become on their ladders.
func (c *recorder) picks() {
	for i, action := range c.r.Actions.All() {
		ladder, err := c.r.LadderOf(action, c.r.Ladders.All())
		if err != nil || len(rules.Swaps(action, c.r.Ladders.All())) == 0 {
			continue
		}
		c.times(3, func() {
			level, modifier := c.level(nil), anyOf(c, []float64{unknown, unknown, -1, 1})
			t := &testCase{
				name: action.Name + " at level " + formula.Format(level), stream: c.stream(),
				args: []float64{ladderCase, float64(i), level, modifier}, results: []float64{float64(i)},
			}
			if ladder == nil || c.climb(t, ladder, ladder.Rungs[action]) {
				c.add(t)
			}
		})
	}
}

// climb notes the engine's pick, and reports whether there is one.
func (c *recorder) climb(t *testCase, ladder *rules.Ladder, rung rules.Rung) bool {
	level, modifier := t.args[2], t.args[3]
	if modifier == -1 || modifier == 1 {
		rung.Modifier = modifier
	}
	b := &formula.Builder{Globals: c.r.Globals}
	program, err := ladder.Program(b, rung, formula.Const(level), formula.Const(rung.Modifier))
	if err != nil {
		return false
	}
	env, row := &formula.Env{Vars: make([]float64, b.Vars()), Rand: t.stream}, make([]float64, 2)
	program.Compile()(env, row)
	_, pool, err := ladder.Pool(row[0], row[1])
	if err != nil || env.Err != nil {
		return false
	}
	t.results[0] = float64(slices.Index(c.r.Actions.All(), pool[env.Below(len(pool))]))
	return true
}

// read records a formula about the first creature, and perhaps the third.
func (c *recorder) read(reading lower.Reading) {
	t := &testCase{name: reading.Func.Text + " for " + c.members[0].label, stream: c.stream()}
	t.args = append(c.start(formulaCase), float64(slices.Index(c.formulas, reading.Func)), 0)
	if len(reading.Func.Params) > 2 {
		t.name, t.args = t.name+" and "+c.members[2].label, append(t.args, 2)
	}
	value, err := c.paid(reading)
	if err != nil {
		value, err = probe(c.r, c.members, reading.Formula, t.stream)
		t.stream.Uint64()
	}
	if t.results = []float64{0, value}; err == nil {
		c.add(t)
	}
}
