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
		return n.compileIf(args)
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

// An operand is a Func that makes no call for a variable, which most leaves of a formula are.
type operand struct {
	run  Func
	slot int
}

func (n *Node) operand(run Func) operand {
	if n.op == opVar {
		return operand{slot: n.slot}
	}
	return operand{run: run}
}

func (o operand) get(e *Env) float64 {
	if o.run == nil {
		return e.Vars[o.slot]
	}
	return o.run(e)
}

func (n *Node) compileIf(args []Func) Func {
	condition, yes, no := n.args[0].operand(args[0]), n.args[1].operand(args[1]), n.args[2].operand(args[2])
	if value, constant := n.args[1].Constant(); constant {
		return func(e *Env) float64 {
			if condition.get(e) != 0 {
				return value
			}
			return no.get(e)
		}
	}
	if value, constant := n.args[2].Constant(); constant {
		return func(e *Env) float64 {
			if condition.get(e) != 0 {
				return yes.get(e)
			}
			return value
		}
	}
	return func(e *Env) float64 {
		if condition.get(e) != 0 {
			return yes.get(e)
		}
		return no.get(e)
	}
}

// compileCommon spares the commonest operations a trip through apply.
func (n *Node) compileCommon(args []Func) Func {
	last := len(args) - 1
	left, right := n.args[0].operand(args[0]), n.args[last].operand(args[last])
	if y, constant := n.args[last].Constant(); constant {
		if fast := n.compileWithConstant(left, y); fast != nil {
			return fast
		}
	}
	if x, constant := n.args[0].Constant(); constant && n.op != opSubtract && n.op != opDivide { // the rest commute
		if fast := n.compileWithConstant(right, x); fast != nil {
			return fast
		}
	}
	switch n.op {
	case opFloor:
		return func(e *Env) float64 { return Floor(left.get(e)) }
	case opNot:
		return func(e *Env) float64 { return truth(left.get(e) == 0) }
	case opAdd:
		return func(e *Env) float64 { x, y := left.get(e), right.get(e); return n.checked(e, x+y, x, y) }
	case opSubtract:
		return func(e *Env) float64 { x, y := left.get(e), right.get(e); return n.checked(e, x-y, x, y) }
	case opMultiply:
		return func(e *Env) float64 { x, y := left.get(e), right.get(e); return n.checked(e, float64(x*y), x, y) }
	case opDivide:
		return func(e *Env) float64 { x, y := left.get(e), right.get(e); return n.checked(e, x/y, x, y) }
	}
	return n.compileComparison(args[0], args[last])
}

func (n *Node) compileWithConstant(other operand, y float64) Func {
	switch n.op {
	case opMax:
		return func(e *Env) float64 { return max(other.get(e), y) }
	case opMin:
		return func(e *Env) float64 { return min(other.get(e), y) }
	case opAdd:
		return func(e *Env) float64 { x := other.get(e); return n.checked(e, x+y, x, y) }
	case opSubtract:
		return func(e *Env) float64 { x := other.get(e); return n.checked(e, x-y, x, y) }
	case opMultiply:
		return func(e *Env) float64 { x := other.get(e); return n.checked(e, float64(x*y), x, y) }
	case opDivide:
		return func(e *Env) float64 { x := other.get(e); return n.checked(e, x/y, x, y) }
	}
	return nil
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
