package formula

// A Func evaluates a formula once. It holds no state, so goroutines may share it.
type Func func(*Env) float64

// Compile returns closures that evaluate n without allocating.
func (n *Node) Compile() Func {
	args := make([]Func, len(n.args))
	for i, arg := range n.args {
		args[i] = arg.Compile()
	}
	value, slot := n.value, n.slot
	switch n.op {
	case opConst:
		return func(*Env) float64 { return value }
	case opVar:
		return func(e *Env) float64 { return e.Vars[slot] }
	case opFail:
		return func(e *Env) float64 { return e.Fail(n.err) }
	case opLet:
		bound, body := args[0], args[1]
		return func(e *Env) float64 {
			e.Vars[slot] = bound(e)
			return body(e)
		}
	case opIf:
		condition, yes, no := args[0], args[1], args[2]
		return func(e *Env) float64 {
			if condition(e) != 0 {
				return yes(e)
			}
			return no(e)
		}
	case opChance:
		p := args[0]
		return func(e *Env) float64 { return e.chance(p(e)) }
	case opRandint, opDice:
		return n.compileDice(args[0], args[1])
	case opPool:
		return n.compilePool(args)
	case opPick:
		return n.compilePick(args[:len(args)/2], args[len(args)/2:])
	case opLookup:
		return n.compileLookup(args)
	}
	if fast := n.compileCommon(args); fast != nil {
		return fast
	}
	return func(e *Env) float64 {
		x, y := args[0](e), 0.0
		if len(args) > 1 {
			y = args[1](e)
		}
		return n.checked(e, apply(n.op, x, y), x, y)
	}
}

func (n *Node) checked(e *Env, result, x, y float64) float64 {
	if finite(result) {
		return result
	}
	return n.fail(e, x, y)
}

//go:noinline
func (n *Node) fail(e *Env, x, y float64) float64 { return e.Fail(n.arithmeticError(x, y)) }

// compileCommon spares the commonest operations a trip through apply.
func (n *Node) compileCommon(args []Func) Func {
	left, right := args[0], args[len(args)-1]
	if limit, constant := n.args[len(args)-1].Constant(); constant && n.op == opMax {
		return func(e *Env) float64 { return max(left(e), limit) }
	}
	switch n.op {
	case opFloor:
		return func(e *Env) float64 { return Floor(left(e)) }
	case opAdd:
		return func(e *Env) float64 { x, y := left(e), right(e); return n.checked(e, x+y, x, y) }
	case opSubtract:
		return func(e *Env) float64 { x, y := left(e), right(e); return n.checked(e, x-y, x, y) }
	case opMultiply:
		return func(e *Env) float64 { x, y := left(e), right(e); return n.checked(e, float64(x*y), x, y) }
	case opDivide:
		return func(e *Env) float64 { x, y := left(e), right(e); return n.checked(e, x/y, x, y) }
	}
	return n.compileComparison(left, right)
}

func (n *Node) compileDice(a, b Func) Func {
	if allConstant(n.args) {
		t, _ := n.term(n.args[0].value, n.args[1].value) // roll has checked it
		return func(e *Env) float64 { return e.roll(n, t) }
	}
	return func(e *Env) float64 {
		t, err := n.term(a(e), b(e))
		if err != nil {
			return e.Fail(err)
		}
		return e.roll(n, t)
	}
}

func (n *Node) compilePick(weights, values []Func) Func {
	return func(e *Env) float64 {
		first := len(e.weights)
		for _, weight := range weights {
			w := weight(e)
			e.weights = append(e.weights, w)
		}
		mine := e.weights[first:]
		e.weights = e.weights[:first]
		total, err := n.weightsTotal(mine)
		if err != nil {
			return e.Fail(err)
		}
		value := values[e.Pick(mine, total)](e)
		if e.Tracing {
			e.Trace = append(e.Trace, Roll{Formula: "pick", Value: value})
		}
		return value
	}
}

func (n *Node) compileLookup(keys []Func) Func {
	c, cells := n.column, n.column.compiled()
	return func(e *Env) float64 {
		var known tableKey
		for i, key := range keys {
			known[i] = key(e)
		}
		at, err := c.find(n, known)
		switch {
		case err != nil:
			return e.Fail(err)
		case at.along != 0:
			return c.blend(at)
		}
		return cells[at.row](e)
	}
}
