package conform

import (
	"maps"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/formula"
)

// The engine and the exported code take the same draws in the same order, but the engine knows the params
// and stats when it compiles, and leaves out a roll that cannot matter. This file finds which rolls those were.
// It also orders the stats of a spawn by what they read, so there each stat has a stream of its own.

// A site is one roll of a formula, by the calls that lead to it, for one target or (at 0) for all.
type site struct{ path, target int }

// A draw is one random number, and where it was taken.
type draw struct {
	site
	nth          int
	stat         string  // the one that is being worked out, in a spawn
	value, short float64 // short falls the same way, and takes less room
}

// An aligner runs cases on the lowered rules.
type aligner struct {
	*driver
	machine ir.Machine
	test    ir.Value
	paths   map[step]int
	terms   map[*ir.Func]bool

	// Of the run under way.
	c            *testCase
	source       func(at draw) float64
	draws        []draw
	taken        map[site]int
	chances      []float64
	args, checks int
	target       int
	asked        float64 // the argument of the latest chance or below
	differs      string
}

type step struct {
	from int
	call *ir.Expr
}

func newAligner(d *driver) *aligner {
	a := &aligner{driver: d, paths: map[step]int{}, terms: map[*ir.Func]bool{}}
	m := d.module
	for _, name := range []string{"chance", "die", "roll", "dice", "randint", "pick", "pool", "below"} {
		a.terms[m.Func(name)] = true
	}
	before := func(f *ir.Func, do func(args []ir.Value)) {
		a.machine.Hooks[f] = func(args []ir.Value) ir.Value {
			do(args)
			return a.machine.Run(f, args...)
		}
	}
	a.machine.Hooks = map[*ir.Func]func([]ir.Value) ir.Value{
		m.Func("random"): func([]ir.Value) ir.Value { return ir.Value{Number: a.draw()} },
		m.Func("expect"): a.expect,
		m.Func("next"): func([]ir.Value) ir.Value {
			a.args++
			return ir.Value{Number: a.c.args[a.args-1]}
		},
	}
	for name, target := range map[string]int{"Resolve": 2, "Land": 2, "CanTarget": 3} {
		before(m.Func(name), func(args []ir.Value) {
			a.target = 1 + slices.IndexFunc(a.creatures().Items, func(v ir.Value) bool { return &v.Items[0] == &args[target].Items[0] })
		})
	}
	before(m.Func("below"), func(args []ir.Value) { a.asked = args[1].Number })
	before(m.Func("chance"), func(args []ir.Value) { a.asked, a.chances = args[1].Number, append(a.chances, args[1].Number) })
	a.test = ir.Zero(ir.Type{Kind: ir.Record, Struct: m.Context()})
	return a
}

func (a *aligner) expect(args []ir.Value) ir.Value {
	a.checks++
	if a.differs == "" && a.checks <= len(a.c.results) {
		got, wanted := args[2], a.c.results[a.checks-1]
		if a.machine.Run(a.module.Func("agree"), got, ir.Value{Number: wanted}).Number == 0 {
			a.differs = args[1].Text + " is " + formula.Format(got.Number) + ", and the engine gave " + formula.Format(wanted)
		}
	}
	return ir.Value{}
}

func (a *aligner) draw() float64 {
	calls, d := a.machine.Path, draw{site: site{target: a.target}}
	for _, call := range calls {
		if stat := a.Settlers[call.Func]; stat != "" && a.c.streams != nil {
			d.stat, d.path = stat, 0
			continue
		}
		next := step{d.path, call}
		if a.paths[next] == 0 {
			a.paths[next] = len(a.paths) + 1
		}
		if d.path = a.paths[next]; a.terms[call.Func] {
			break
		}
	}
	d.nth = a.taken[d.site]
	a.taken[d.site]++
	d.value = a.source(d)
	// A chance is recorded just on its side of the line, so that the least change to it shows.
	switch caller := calls[len(calls)-2].Func.Text; {
	case caller == "chance" && d.value < a.asked:
		d.short = max(0, math.Floor(float64(a.asked*1e4)-0.01)/1e4)
	case caller == "chance":
		d.short = min(math.Ceil(float64(a.asked*1e4)+0.01)/1e4, 1-1e-9)
	case caller == "below":
		d.short = formula.Significant((math.Floor(d.value*a.asked)+0.5)/a.asked, 1+len(formula.Format(a.asked)))
	default:
		d.short = math.Floor(d.value*1e6) / 1e6
	}
	a.draws = append(a.draws, d)
	return d.value
}

// run plays a case from a copy of the creatures, and reports whether it gave the engine's results.
func (a *aligner) run(c *testCase, creatures ir.Value, source func(at draw) float64) bool {
	a.c, a.source, a.draws, a.taken, a.chances, a.args, a.checks, a.target, a.differs = c, source, nil, map[site]int{}, nil, 0, 0, 1, ""
	*a.creatures() = creatures.Clone()
	a.machine.Run(a.module.Func("play"), a.test)
	if a.differs == "" && a.checks != len(c.results) {
		a.differs = "it has other statuses than the engine gave"
	}
	for _, p := range c.chances {
		if a.differs == "" && !slices.ContainsFunc(a.chances, func(q float64) bool { return math.Abs(p-q) < 1e-9 }) {
			a.differs = "the engine rolled a chance of " + formula.Format(p) + " that it does not"
		}
	}
	return a.differs == ""
}

// creatures is the second field of the driver's Test.
func (a *aligner) creatures() *ir.Value { return &a.test.Items[1] }

func among(sites []site, at site) bool {
	return slices.Contains(sites, at) || slices.Contains(sites, site{path: at.path})
}

// engineDraws gives the engine's draws in order, but for some sites.
func (c *testCase) engineDraws(except []site) func(at draw) float64 {
	streams := map[string]dist.Rand{"": c.stream}
	maps.Copy(streams, c.streams)
	return func(at draw) float64 {
		if among(except, at.site) {
			return 0.5
		}
		stream := streams[at.stat]
		value := stream.Float64()
		streams[at.stat] = stream
		return value
	}
}

// leftOut reports whether the case comes out right, whatever is drawn at some sites.
func (a *aligner) leftOut(c *testCase, start ir.Value, sites []site) bool {
	if !a.run(c, start, c.engineDraws(sites)) {
		return false
	}
	if sites == nil {
		return true
	}
	kept := slices.DeleteFunc(slices.Clone(a.draws), func(d draw) bool { return among(sites, d.site) })
	for _, filler := range []float64{0, 1 - 1e-9, 0.25} {
		if !a.run(c, start, func(at draw) float64 {
			if i := slices.IndexFunc(kept, func(d draw) bool { return d.site == at.site && d.nth == at.nth }); i >= 0 {
				return kept[i].value
			}
			return filler
		}) {
			return false
		}
	}
	return true
}

// search tries the smallest sets of sites first, and leaves the run that fitted as the last.
func (a *aligner) search(c *testCase, start ir.Value) bool {
	const leastSets, mostSets, work = 64, 5000, 1_000_000
	queue, until := [][]site{nil}, a.machine.Calls+work
	for i := 0; i < len(queue) && (i < leastSets || a.machine.Calls < until); i++ {
		sites := queue[i]
		if a.leftOut(c, start, sites) {
			return true
		}
		drawn := a.draws
		// Sites are added in the order that they come up, so that each set is made once.
		from := 0
		if sites != nil {
			from = 1 + slices.IndexFunc(drawn, func(d draw) bool { return among(sites[len(sites)-1:], d.site) })
		}
		var more []site
		for _, d := range drawn[from:] {
			if among(sites, d.site) {
				continue
			}
			more = append(more, site{path: d.path})
			if c.args[0] == areaCase {
				more = append(more, d.site)
			}
		}
		for at, next := range more {
			if slices.Index(more, next) == at && len(queue) < mostSets {
				queue = append(queue, append(slices.Clip(sites), next))
			}
		}
	}
	return false
}

// align gives a case its draws, and plays it. If no draws give the engine's results, it says how they differ.
func (a *aligner) align(c *testCase) (difference string) {
	start := a.creatures().Clone()
	fitted := a.search(c, start)
	if !fitted {
		a.leftOut(c, start, nil)
	}
	difference, draws := a.differs, a.draws
	replay := func(value func(d draw) float64) bool {
		c.draws = nil
		for _, d := range draws {
			c.draws = append(c.draws, value(d))
		}
		return a.run(c, start, func(draw) float64 { return c.draws[min(len(a.draws), len(c.draws)-1)] })
	}
	if draws != nil && (!fitted || !replay(func(d draw) float64 { return d.short })) {
		replay(func(d draw) float64 { return d.value })
	}
	return difference
}
