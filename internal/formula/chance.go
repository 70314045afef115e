package formula

import "math"

// A term is plain dice or a randint whose arguments are known. Both sampling and enumeration start from it.
type term struct {
	base         float64 // added to the dice
	count, sides int     // no dice if count is 0
}

// term checks the arguments of dice or a randint.
func (n *Node) term(a, b float64) (term, error) {
	if n.op == opRandint {
		low, high := 0-Floor(-a), Floor(b)
		switch {
		case low > high:
			return term{}, n.errorf("randint has no whole number from %s to %s: put the lower bound first", Format(a), Format(b))
		case high-low >= MaxSides || math.Abs(low) > 1e15:
			return term{}, n.errorf("randint from %s to %s is wider than the limit of %d", Format(a), Format(b), MaxSides)
		case low == high:
			return term{base: low}, nil
		}
		return term{low - 1, 1, int(high-low) + 1}, nil
	}
	count, sides := Floor(a), Floor(b)
	switch {
	case count < 1 || sides < 1:
		return term{}, nil
	case sides == 1:
		return term{base: count}, nil
	case count > MaxDice || sides > MaxSides:
		return term{}, n.tooManyDice(count, sides)
	}
	return term{0, int(count), int(sides)}, nil
}

func (n *Node) tooManyDice(count, sides float64) error {
	return n.errorf("%s dice of %s sides is past the limit of %d dice of %d sides", Format(count), Format(sides), MaxDice, MaxSides)
}

// weightsTotal checks the weights of a pick.
func (n *Node) weightsTotal(weights []float64) (float64, error) {
	total := 0.0
	for _, w := range weights {
		if w < 0 {
			return 0, n.errorf("a weight in pick is %s, and weights cannot be negative", Format(w))
		}
		total += w
	}
	if total == 0 || !finite(total) {
		return 0, n.errorf("the weights in pick add up to %s, so there is nothing to pick", Format(total))
	}
	return total, nil
}

// roll returns a node for chance, dice or a randint, folded if it can give only one value.
func roll(o op, e *Expr, args ...*Node) *Node {
	n := newNode(o, e, args...)
	if n.op == opFail {
		return n
	}
	n.random = true
	if !allConstant(args) {
		return n
	}
	if o == opChance {
		if p := args[0].value; p <= 0 || p >= 1 {
			return Const(truth(p >= 1))
		}
		return n
	}
	if o == opPool {
		p, err := n.pool(constants(args))
		if err != nil {
			return Fail(err)
		}
		if value, ok := p.certain(); ok {
			return Const(value)
		}
		return n
	}
	t, err := n.term(args[0].value, args[1].value)
	switch {
	case err != nil:
		return Fail(err)
	case t.count == 0:
		return Const(t.base)
	}
	return n
}

// pick returns a node whose arguments are all the weights, then all the values.
func pick(e *Expr, weights, values []*Node) *Node {
	n := newNode(opPick, e, weights...)
	if n.op == opFail {
		return n
	}
	if len(weights) == 1 && weights[0].op == opConst && weights[0].value > 0 {
		return values[0]
	}
	n.args, n.random = append(n.args, values...), true
	return n
}
