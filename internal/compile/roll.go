package compile

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
)

// A Roll is a program that a fight runs. Where its inputs can take only a few values, it is
// enumerated once for each combination that comes up, and then drawn with one random number.
// Which way it goes depends only on the plan and those values, never on what ran before,
// so a seed plays the same fight on any worker.
type Roll struct {
	Only    atomic.Pointer[Table] // the table of a roll without inputs, once built
	tables  []atomic.Pointer[Table]
	keys    []key
	Program *formula.Program
	Run     func() func(*formula.Env, []float64)
	Results int // the first of the slots that hold its outputs when it is run directly
}

type key struct {
	slot   int
	values []float64
}

// A Table is every outcome of a roll, for given inputs.
type Table struct {
	Alias     dist.Alias
	Scratches Scratches
	formula.Joint
	Largest float64 // of the first output
}

// untabled marks a combination of inputs that has too many outcomes, or one that is an error.
var untabled = &Table{}

const (
	maxDomain     = 128  // values of one input
	maxTables     = 4096 // combinations of inputs
	smallCount    = 7    // a resource has tables for the whole numbers up to this, as charges, slots and pips are
	maxGuessed    = 128  // combinations of inputs, where that is a guess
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

func (c *compiler) roll(p *formula.Program) *Roll {
	for _, slot := range p.Inputs {
		c.reads(slot)
	}
	r := &Roll{Program: p, Run: sync.OnceValue(p.Compile), Results: c.b.Vars()}
	for range p.Outputs {
		c.b.NewVar()
	}
	c.rolls = append(c.rolls, r)
	c.grow(1)
	return r
}

// key gives a roll room for its tables, if it is to have them.
func (c *compiler) key(r *Roll) {
	if len(r.Program.Inputs) > 0 && !r.Program.Random() {
		return
	}
	count, most := 1, min(maxTables, max(1, maxPlanTables-c.tables))
	for _, slot := range r.Program.Inputs {
		values := c.domain(slot)
		if c.counters[slot] {
			values, most = upTo(smallCount), min(most, maxGuessed)
		}
		if count *= len(values); count == 0 || count > most {
			r.keys = nil
			return
		}
		r.keys = append(r.keys, key{slot, values})
	}
	c.tables += count
	r.tables = make([]atomic.Pointer[Table], count)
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

// Table returns a roll's table for its inputs as they stand, or nil. It may overwrite the roll's own slots.
func (p *Plan) Table(r *Roll, vars []float64) *Table {
	if r.tables == nil {
		return nil
	}
	index := 0
	for _, k := range r.keys {
		value := vars[k.slot]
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
		t = p.tables.fetch(r.Program, vars, max(leastWork, tableWork/len(r.tables)))
		if t != untabled && len(r.keys) == 0 {
			r.Only.Store(t)
		}
		r.tables[index].Store(t)
	}
	if t == untabled {
		return nil
	}
	return t
}

// NewTable returns a table that can be walked but not drawn from.
func NewTable(joint *formula.Joint) *Table {
	t := &Table{Joint: *joint}
	for i := 0; i < len(t.Values); i += t.Width {
		t.Largest = max(t.Largest, t.Values[i])
	}
	return t
}
