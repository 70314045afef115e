package compile

import (
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Landing is everything that an action does to one target, or a hook to its bearer, as one roll.
// The first output is the damage to the target, which is negative where it is absorbed.
type Landing struct {
	Roll    *Roll
	HP      int    // the target's, kept at hand
	Guarded uint64 // the target, if a status of its own may answer damage
	Index   int    // in Plan.Landings
	Target  *Actor
	Harms   bool // whether it can do damage at all
	Whole   bool // it is all of a simple move
	Last    bool // it is the only landing of a simple or direct move
	Cause   *Cause

	Before  []Effect // what gets the target into the fight
	Effects []Effect
	Lets    []int // the output of each of the ruleset's TriggerLets, or 0; nil if nobody answers it

	mayHeal bool // its damage may be negative
}

// OnlyHeals reports whether all that l does is heal its target, up to a max that never changes.
func (l *Landing) OnlyHeals() bool {
	return !l.Harms && len(l.Before) == 0 && len(l.Effects) == 1 && l.Effects[0].Kind == Heal && l.Effects[0].On == l.Target && l.Target.MaxHP.Kind == Constant
}

// An EffectKind says what an [Effect] does with its output.
type EffectKind uint8

// The kinds of effect.
const (
	Heal  EffectKind = iota
	Raise            // healing that gets the fallen up
	Damage
	Drain
	Change
	Remove
	Apply  // its outputs are stacks, turns, shield, and then the sources
	Retime // its second output is the turns that a status has left
	Revive
	Enter
	Leave
	Push
	Become
	Summon
	Cancel
	Lessen
	Redirect
)

// An Effect says what to do with one of a landing's outputs, when that is not 0.
type Effect struct {
	Kind   EffectKind
	Absent bool // it works on one who is not standing
	Output int
	On     *Actor

	Cap    // of the resource that it changes; Max is also that of stacks
	Status *Borne
	Form   int
	Pool   *Pool
	Source *formula.Expr // for an error
}

// A draft is a landing whose outputs are still being gathered.
type draft struct {
	*compiler
	Landing
	scene   scene
	steps   []formula.Step
	outputs []*formula.Node
	labels  []string
}

// draft starts on the effects on a target. absent says that it may be meant for one who is not standing.
func (c *compiler) draft(target *Actor, hook *rules.Hook, s scene, absent bool) *draft {
	d := &draft{compiler: c, Landing: Landing{Target: target, HP: target.HP}, scene: s.withLets(hook.Let)}
	if target.Guarded {
		d.Guarded = target.Bit
	}
	damage := d.damage(target, hook.Damage)
	d.Harms = !damage.Is(0)
	d.output(damage, "damage")
	d.rising(target, &hook.Effects)
	d.Before, d.Effects = d.Effects, nil
	d.besidesDamage(target, &hook.Effects, absent)
	return d
}

func (c *compiler) actionLanding(m *Move, s scene) *Landing {
	action := m.Action
	d := c.draft(s.target, &action.Hook, s, (m.Fallen|m.Reserve|m.Whatever)&s.target.Bit != 0)
	if d.Cause = m.Cause; d.Harms {
		d.add(Effect{Kind: Drain, On: s.self}, formula.NotNegative(c.buildOr(0, action.Drain, d.scene)), "drain")
	}
	d.rising(s.self, &action.Self)
	d.add(Effect{Kind: Damage, On: s.self}, d.damage(s.self, action.Self.Damage), "damage")
	d.besidesDamage(s.self, &action.Self, s.scripted)
	d.addIf(Effect{Kind: Cancel, On: s.self, Absent: true}, action.Cancel, "cancel")
	d.add(Effect{Kind: Lessen, On: s.self, Absent: true}, d.amount(action.Lessen, d.scene), "lessen")
	d.addIf(Effect{Kind: Redirect, On: s.target}, action.Redirect, "redirect")
	for i := 0; m.Answered && i < len(c.plan.Rules.TriggerLets); i++ {
		d.Lets = append(d.Lets, 0)
		if n := c.let(d.scene.lets, c.plan.Rules.TriggerLets[i]); n != nil {
			d.Lets[i] = len(d.outputs)
			d.output(n, "")
		}
	}
	return d.done()
}

// hook compiles effects on a itself. It is nil if they come to nothing.
func (c *compiler) hook(a *Actor, hook *rules.Hook, s scene, name, kind string) *Landing {
	d := c.draft(a, hook, s, s.absent)
	if !d.Harms && len(d.Before)+len(d.Effects) == 0 {
		return nil
	}
	d.Cause = c.cause(a, name, kind)
	return d.done()
}

func (d *draft) done() *Landing {
	program := formula.NewProgram(append(d.scene.lets.rolled(), d.steps...), d.outputs...)
	program.Labels = d.labels
	l := d.Landing
	l.Roll, l.Index = d.roll(program), len(d.plan.Landings)
	d.plan.Landings = append(d.plan.Landings, &l)
	return &l
}

func (d *draft) output(n *formula.Node, label string) {
	d.outputs, d.labels = append(d.outputs, n), append(d.labels, label)
}

// add adds an effect unless its amount is always 0.
func (d *draft) add(e Effect, amount *formula.Node, label string) {
	if amount.Is(0) {
		return
	}
	e.Output = len(d.outputs)
	d.output(amount, label)
	d.Effects = append(d.Effects, e)
	e.On.healable = e.On.healable || e.Kind == Heal || e.Kind == Raise || e.Kind == Drain
}

// addIf adds an effect that is written as a condition, if it is written at all.
func (d *draft) addIf(e Effect, condition *formula.Expr, label string) {
	d.add(e, formula.Truth(d.buildOr(0, condition, d.scene)), label)
}

// damage rounds down each type's amount, and then applies what the target takes of that type.
func (d *draft) damage(target *Actor, parts []rules.Damage) *formula.Node {
	total := formula.Const(0)
	for _, part := range parts {
		amount := d.amount(part.Amount, d.scene)
		if amount.Is(0) {
			continue
		}
		where, keys := part.Amount, []*formula.Node(nil)
		if part.Type != nil {
			where, keys = part.Type, []*formula.Node{d.build(part.Type, d.scene)}
		}
		if taken := d.must(d.keyed(scene{}, target, where, rules.DamageTaken, keys)); !taken.Is(1) {
			amount = formula.Trunc(formula.Multiply(part.Amount, amount, taken))
			if !d.neverNegative(taken) {
				target.healable, d.mayHeal = true, true
			}
		}
		total = formula.Add(part.Amount, total, amount)
	}
	return total
}

// neverNegative reports whether n is sure to be 0 or more, from what is known at spawn.
func (c *compiler) neverNegative(n *formula.Node) bool {
	d, err := c.b.Distribution(n, leastWork)
	return err == nil && d.Min() >= 0
}

func (d *draft) rising(on *Actor, effects *rules.Effects) {
	d.addIf(Effect{Kind: Revive, On: on, Absent: true}, effects.Revive, "revive")
	d.addIf(Effect{Kind: Enter, On: on, Absent: true}, effects.Enter, "enter")
}

func (d *draft) besidesDamage(on *Actor, effects *rules.Effects, absent bool) {
	s, healing := d.scene, Effect{Kind: Heal, On: on}
	if s.falling && absent && on == s.self {
		healing.Kind, healing.Absent, d.m.Rising = Raise, true, true
	}
	d.add(healing, d.amount(effects.Heal, s), "heal")
	for _, change := range effects.Change {
		if r := on.resource(change.Name); r != nil { // mana burn does nothing to a creature without mana
			if amount := d.build(change.Formula, s); !amount.Is(0) {
				d.add(Effect{Kind: Change, On: on, Absent: absent || r.Shared != "", Cap: d.cap(on, change.Name)}, amount, change.Name)
			}
		}
	}
	for _, removal := range effects.Remove {
		if status := on.status(removal.Status); status != nil {
			d.add(Effect{Kind: Remove, On: on, Absent: absent, Status: status}, formula.Truth(d.buildOr(1, removal.When, s)), removal.Status.Name)
		}
	}
	for _, application := range effects.Apply {
		d.apply(on, application, absent && application.Status.Stays)
	}
	if d.plan.Rules.Order == rules.OrderTimeline {
		d.add(Effect{Kind: Push, On: on, Absent: absent, Source: effects.Push}, formula.Trunc(d.buildOr(0, effects.Push, s)), "push")
	}
	if form, can := on.formOf[effects.Become]; can {
		d.add(Effect{Kind: Become, On: on, Absent: absent, Form: form}, formula.Truth(d.buildOr(1, effects.Become.When, s)), "become")
	}
	if summon := effects.Summon; summon != nil {
		d.add(Effect{Kind: Summon, On: s.self, Absent: true, Pool: d.pool(s.self, summon)}, formula.Truth(d.buildOr(1, summon.When, s)), "summon")
	}
	d.addIf(Effect{Kind: Leave, On: on, Absent: absent}, effects.Leave, "leave")
}

// settled gives n a step of its own if it needs one to be read twice.
func (d *draft) settled(n *formula.Node, name string) *formula.Node {
	if n.Settled() {
		return n
	}
	d.steps = append(d.steps, formula.Step{Name: name, Slot: d.b.NewVar(), Node: n})
	return formula.Var(d.steps[len(d.steps)-1].Slot)
}

func (d *draft) apply(on *Actor, application rules.Application, absent bool) {
	status, slots := application.Status, on.status(application.Status)
	if slots == nil {
		return // the outlook has shown that it never takes hold
	}
	holds := formula.Truth(d.buildOr(1, application.When, d.scene))
	if holds.Is(0) {
		return
	}
	if application.Retimes() {
		d.add(Effect{Kind: Retime, On: on, Absent: absent, Status: slots}, holds, status.Name)
		d.output(formula.Amount(d.build(application.Turns, d.scene)), "turns")
		return
	}
	applying := scene{self: on, source: d.scene.self}
	holds = d.settled(formula.If(holds, formula.Truth(d.buildOr(1, status.When, applying)), formula.Const(0)), status.Name)
	// Nothing more is rolled for a status that misses, so that all its misses are one outcome.
	ifHolds := func(n *formula.Node) *formula.Node { return formula.If(holds, n, formula.Const(0)) }
	most := d.maxStacks(status)
	if status.MaxStacks == nil && application.Stacks == nil {
		most = 1
	}
	stacks := ifHolds(formula.Trunc(d.buildOr(1, application.Stacks, d.scene)))
	if stacks.Is(0) {
		return
	}
	if status.Turns.Mentions(rules.Stacks) || status.Absorb.Mentions(rules.Stacks) {
		stacks = d.settled(stacks, "")
		had := formula.Var(slots.Stacks)
		applying.stacks = formula.Max(had, formula.Min(formula.Const(most), formula.Add(nil, had, stacks)))
	}
	d.add(Effect{Kind: Apply, On: on, Absent: absent, Status: slots, Cap: Cap{Max: Scalar{Value: most}}}, stacks, "stacks")

	turns := formula.Const(NoLimit)
	if application.Turns != nil {
		turns = formula.Amount(d.build(application.Turns, d.scene))
	} else if status.Turns != nil {
		turns = formula.Amount(d.build(status.Turns, applying))
	}
	d.output(ifHolds(turns), "turns")
	d.output(ifHolds(formula.Amount(d.buildOr(0, status.Absorb, applying))), "absorb")
	for _, mention := range status.Sources {
		d.output(ifHolds(d.build(mention, applying)), mention.Name())
	}
}
