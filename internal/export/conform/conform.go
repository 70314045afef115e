// Package conform makes the program that proves an export to be the same game as the engine's.
//
// It has the engine play cases: setups, spawns, actions, ladders' picks and single formulas. Each is
// recorded with its draws and its results. The program, which is in driver.ir and is printed like
// the rules, feeds the draws to the exported code and compares. Results come only from the engine.
package conform

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/export/lower"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Proof is a conformance program.
type Proof struct {
	Module *ir.Module
	Cases  int
	// Differences are the cases that the lowered rules already get wrong, and the program will fail on.
	Differences []string
	// Untested are the creatures and actions that the engine could play in no case that was tried.
	Untested []string
}

type testCase struct {
	name                 string
	args, draws, results []float64

	stream  dist.Rand            // the engine's, as it was at the start
	streams map[string]dist.Rand // of a spawn: where each stat's own draws start
	chances []float64            // those that the engine is known to have rolled
}

// unknown is a result that is not compared, and an argument that is not given.
var unknown = math.NaN()

// Recording stops at either of these, so that a ruleset with costly means or a fault takes seconds.
const (
	mostWork        = 40_000_000 // calls of lowered functions
	mostDifferences = 10
)

type recorder struct {
	*aligner
	proof    Proof
	cases    []*testCase
	tested   map[any]bool
	random   dist.Rand
	members  [slots]*member
	mentions map[string][]*formula.Expr // of what the game says of a fight, in part's formulas

	ctx    context.Context
	source *rules.Ruleset // as it is written
	part   *rules.Ruleset // what is exported of it
	r      *rules.Ruleset // that, under the setup at hand
	share  float64        // how much of everything the setup at hand tries
}

// Record makes the conformance program for a ruleset and what it was lowered to.
// whole is a copy from [rules.Ruleset.ReloadWhole], which it changes.
func Record(ctx context.Context, r, whole *rules.Ruleset, p *lower.Program) (*Proof, error) {
	part := exportedPart(r, whole)
	c := &recorder{aligner: newAligner(newDriver(r, p)), tested: map[any]bool{}, random: dist.Stream(1, 0), ctx: ctx, source: r, part: part}
	c.mentions = map[string][]*formula.Expr{}
	for _, e := range part.Formulas {
		e.Walk(func(e *formula.Expr) {
			if !e.IsRef() && !part.Globals.IsAggregate(e) {
				return
			}
			if text := e.String(); p.Inputs[text] != nil || p.Aggregates[text] != nil {
				c.mentions[text] = append(c.mentions[text], e)
			}
		})
	}
	c.setup(-1, nil, 1)
	for i := range r.Modes.All() {
		c.setup(i, nil, min(0.25, 1/float64(len(r.Modes.All()))))
	}
	if settings := c.shaken(); settings != nil {
		c.setup(-1, settings, 0.25)
	}
	for _, t := range part.Creatures.All() {
		c.noteUntested(t, t.Name)
	}
	for _, a := range part.Actions.All() {
		c.noteUntested(a, a.Name)
	}
	c.finish(c.cases)
	c.proof.Module, c.proof.Cases = c.module, len(c.cases)
	return &c.proof, ctx.Err()
}

func (c *recorder) noteUntested(definition any, name string) {
	if !c.tested[definition] {
		c.proof.Untested = append(c.proof.Untested, name)
	}
}

// add plays a case that the engine has played, and reports whether the two agree.
func (c *recorder) add(t *testCase) bool {
	difference := c.align(t)
	if c.cases = append(c.cases, t); difference != "" {
		c.proof.Differences = append(c.proof.Differences, t.name+": "+difference)
		c.members = [slots]*member{}
	}
	return difference == ""
}

// start returns a case's first arguments: its kind, and what the game says of the fight, such as the round.
// The engine cannot be told those, so they are written into its copy of the formulas.
func (c *recorder) start(kind float64) []float64 {
	args := []float64{kind}
	for _, name := range c.inputs {
		value := anyOf(c, []float64{0, 1, 1, 2, 3, 4, 12})
		if name == "fight.round" {
			value++
		}
		for _, e := range c.mentions[name] {
			*e = *formula.Number(value, e.Span)
		}
		args = append(args, value)
	}
	return args
}

func (c *recorder) stream() dist.Rand { return dist.Rand(c.random.Uint64()) }

func anyOf[T any](c *recorder, items []T) T { return items[c.random.Below(len(items))] }

// times calls try about count times under the exported params, and fewer under others.
func (c *recorder) times(count int, try func()) {
	for range int(float64(float64(count)*c.share) + c.random.Float64()) {
		if c.ctx.Err() == nil && c.machine.Calls < mostWork && len(c.proof.Differences) < mostDifferences {
			try()
		}
	}
}

// shaken moves every param a little, which shows that none has been folded into the code.
func (c *recorder) shaken() (settings []rules.Setting) {
	for _, p := range c.part.Params.All() {
		value := c.part.Globals.Params[p.Name]
		moved := p.Snap(formula.Significant(float64(value*anyOf(c, []float64{0.75, 1.25}))+p.Step, 3))
		if value == math.Floor(value) {
			moved = p.Snap(math.Ceil(moved))
		}
		settings = append(settings, rules.Setting{Name: p.Name, Value: moved})
	}
	return settings
}

// setup records the cases under one choice of params. mode is -1 for none.
func (c *recorder) setup(mode int, settings []rules.Setting, share float64) {
	t := &testCase{name: "the params as exported", args: []float64{setupCase, float64(mode), float64(len(settings))}}
	var modes []string
	if mode >= 0 {
		modes, t.name = c.part.Modes.Names()[mode:mode+1], "mode "+c.part.Modes.Names()[mode]
	}
	for i, s := range settings {
		t.name, t.args = "other params", append(t.args, float64(i), s.Value)
	}
	r, err := c.part.With(modes, settings)
	if err != nil {
		return
	}
	for _, name := range r.Params.Names() {
		t.results = append(t.results, r.Globals.Params[name])
	}
	c.r, c.share, c.members = r, share, [slots]*member{}
	c.add(t)
	for _, name := range slices.Sorted(maps.Keys(c.Functions)) {
		c.times(8, func() { c.call(name) })
	}
	if mode < 0 && settings == nil {
		c.lookups()
	}
	c.picks()
	if len(r.Creatures.All()) > 0 {
		c.spawns()
		c.actions()
	}
}
