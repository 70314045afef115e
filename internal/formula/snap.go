package formula

import "math"

// Snap returns how near a value must be to x to count as x. It forgives the error of binary
// fractions, which grows with the numbers, and never joins two whole numbers.
func Snap(x float64) float64 {
	if x = math.Abs(x); x <= 1e5 {
		return 1e-9
	}
	return min(float64(x*1e-14), 0.1)
}

// Floor rounds down as formulas do: a value a hair under a whole number is that number.
func Floor(x float64) float64 { return math.Floor(x + Snap(x)) }

// AtLeast is x >= y as formulas compare.
func AtLeast(x, y float64) bool { return x >= y-Snap(y) }

// AtMost is x <= y as formulas compare.
func AtMost(x, y float64) bool { return x <= y+Snap(y) }

func same(x, y float64) bool { return AtLeast(x, y) && AtMost(x, y) }

// nearWhole returns the whole number that x counts as, or else x.
func nearWhole(x float64) float64 {
	if whole := Floor(x); same(x, whole) {
		return whole
	}
	return x
}

func mod(x, divisor float64) float64 {
	x, divisor = nearWhole(x), nearWhole(divisor)
	if 0 <= x && x < 1<<40 && 0 < divisor && divisor < 1<<40 && x == math.Trunc(x) && divisor == math.Trunc(divisor) {
		return float64(int64(x) % int64(divisor)) // many times quicker
	}
	remainder := math.Mod(x, divisor)
	if size := math.Abs(remainder); min(size, math.Abs(divisor)-size) <= Snap(x) {
		return 0
	}
	if (remainder < 0) != (divisor < 0) {
		remainder += divisor
	}
	return remainder
}

// compileComparison returns nil unless n is a comparison. Against a constant, the snap is worked out once.
func (n *Node) compileComparison(left, right Func) Func {
	if n.op < opLess {
		return nil
	}
	y, constant := n.args[1].Constant()
	if !constant {
		switch n.op {
		case opLess:
			return func(e *Env) float64 { return truth(!AtLeast(left(e), right(e))) }
		case opLessEqual:
			return func(e *Env) float64 { return truth(AtMost(left(e), right(e))) }
		case opGreater:
			return func(e *Env) float64 { return truth(!AtMost(left(e), right(e))) }
		case opGreaterEqual:
			return func(e *Env) float64 { return truth(AtLeast(left(e), right(e))) }
		}
		return nil
	}
	low, high := y-Snap(y), y+Snap(y)
	if slot, isVar := n.args[0].Variable(); isVar {
		switch n.op {
		case opLess:
			return func(e *Env) float64 { return truth(e.Vars[slot] < low) }
		case opLessEqual:
			return func(e *Env) float64 { return truth(e.Vars[slot] <= high) }
		case opGreater:
			return func(e *Env) float64 { return truth(e.Vars[slot] > high) }
		case opGreaterEqual:
			return func(e *Env) float64 { return truth(e.Vars[slot] >= low) }
		}
	}
	switch n.op {
	case opLess:
		return func(e *Env) float64 { return truth(left(e) < low) }
	case opLessEqual:
		return func(e *Env) float64 { return truth(left(e) <= high) }
	case opGreater:
		return func(e *Env) float64 { return truth(left(e) > high) }
	case opGreaterEqual:
		return func(e *Env) float64 { return truth(left(e) >= low) }
	}
	wanted := n.op == opEqual
	return func(e *Env) float64 { x := left(e); return truth((low <= x && x <= high) == wanted) }
}
