package formula

import (
	"errors"
	"math"

	"github.com/steelyard/steelyard/internal/dist"
)

// Samples is how many rolls stand in for a distribution that is too large to list.
const Samples = 50_000

// An Estimate is a distribution, exact or sampled.
type Estimate struct {
	dist.Dist
	Samples int // 0 if it is exact
}

// StandardError is that of the mean.
func (e Estimate) StandardError() float64 {
	if e.Samples == 0 {
		return 0
	}
	mean, variance := e.Mean(), 0.0
	for _, o := range e.Dist {
		variance += float64(o.P * float64((o.Value-mean)*(o.Value-mean)))
	}
	return math.Sqrt(variance / float64(e.Samples))
}

// unlisted is [ErrTooManyOutcomes] for a program that can still be rolled.
type unlisted struct {
	program *Program
	vars    int
	stream  uint64
}

func (unlisted) Error() string { return ErrTooManyOutcomes.Error() }
func (unlisted) Unwrap() error { return ErrTooManyOutcomes }

// OrSampled takes what [Builder.Distribution] returned, and rolls a distribution that was too large to list.
// The rolls are the same every time.
func OrSampled(d dist.Dist, err error) (Estimate, error) { return orSampled(d, err, Samples) }

func orSampled(d dist.Dist, err error, samples int) (Estimate, error) {
	large, ok := errors.AsType[unlisted](err)
	if !ok {
		return Estimate{Dist: d}, err
	}
	var rolled dist.Builder
	env, run, value := Env{Vars: make([]float64, large.vars), Rand: dist.Stream(0, large.stream)}, large.program.Compile(), make([]float64, 1)
	for i := 0; i < samples && env.Err == nil; i++ {
		run(&env, value)
		rolled.Add(value[0], 1/float64(samples))
	}
	return Estimate{rolled.Dist(), samples}, env.Err
}

// An Average is a mean, exact or sampled.
type Average struct {
	Value   float64
	Sampled bool
}

// Add adds a multiple of another.
func (a *Average) Add(other Average, weight float64) {
	a.Value, a.Sampled = a.Value+float64(weight*other.Value), a.Sampled || other.Sampled
}

// Average returns the mean of n, exactly if that takes no more than one of so many shares of [FullWork], and otherwise by rolling.
func (b *Builder) Average(n *Node, shares int) (Average, error) {
	const leastWork, leastSamples = 200, 16
	work := max(leastWork, FullWork/shares)
	d, err := b.Distribution(n, min(work, outlineWork))
	if errors.Is(err, ErrTooManyOutcomes) {
		if o, ok := b.outline(n, new(maxOutlined), min(work, outlineWork)); ok {
			return Average{Value: o.mean}, nil
		}
		if work > outlineWork {
			d, err = b.Distribution(n, work)
		}
	}
	if large, ok := errors.AsType[unlisted](err); ok && shares > 1 {
		b.averaged++ // the errors of many rough means must not all lean one way
		large.stream = b.averaged
		err = large
	}
	e, err := orSampled(d, err, max(leastSamples, Samples/shares))
	return Average{e.Mean(), e.Samples > 0}, err
}

// An outline is what arithmetic tells of a value, without a list of its outcomes.
type outline struct {
	mean, low, high float64
	whole           bool
}

// Mean returns the exact mean of n. Sums and multiples of plain dice have one however large they are.
func (b *Builder) Mean(n *Node) (float64, error) {
	d, err := b.Distribution(n, FullWork)
	if errors.Is(err, ErrTooManyOutcomes) {
		if o, ok := b.outline(n, new(maxOutlined), outlineWork); ok {
			return o.mean, nil
		}
	}
	return d.Mean(), err
}

// maxOutlined is how many operations an outline looks at, since stats that use each other twice over double them.
const maxOutlined = 200

// outlineWork is the budget for listing one part of an outline.
const outlineWork = FullWork / maxOutlined

func (b *Builder) outline(n *Node, budget *int, work int) (outline, bool) {
	if *budget--; *budget < 0 {
		return outline{}, false
	}
	switch n.op {
	case opVar:
		if step, ok := b.defined[n.slot]; ok {
			return b.outline(step.Node, budget, work)
		}
	case opRandint, opDice:
		if allConstant(n.args) {
			t, err := n.term(n.args[0].value, n.args[1].value)
			low, high := t.base+float64(t.count), t.base+float64(float64(t.count)*float64(t.sides))
			return outline{(low + high) / 2, low, high, true}, err == nil
		}
	case opAdd, opSubtract, opMultiply, opDivide, opFloor, opMax:
		x, ok := b.outline(n.args[0], budget, work)
		y, alsoOK := x, true
		if len(n.args) > 1 {
			y, alsoOK = b.outline(n.args[1], budget, work)
		}
		if o, known := x.combined(n.op, y); ok && alsoOK && known {
			return o, finite(o.low) && finite(o.high)
		}
	}
	d, err := b.Distribution(n, work)
	whole := true
	for _, o := range d {
		whole = whole && o.Value == math.Trunc(o.Value)
	}
	return outline{d.Mean(), d.Min(), d.Max(), whole}, err == nil
}

// combined applies an operation where that is linear, and so holds even if x and y share rolls.
func (x outline) combined(o op, y outline) (outline, bool) {
	switch {
	case o == opFloor && x.whole, o == opMax && x.low >= y.high:
		return x, true
	case o == opAdd, o == opSubtract, o == opMultiply && x.low == x.high, (o == opMultiply || o == opDivide) && y.low == y.high:
		a, b, c, d := apply(o, x.low, y.low), apply(o, x.low, y.high), apply(o, x.high, y.low), apply(o, x.high, y.high)
		return outline{apply(o, x.mean, y.mean), min(a, b, c, d), max(a, b, c, d), x.whole && y.whole && o != opDivide}, true
	}
	return outline{}, false
}
