package formula

import (
	"errors"

	"github.com/steelyard/steelyard/internal/dist"
)

// ErrTooManyOutcomes is the error of an enumeration that would pass its budget or [MaxOutcomes].
var ErrTooManyOutcomes = errors.New("too many outcomes to list exactly")

// An enumerator finds distributions from the leaves up. That is exact because a node's
// arguments share no rolls: whatever is shared is a variable, and is fixed to each value in turn.
type enumerator struct {
	vars []float64
	work float64 // what is left of the budget, in outcomes handled
	err  error
}

func (e *enumerator) fail(err error) dist.Dist {
	if e.err == nil {
		e.err = err
	}
	return nil
}

// afford charges for work before it is done, so that a hopeless job is refused at once.
func (e *enumerator) afford(work float64) bool {
	if e.work -= work; e.work < 0 {
		e.fail(ErrTooManyOutcomes)
	}
	return e.err == nil
}

func (e *enumerator) dist(n *Node) dist.Dist {
	if !n.random && (n.op >= opNegate || n.op == opIf || n.op == opLet) && e.err == nil {
		if value := e.value(n); e.err == nil {
			return dist.Point(value)
		}
	}
	if !e.afford(1) {
		return nil
	}
	switch n.op {
	case opConst:
		return dist.Point(n.value)
	case opVar:
		return dist.Point(e.vars[n.slot])
	case opFail:
		return e.fail(n.err)
	case opLet:
		if !n.args[1].random {
			return e.mapped(n)
		}
		return e.mixture(n.args[:1], func(values []float64) dist.Dist {
			e.vars[n.slot] = values[0]
			return e.dist(n.args[1])
		})
	case opIf:
		return e.mixture([]*Node{Truth(n.args[0])}, func(values []float64) dist.Dist {
			return e.dist(n.args[2-int(values[0])])
		})
	case opChance:
		return e.mixture(n.args, func(values []float64) dist.Dist {
			p := min(1, max(0, values[0]))
			return dist.FromWeights(0, []float64{1 - p, p})
		})
	case opRandint, opDice:
		return e.mixture(n.args, func(values []float64) dist.Dist { return e.dice(n, values) })
	case opPool:
		return e.mixture(n.args, func(values []float64) dist.Dist { return e.pool(n, values) })
	case opPick:
		return e.mixture(n.args[:len(n.args)/2], func(weights []float64) dist.Dist { return e.pick(n, weights) })
	case opLookup:
		return e.mixture(n.args, func(values []float64) dist.Dist { return e.lookup(n, values) })
	}
	return e.arithmetic(n)
}

// mapped is dist for a let whose body rolls nothing, as most of a blow's arithmetic is.
func (e *enumerator) mapped(let *Node) dist.Dist {
	values := e.dist(let.args[0])
	if len(values) > 1 && !e.afford(2*float64(len(values))) {
		return nil
	}
	var result dist.Builder
	result.Grow(len(values))
	for _, o := range values {
		if e.vars[let.slot] = o.Value; e.err == nil {
			result.Add(e.value(let.args[1]), o.P)
		}
	}
	return e.finish(&result)
}

// value is dist for a node that rolls nothing. It costs as much of the budget, and allocates nothing.
func (e *enumerator) value(n *Node) float64 {
	switch {
	case n.op == opConst:
		e.afford(1)
		return n.value
	case n.op == opVar:
		e.afford(1)
		return e.vars[n.slot]
	case n.op == opLet && e.afford(1):
		e.vars[n.slot] = e.value(n.args[0])
		return e.value(n.args[1])
	case n.op == opIf && e.afford(1+2*truth(!n.args[0].Boolean())):
		return e.value(n.args[1+int(truth(e.value(n.args[0]) == 0))])
	case n.op < opNegate:
		return e.dist(n).Min()
	}
	x, y := e.value(n.args[0]), 0.0
	if len(n.args) > 1 {
		y = e.value(n.args[1])
	}
	if !e.afford(2) {
		return 0
	}
	value := apply(n.op, x, y)
	if !finite(value) {
		e.fail(n.arithmeticError(x, y))
	}
	return value + 0
}

// mixture blends what given returns for every combination of the nodes' values.
func (e *enumerator) mixture(nodes []*Node, given func(values []float64) dist.Dist) dist.Dist {
	parts, values, cases := make([]dist.Dist, len(nodes)), make([]float64, len(nodes)), 1.0
	for i, n := range nodes {
		if parts[i] = e.dist(n); e.err != nil {
			return nil
		}
		values[i], cases = parts[i][0].Value, cases*float64(len(parts[i]))
	}
	if cases == 1 {
		return given(values)
	}
	var mixed dist.Builder
	var combine func(index int, p float64)
	combine = func(index int, p float64) {
		if index == len(parts) {
			if d := given(values); e.afford(float64(len(d))) {
				mixed.Mix(d, p)
			}
			return
		}
		for _, o := range parts[index] {
			if values[index] = o.Value; e.err == nil {
				combine(index+1, float64(p*o.P))
			}
		}
	}
	if e.afford(cases) {
		combine(0, 1)
	}
	return e.finish(&mixed)
}

func (e *enumerator) finish(b *dist.Builder) dist.Dist {
	if e.err != nil {
		return nil
	}
	d := b.Dist()
	if len(d) > MaxOutcomes {
		return e.fail(ErrTooManyOutcomes)
	}
	return d
}

// tightLoop is the cost of one step of plain array arithmetic, next to handling an outcome.
const tightLoop = 1.0 / 32

func (e *enumerator) dice(n *Node, values []float64) dist.Dist {
	t, err := n.term(values[0], values[1])
	count, width := float64(t.count), float64(float64(t.count)*float64(t.sides))
	steps := count * width / 4
	switch {
	case err != nil:
		return e.fail(err)
	case t.count == 0:
		return dist.Point(t.base)
	case width > MaxOutcomes || !e.afford(width+float64(steps*tightLoop)):
		return e.fail(ErrTooManyOutcomes)
	case t.count == 1:
		return dist.Uniform(t.base+1, t.sides)
	}
	return dist.Dice(t.count, t.sides)
}

func (e *enumerator) pick(n *Node, weights []float64) dist.Dist {
	total, err := n.weightsTotal(weights)
	if err != nil {
		return e.fail(err)
	}
	var mixed dist.Builder
	for i, w := range weights {
		if w > 0 {
			if d := e.dist(n.args[len(weights)+i]); e.afford(float64(len(d))) {
				mixed.Mix(d, w/total)
			}
		}
	}
	return e.finish(&mixed)
}

func (e *enumerator) lookup(n *Node, keys []float64) dist.Dist {
	var known tableKey
	copy(known[:], keys)
	at, err := n.column.find(n, known)
	switch {
	case err != nil:
		return e.fail(err)
	case at.along != 0:
		return dist.Point(n.column.blend(at))
	}
	return e.dist(n.column.cells[at.row])
}

var certainZero = dist.Point(0)

func (e *enumerator) arithmetic(n *Node) dist.Dist {
	xs, ys := e.dist(n.args[0]), certainZero
	if len(n.args) > 1 {
		ys = e.dist(n.args[1])
	}
	pairs := float64(float64(len(xs)) * float64(len(ys)))
	if (n.op == opAdd || n.op == opSubtract) && min(len(xs), len(ys)) > 1 && xs.Packed() && ys.Packed() {
		if !e.afford(float64(pairs*tightLoop) + float64(len(xs)+len(ys))) {
			return nil
		}
		if n.op == opSubtract {
			ys = negated(ys)
		}
		return dist.Sum(xs, ys)
	}
	if !e.afford(pairs) {
		return nil
	}
	var result dist.Builder
	result.Grow(int(pairs))
	for _, x := range xs {
		for _, y := range ys {
			value := apply(n.op, x.Value, y.Value)
			if !finite(value) {
				return e.fail(n.arithmeticError(x.Value, y.Value))
			}
			result.Add(value, float64(x.P*y.P))
		}
	}
	return e.finish(&result)
}

func negated(d dist.Dist) dist.Dist {
	flipped := make(dist.Dist, len(d))
	for i, o := range d {
		flipped[len(d)-1-i] = dist.Outcome{Value: 0 - o.Value, P: o.P}
	}
	return flipped
}
