package formula

import (
	"errors"
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
)

// A Scope resolves the references that are not global, given their keys.
// It returns nil for a name that is not its own.
type Scope func(ref *Expr, keys []*Node) (*Node, error)

// A Builder turns Exprs into Nodes that share one set of variables. It is for one goroutine.
type Builder struct {
	Globals *Globals
	OnUse   func(Use) // if set, hears of each param, cell and function that a formula draws on

	defined           map[int]Step
	scratch           []float64
	vars              int
	depth, averaging  int
	built, builtAtTop int
	averaged          uint64 // means that were rolled with a share of the samples
	passing           *Expr  // the argument that is being built
	passed            string // the param that it has turned out to be
}

// A Use is something that a formula drew on.
type Use struct {
	Kind  string // UseParam, UseCell or UseFunction
	Name  string
	Exprs []*Expr // a function's body, or the cell: two for a value between rows
	Node  *Node   // its value
}

// The kinds of [Use].
const (
	UseParam    = "param"
	UseCell     = "cell"
	UseFunction = "function"
)

// NewVar returns an unused variable.
func (b *Builder) NewVar() int {
	b.vars++
	return b.vars - 1
}

// Vars returns how many variables the nodes built so far need.
func (b *Builder) Vars() int { return b.vars }

// Averaging reports whether what is being built is inside a mean.
func (b *Builder) Averaging() bool { return b.averaging > 0 }

// Let evaluates value once, however often body uses it.
func (b *Builder) Let(value *Node, body func(value *Node) (*Node, error)) (*Node, error) {
	switch value.op {
	case opFail:
		return value, nil
	case opConst, opVar:
		return body(value)
	}
	slot := b.NewVar()
	inner, err := body(Var(slot))
	if err != nil || inner.op == opConst || inner.op == opFail {
		return inner, err
	}
	if inner.op == opVar && inner.slot == slot {
		return value, nil
	}
	return &Node{op: opLet, slot: slot, args: []*Node{value, inner}, random: value.random || inner.random}, nil
}

// Build resolves and folds e. An unknown name is an error at once; bad arithmetic becomes
// a node that fails only if it is reached. A scope may call Build again.
func (b *Builder) Build(e *Expr, scope Scope) (*Node, error) {
	if b.depth == 0 {
		b.builtAtTop = b.built
	}
	b.built++
	switch {
	case b.built-b.builtAtTop > MaxExpanded || b.depth > maxDepth:
		return nil, e.Span.Errorf("with its functions, stats and rolls written out, this formula is past the limit of %d operations", MaxExpanded)
	case b.built > maxBuilt:
		return nil, e.Span.Errorf("this fight's formulas come to more than the limit of %d operations: use fewer creatures or line-ups", maxBuilt)
	}
	b.depth++
	n, err := b.build(e, scope)
	b.depth--
	return n, err
}

func (b *Builder) build(e *Expr, scope Scope) (*Node, error) {
	switch e.op {
	case opConst:
		return Const(e.value), nil
	case opFail:
		return Fail(e.Span.Errorf("%s", e.Path[0])), nil
	case opRef:
		return b.reference(e, scope)
	case opQuote:
		n, err := b.Build(e.Args[0], nil)
		b.use(UseCell, e.Path[0], n, e.Args[0])
		return n, err
	case opAnd:
		return b.branch(scope, e.Args[0], e.Args[1], Number(0, e.Span), Truth)
	case opOr:
		return b.branch(scope, e.Args[0], Number(1, e.Span), e.Args[1], Truth)
	case opCall:
		return b.call(e, scope)
	case opNumbered:
		return b.numbered(e, scope)
	}
	if each := amongWords(e); each != nil {
		return b.Build(each, scope)
	}
	return b.operation(e.op, e, scope)
}

func (b *Builder) use(kind, name string, n *Node, exprs ...*Expr) {
	if b.OnUse != nil && n != nil {
		b.OnUse(Use{kind, name, slices.Clone(exprs), n})
	}
}

// all appends the nodes of exprs to nodes.
func (b *Builder) all(nodes []*Node, exprs []*Expr, scope Scope) ([]*Node, error) {
	for _, e := range exprs {
		n, err := b.Build(e, scope)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, n)
	}
	return nodes, nil
}

// branch builds only the branches that can be taken, so the others may name stats that a creature lacks.
func (b *Builder) branch(scope Scope, condition, yes, no *Expr, finish func(*Node) *Node) (*Node, error) {
	test, err := b.Build(condition, scope)
	if err != nil || test.op == opFail {
		return test, err
	}
	branches := []*Expr{yes, no}
	if test.Is(0) {
		branches = branches[1:]
	} else if test.op == opConst {
		branches = branches[:1]
	}
	nodes, err := b.all(make([]*Node, 0, 2), branches, scope)
	if err != nil {
		return nil, err
	}
	return If(test, finish(nodes[0]), finish(nodes[len(nodes)-1])), nil
}

// CheckNumber refuses n, which was built from e, if it is a kind's word.
func (b *Builder) CheckNumber(e *Expr, n *Node) error {
	if name, named := b.Globals.Symbols.Name(n.value); named {
		return e.Span.Errorf("this is %s, a name and not a number: compare it with == or use it as a key", name)
	}
	return nil
}

func (b *Builder) operation(o op, e *Expr, scope Scope) (*Node, error) {
	outer := b.averaging
	if o == opMean {
		b.averaging++
	}
	args, err := b.all(make([]*Node, 0, 3), e.Args, scope)
	b.averaging = outer
	if err != nil {
		return nil, err
	}
	if o != opEqual && o != opNotEqual {
		for i, arg := range args {
			if err := b.CheckNumber(e.Args[i], arg); err != nil {
				return nil, err
			}
		}
	}
	switch {
	case o == opMean:
		return b.mean(e, args[0])
	case o == opClamp:
		return arithmetic(opMin, e, arithmetic(opMax, e, args[0], args[1]), args[2]), nil
	case o == opMin || o == opMax:
		result := args[0]
		for _, arg := range args[1:] {
			result = arithmetic(o, e, result, arg)
		}
		return result, nil
	case o < opNegate:
		return roll(o, e, args...), nil
	}
	return arithmetic(o, e, args...), nil
}

func (b *Builder) mean(e *Expr, n *Node) (*Node, error) {
	if n.op == opConst {
		return n, nil
	}
	mean, err := b.Mean(n)
	switch {
	case errors.Is(err, ErrUndefined):
		return nil, e.Span.Errorf("mean takes dice and stats, not what changes in a fight or was rolled by a let or an argument")
	case errors.Is(err, ErrTooManyOutcomes):
		return nil, Placed(ErrTooManyOutcomes, e.Span) // sampling the argument would not give the whole formula
	case err != nil:
		return nil, err
	}
	return Const(mean), nil
}

func (b *Builder) call(e *Expr, scope Scope) (*Node, error) {
	function, o, err := b.Globals.callee(e)
	switch {
	case err != nil:
		return nil, err
	case o == opIf:
		return b.branch(scope, e.Args[0], e.Args[1], e.Args[2], func(n *Node) *Node { return n })
	case o == opPick:
		return b.pick(e, scope)
	case o == opAggregate:
		return b.aggregate(e, scope)
	case function == nil:
		return b.operation(o, e, scope)
	}
	args, err := b.arguments(e, scope)
	if err != nil {
		return nil, err
	}
	n, err := b.inline(function, args, 0)
	if b.OnUse != nil {
		b.use(UseFunction, e.String(), n, function.Body)
	}
	return n, err
}

// An argument is what a function is called with.
type argument struct {
	node  *Node
	param string // if it is a param as it stands, which counts as read only once the body reads the argument
}

func (b *Builder) arguments(call *Expr, scope Scope) ([]argument, error) {
	args := make([]argument, len(call.Args))
	for i, e := range call.Args {
		b.passing, b.passed = e, ""
		n, err := b.Build(e, scope)
		if err != nil {
			return nil, err
		}
		args[i] = argument{n, b.passed}
	}
	b.passing, b.passed = nil, ""
	return args, nil
}

// noteParam tells of a param that ref stands for, unless ref is only being passed to a function.
func (b *Builder) noteParam(ref *Expr, name string) {
	if ref == b.passing {
		b.passed = name
	} else if name != "" && b.Globals.OnParam != nil {
		b.Globals.OnParam(name)
	}
}

// inline fixes each argument from the given one on, and then builds the function's body.
func (b *Builder) inline(f *Function, args []argument, from int) (*Node, error) {
	if from < len(args) {
		return b.Let(args[from].node, func(fixed *Node) (*Node, error) {
			args[from].node = fixed
			return b.inline(f, args, from+1)
		})
	}
	return b.Build(f.Body, func(ref *Expr, keys []*Node) (*Node, error) {
		if i := slices.Index(f.Args, ref.Path[0]); i >= 0 && len(ref.Path) == 1 {
			b.noteParam(ref, args[i].param)
			return Unkeyed(args[i].node, ref, keys)
		}
		return nil, nil
	})
}

// Unkeyed returns n as what ref means, or an error if ref has keys.
func Unkeyed(n *Node, ref *Expr, keys []*Node) (*Node, error) {
	if len(keys) > 0 {
		return nil, ref.Span.Errorf("%q is a single value, with no keys", ref.Name())
	}
	return n, nil
}

func (b *Builder) pick(e *Expr, scope Scope) (*Node, error) {
	weights, values := make([]*Node, len(e.Args)), make([]*Node, len(e.Args))
	for i, arrow := range e.Args {
		pair, err := b.all(make([]*Node, 0, 2), arrow.Args, scope)
		if err != nil {
			return nil, err
		}
		weights[i], values[i] = pair[0], pair[1]
	}
	return pick(e, weights, values), nil
}

func (b *Builder) reference(ref *Expr, scope Scope) (*Node, error) {
	keys, err := b.all(nil, ref.Args, scope)
	if err != nil {
		return nil, err
	}
	if scope != nil {
		if n, err := scope(ref, keys); n != nil || err != nil {
			return n, err
		}
	}
	g, root := b.Globals, ref.Path[0]
	if table := g.Tables[root]; table != nil && len(ref.Path) > 1 {
		return b.lookup(table, ref, keys)
	}
	value, ok := g.constant(root)
	if !ok || len(ref.Path) > 1 || len(keys) > 0 {
		return nil, g.unknown(ref, Vocabulary{})
	}
	n := Const(value)
	if _, isParam := g.Params[root]; isParam {
		b.use(UseParam, root, n)
		b.noteParam(ref, root)
	}
	return n, nil
}

func (b *Builder) lookup(table *Table, ref *Expr, keys []*Node) (*Node, error) {
	c, err := table.columnFor(ref)
	if c == nil && err == nil {
		err = diag.Span{}.Errorf("table %s could not be read", table.Name)
	}
	if err != nil {
		return nil, err
	}
	n := newNode(opLookup, ref, keys...)
	if n.op == opFail {
		return n, nil
	}
	if !allConstant(keys) {
		n.column = c
		n.random = n.random || slices.ContainsFunc(c.cells, (*Node).Random)
		return n, nil
	}
	var known tableKey
	for i, key := range keys {
		known[i] = key.value
	}
	at, err := c.find(n, known)
	if err != nil {
		return Fail(err), nil
	}
	cell, sources := c.cells[at.row], []*Expr{c.exprs[at.row]}
	if at.along != 0 {
		cell, sources = Const(c.blend(at)), append(sources, c.exprs[at.other])
	}
	if b.OnUse != nil {
		b.use(UseCell, ref.Name()+"["+table.describe(known)+"]", cell, sources...)
	}
	return cell, nil
}
