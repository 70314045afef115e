package formula

import "slices"

// A Step gives a variable its value: a let, or a stat that is rolled.
type Step struct {
	Name string // for logs
	Slot int
	Node *Node
}

// A Program is steps, run in order, and then outputs that are rolled together.
type Program struct {
	Steps   []Step
	Outputs []*Node
	Labels  []string // optional names of the outputs, for logs
	Inputs  []int    // the variables that it reads and does not set, in rising order
}

// NewProgram returns the program for outputs, without the steps that they do not need.
func NewProgram(steps []Step, outputs ...*Node) *Program {
	p := &Program{Outputs: outputs}
	needed := map[int]bool{}
	need := func(slot int) { needed[slot] = true }
	for _, output := range outputs {
		output.Reads(need)
	}
	for _, step := range slices.Backward(steps) {
		if needed[step.Slot] {
			delete(needed, step.Slot)
			step.Node.Reads(need)
			p.Steps = append(p.Steps, step)
		}
	}
	slices.Reverse(p.Steps)
	for slot := range needed {
		p.Inputs = append(p.Inputs, slot)
	}
	slices.Sort(p.Inputs)
	return p
}

// After returns p with those of steps that set its inputs run first.
func (p *Program) After(steps []Step) *Program {
	return NewProgram(slices.Concat(steps, p.Steps), p.Outputs...)
}

// Random reports whether running p can roll anything.
func (p *Program) Random() bool {
	return slices.ContainsFunc(p.Outputs, (*Node).Random) ||
		slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Node.random })
}

// Compile returns a function that runs p once and stores its outputs. It allocates nothing unless it is traced.
func (p *Program) Compile() func(env *Env, outputs []float64) {
	steps, outputs := make([]Func, len(p.Steps)), make([]Func, len(p.Outputs))
	operands := make([]operand, len(outputs))
	for i, step := range p.Steps {
		steps[i] = step.Node.Compile()
	}
	for i, output := range p.Outputs {
		outputs[i] = output.Compile()
		operands[i] = output.operand(outputs[i])
	}
	return func(env *Env, results []float64) {
		if env.Tracing {
			p.trace(env, steps, outputs, results)
			return
		}
		for i, step := range steps {
			env.Vars[p.Steps[i].Slot] = step(env)
		}
		for i, output := range operands {
			results[i] = output.get(env)
		}
	}
}

// trace runs the program, and names each roll after the step or output that made it.
func (p *Program) trace(env *Env, steps, outputs []Func, results []float64) {
	run := func(f Func, name string) (float64, []Roll) {
		first := len(env.Trace)
		value := f(env)
		made := env.Trace[first:]
		for i := range made {
			made[i].Name = name
		}
		return value, made
	}
	for i, step := range p.Steps {
		value, made := run(steps[i], step.Name)
		env.Vars[step.Slot] = value
		if step.Name != "" && (len(made) != 1 || made[0].Value != value) {
			env.Trace = append(env.Trace, Roll{Name: step.Name, Value: value, Truth: step.Node.Boolean()})
		}
	}
	for i, output := range outputs {
		label := ""
		if i < len(p.Labels) {
			label = p.Labels[i]
		}
		results[i], _ = run(output, label)
	}
}
