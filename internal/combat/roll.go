package combat

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
)

// A roll is a program that a fight runs. Where its inputs can take only a few values, it is
// enumerated once for each combination that comes up, and then drawn with one random number.
// Which way it goes depends only on the plan and those values, never on what ran before,
// so a seed plays the same fight on any worker.
type roll struct {
	only    atomic.Pointer[table] // the table of a roll without inputs, once built
	tables  []atomic.Pointer[table]
	keys    []key
	program *formula.Program
	run     func() func(*formula.Env, []float64)
	results int // the first of the variables that hold its outputs when it is run directly
}

type key struct {
	slot   int
	values []float64
}

type table struct {
	alias dist.Alias
	// scratches has each outcome's first output if that is all there is to it, and otherwise infinity.
	scratches []float64
	formula.Joint
	largest float64 // of the first output
}

// untabled marks a combination of inputs that has too many outcomes, or one that is an error.
var untabled = &table{}

const (
	maxDomain     = 128  // values of one input
	maxTables     = 4096 // combinations of inputs
	maxPlanTables = 1 << 22
	tableWork     = 200_000 // the budget for enumerating a roll, shared among its tables
	leastWork     = 5_000
)

var counting = func() []float64 {
	values := make([]float64, maxDomain)
	for i := range values {
		values[i] = float64(i)
	}
	return values
}()

func upTo(most int) []float64 { return counting[:most+1] }

func (c *compiler) roll(p *formula.Program) *roll {
	for _, slot := range p.Inputs {
		c.reads(slot)
	}
	r := &roll{program: p, run: sync.OnceValue(p.Compile), results: c.b.Vars()}
	for range p.Outputs {
		c.b.NewVar()
	}
	c.rolls = append(c.rolls, r)
	c.grow(1)
	return r
}

// key gives a roll room for its tables, if it is to have them.
func (c *compiler) key(r *roll) {
	if len(r.program.Inputs) > 0 && !r.program.Random() {
		return
	}
	count := 1
	for _, slot := range r.program.Inputs {
		values := c.domain(slot)
		if count *= len(values); count == 0 || count > min(maxTables, max(1, maxPlanTables-c.tables)) {
			r.keys = nil
			return
		}
		r.keys = append(r.keys, key{slot, values})
	}
	c.tables += count
	r.tables = make([]atomic.Pointer[table], count)
}

// domain returns a variable's possible values, or nil if they are many or unknown.
func (c *compiler) domain(slot int) []float64 {
	values, known := c.domains[slot]
	if known || c.changing[slot] {
		return values
	}
	if d, err := c.b.Distribution(formula.Var(slot), leastWork); err == nil && len(d) <= maxDomain {
		for _, o := range d {
			values = append(values, o.Value)
		}
	}
	c.domains[slot] = values
	return values
}

// table returns the roll's table for its inputs as they stand, or nil.
func (f *Fight) table(r *roll) *table {
	if r.tables == nil {
		return nil
	}
	index := 0
	for _, k := range r.keys {
		value := f.env.Vars[k.slot]
		at, found := int(value-k.values[0]), true
		if uint(at) >= uint(len(k.values)) || k.values[at] != value {
			at, found = slices.BinarySearch(k.values, value)
		}
		if !found {
			return nil
		}
		index = index*len(k.values) + at
	}
	t := r.tables[index].Load()
	if t == nil {
		t = f.fetchTable(r.program, max(leastWork, tableWork/len(r.tables)))
		if t != untabled && len(r.keys) == 0 {
			r.only.Store(t)
		}
		r.tables[index].Store(t)
	}
	if t == untabled {
		return nil
	}
	return t
}

func newTable(joint *formula.Joint) *table {
	t := &table{Joint: *joint}
	for i := 0; i < len(t.Values); i += t.Width {
		t.largest = max(t.largest, t.Values[i])
	}
	return t
}

func (t *table) findScratches() {
	t.scratches = make([]float64, len(t.P))
	for outcome := range t.scratches {
		row := t.Row(outcome)
		if t.scratches[outcome] = row[0]; row[0] < 0 || slices.ContainsFunc(row[1:], func(x float64) bool { return x != 0 }) {
			t.scratches[outcome] = math.Inf(1)
		}
	}
}

// draw returns the outputs of a roll. They hold until the same roll is drawn again.
func (f *Fight) draw(r *roll) []float64 {
	if t := r.only.Load(); t != nil && f.quiet {
		return t.Row(t.alias.Draw(f.env.Rand.Uint64()))
	}
	return f.drawSlowly(r)
}

func (f *Fight) drawSlowly(r *roll) []float64 {
	var t *table
	if !f.mode.Direct {
		t = f.table(r)
		if t == nil && f.env.Walk != nil && r.program.Random() {
			t = f.enumerate(r)
		}
	}
	f.drawn = t
	results := f.env.Vars[r.results:][:len(r.program.Outputs)]
	switch {
	case f.env.Err != nil:
		clear(results)
	case t == nil:
		r.run()(&f.env, results)
	case f.env.Walk != nil:
		return t.Row(f.env.Walk.Pick(t.P, 1))
	default:
		row := t.Row(t.alias.Draw(f.env.Rand.Uint64()))
		if f.env.Tracing {
			f.findDice(r, row, results)
		}
		return row
	}
	return results
}

// enumerate gives a walk one branch for each outcome of a roll that has no table, rather than one for each die.
func (f *Fight) enumerate(r *roll) *table {
	const mostKept = 1 << 21
	f.key = f.key[:0]
	for _, slot := range r.program.Inputs {
		f.key = formula.AppendKey(f.key, f.env.Vars[slot:slot+1])
	}
	if t := f.enumerated[r][string(f.key)]; t != nil {
		return t
	}
	joint, err := r.program.Enumerate(f.env.Vars, f.mode.Work)
	if err != nil {
		f.env.Fail(err)
		return nil
	}
	f.Work += len(joint.Values) + len(r.program.Steps)*len(joint.P)
	if f.kept += len(joint.Values) + len(f.key); f.enumerated == nil || f.kept > mostKept {
		f.enumerated, f.kept = map[*roll]map[string]*table{}, 0
	}
	if f.enumerated[r] == nil {
		f.enumerated[r] = map[string]*table{}
	}
	t := newTable(joint)
	f.enumerated[r][string(f.key)] = t
	return t
}

// findDice rolls from a second stream until the dice give the outcome that was drawn, so that a log can show them.
func (f *Fight) findDice(r *roll, outcome, results []float64) {
	const patience = 200_000
	f.env.Rand, f.second = f.second, f.env.Rand
	before := len(f.env.Trace)
	for range patience {
		if r.run()(&f.env, results); slices.Equal(results, outcome) {
			break
		}
		f.env.Trace = f.env.Trace[:before]
	}
	f.env.Rand, f.second = f.second, f.env.Rand
}

func (f *Fight) assign(a assignment) {
	for i, value := range f.draw(a.roll) {
		f.env.Vars[a.slots[i]] = value
	}
}
