package formula

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/dist"
)

// A Joint is the exact distribution of several values that are rolled together.
type Joint struct {
	Width  int
	Values []float64 // one row of Width values for each outcome
	P      []float64
}

// Row returns the values of one outcome.
func (j *Joint) Row(outcome int) []float64 { return j.Values[outcome*j.Width:][:j.Width] }

// Column returns the distribution of one of the values.
func (j *Joint) Column(index int) dist.Dist {
	var b dist.Builder
	b.Grow(len(j.P))
	for outcome, p := range j.P {
		b.Add(j.Values[outcome*j.Width+index], p)
	}
	return b.Dist()
}

// Enumerate returns the exact distribution of p's outputs, given its inputs in vars, whose other
// variables it may overwrite. Past work, a count of outcomes handled, it gives [ErrTooManyOutcomes].
func (p *Program) Enumerate(vars []float64, work int) (*Joint, error) {
	e := enumerator{vars: vars, work: float64(work)}
	nodes := make([]*Node, 0, len(p.Steps)+len(p.Outputs))
	for _, step := range p.Steps {
		nodes = append(nodes, step.Node)
	}
	nodes = append(nodes, p.Outputs...)
	if len(p.Steps) == 1 && len(p.Outputs) == 1 && nodes[1].op == opVar && nodes[1].slot == p.Steps[0].Slot {
		return NewProgram(nil, nodes[0]).Enumerate(vars, work) // a rolled stat by itself, as in mean(hp), has no rows to merge
	}
	lastRead := map[int]int{}
	for i, n := range nodes {
		n.Reads(func(slot int) { lastRead[slot] = i })
	}

	// Each node adds a column. A step's column is dropped after its last reader,
	// and rows that then look alike merge, which keeps a chain of lets small.
	const output = -1
	var slots []int
	joint := &Joint{P: []float64{1}}
	for i, n := range nodes {
		var kept, keptSlots []int
		for column, slot := range slots {
			if slot == output || lastRead[slot] > i {
				kept, keptSlots = append(kept, column), append(keptSlots, slot)
			}
		}
		if joint = e.extend(joint, slots, kept, n); e.err != nil {
			return nil, e.err
		}
		slots = append(keptSlots, output) //nolint:gocritic // keptSlots is not used again
		if i < len(p.Steps) {
			slots[len(slots)-1] = p.Steps[i].Slot
		}
	}
	return joint, nil
}

// extend returns the kept columns of joint with the value of n beside them.
func (e *enumerator) extend(joint *Joint, slots, kept []int, n *Node) *Joint {
	next := &Joint{Width: len(kept) + 1}
	var known map[string]int
	if len(kept) < joint.Width && len(joint.P) > 1 {
		known = map[string]int{}
	}
	row := make([]float64, next.Width)
	var key []byte
	for outcome, p := range joint.P {
		values := joint.Row(outcome)
		for column, slot := range slots {
			if slot >= 0 {
				e.vars[slot] = values[column]
			}
		}
		for i, column := range kept {
			row[i] = values[column]
		}
		d := e.dist(n)
		if !e.afford(float64(len(d) * next.Width)) {
			return nil
		}
		next.Values, next.P = slices.Grow(next.Values, len(d)*next.Width), slices.Grow(next.P, len(d))
		for _, o := range d {
			row[len(kept)] = o.Value
			if known != nil {
				key = AppendKey(key[:0], row)
				if same, ok := known[string(key)]; ok {
					next.P[same] += float64(p * o.P)
					continue
				}
				known[string(key)] = len(next.P)
			}
			next.Values, next.P = append(next.Values, row...), append(next.P, float64(p*o.P))
		}
		if len(next.P) > MaxOutcomes {
			e.fail(ErrTooManyOutcomes)
			return nil
		}
	}
	return next
}

// AppendKey appends bytes that identify values, for use as a map key.
func AppendKey(key []byte, values []float64) []byte {
	for _, value := range values {
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(value+0))
	}
	return key
}

// Distribution returns the exact distribution of a formula that sees only globals.
func (g *Globals) Distribution(e *Expr) (dist.Dist, error) {
	b := Builder{Globals: g}
	n, err := b.Build(e, nil)
	if err != nil {
		return nil, err
	}
	d, err := b.Distribution(n, FullWork)
	return d, Placed(err, e.Span)
}

// Placed gives [ErrTooManyOutcomes] a place and advice. Other errors have theirs already.
func Placed(err error, at diag.Span) error {
	if errors.Is(err, ErrTooManyOutcomes) {
		return placedError{at.Errorf("this has %v: the limit is %d values, found in about a second; use fewer or smaller dice", ErrTooManyOutcomes, MaxOutcomes), err}
	}
	return err
}

// A placedError is still [ErrTooManyOutcomes], for callers that can do without the list.
type placedError struct {
	error
	cause error
}

func (e placedError) Unwrap() []error { return []error{e.error, e.cause} }
