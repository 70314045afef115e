package combat

import (
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// land applies a landing's damage and its other outputs, and returns the damage that got through shields.
// by is the creature whose action or turn it is.
func (f *Fight) land(by *compile.Actor, l *compile.Landing, damage float64, outputs []float64) (through float64) {
	for i := range l.Before {
		if e := &l.Before[i]; outputs[e.Output] != 0 {
			f.affect(by, e, outputs[e.Output:], 0, l.Cause)
		}
	}
	lost := 0.0
	if l.Harms || !f.unheeded {
		through, lost = f.hit(by, l.Target, damage, l.Harms, l.Cause)
	}
	for i := range l.Effects {
		if e := &l.Effects[i]; outputs[e.Output] != 0 && (f.alive&e.On.Bit != 0 || e.Absent) {
			f.affect(by, e, outputs[e.Output:], lost, l.Cause)
		}
	}
	if len(f.env.Trace) > 0 {
		f.record(Event{Kind: Rolled, Actor: by.Member, Target: l.Target.Member, Cause: l.Cause})
	}
	if len(f.queue) > 0 && f.depth == 0 {
		f.answers = 0
		f.answerQueue()
	}
	return through
}

// hit does damage, which may be none or negative. It returns what got through shields, and the hit points that the target lost.
func (f *Fight) hit(by, target *compile.Actor, damage float64, harms bool, cause *compile.Cause) (through, lost float64) {
	if f.alive&target.Bit == 0 {
		return 0, 0
	}
	guarded := damage > 0 && target.Guarded
	if through = max(0, damage); guarded {
		through = f.absorb(target, damage)
	}
	if !f.unheeded {
		f.suffer(target, by, through, cause)
	}
	if damage < 0 {
		f.heal(by, target, -damage, cause)
		return 0, 0
	}
	hp := &f.env.Vars[target.HP]
	lost = min(through, *hp)
	*hp -= lost
	if harms && (f.counts != nil || f.recording) {
		f.noteHit(by, target, cause, damage, damage-through)
	}
	if guarded {
		f.endSpent(target)
	}
	if *hp <= 0 && f.alive&target.Bit != 0 {
		f.fall(target)
	}
	return through, lost
}

// affect applies one effect, whose output is not 0. lost is what the landing's target lost to its damage.
func (f *Fight) affect(by *compile.Actor, e *compile.Effect, outputs []float64, lost float64, cause *compile.Cause) {
	switch amount := outputs[0]; e.Kind {
	case compile.Heal:
		f.heal(by, e.On, amount, cause)
	case compile.Raise:
		f.raise(by, e.On, amount, cause)
	case compile.Drain:
		if drained := formula.Floor(float64(lost * amount)); drained > 0 {
			f.heal(by, e.On, drained, cause)
		}
	case compile.Damage:
		f.drawn = nil
		f.hit(by, e.On, amount, true, cause)
	case compile.Change:
		f.change(e.On, &e.Cap, amount, cause)
	case compile.Remove:
		if f.env.Vars[e.Status.Present] != 0 {
			f.endStatus(e.On, e.Status)
		}
	case compile.Apply:
		f.applyStatus(by, e, outputs, cause)
	case compile.Retime:
		if f.env.Vars[e.Status.Present] != 0 {
			f.env.Vars[e.Status.Turns] = outputs[1]
		}
	case compile.Revive:
		f.revive(by, e.On, 1, cause)
	case compile.Enter:
		if f.reserve&e.On.Bit != 0 {
			f.bringIn(e.On, cause)
		}
	case compile.Leave:
		f.leave(e.On, cause)
	case compile.Push:
		f.push(by, e, amount, cause)
	case compile.Become:
		f.become(e.On, e.Form, cause)
	case compile.Summon:
		f.summon(e.Pool, cause)
	case compile.Cancel:
		f.verdict.cancelled = true
	case compile.Lessen:
		f.verdict.lessened += amount
	case compile.Redirect:
		f.verdict.redirect = e.On
	}
}

func (f *Fight) heal(by, target *compile.Actor, amount float64, cause *compile.Cause) {
	hp := &f.env.Vars[target.HP]
	gained := max(0, min(amount, f.eval(&target.MaxHP)-*hp))
	*hp += gained
	f.noteHealing(by, target, cause, gained)
}

// raise is healing that gets up one who has fallen.
func (f *Fight) raise(by, target *compile.Actor, amount float64, cause *compile.Cause) {
	if f.alive&target.Bit != 0 {
		f.heal(by, target, amount, cause)
	} else if hp := min(amount, f.eval(&target.MaxHP)); hp > 0 {
		f.revive(by, target, hp, cause)
	}
}

// gainSteadily adds what each turn brings, for one whose gains are all steady.
func (f *Fight) gainSteadily(a *compile.Actor) {
	for i := range a.Gains {
		g := &a.Gains[i]
		if held := &f.env.Vars[g.Slot]; *held+g.Amount.Value < g.Max.Value {
			*held += g.Amount.Value
		} else if *held < g.Max.Value {
			*held = g.Max.Value
		}
	}
}

// change adds to a resource, within its min and its max. One that is already over its max is not cut back.
func (f *Fight) change(a *compile.Actor, r *compile.Cap, amount float64, cause *compile.Cause) {
	before := f.env.Vars[r.Slot]
	after := before + amount
	if most := f.eval(&r.Max); after > most && amount > 0 {
		after = max(before, most)
	} else if after < r.Min {
		after = r.Min
	}
	f.set(a, r, after, cause)
	for _, s := range a.Capping { // the status may go by this resource
		if f.env.Vars[s.Present] != 0 {
			f.cutBack(a, s.Caps)
		}
	}
}

func (f *Fight) set(a *compile.Actor, r *compile.Cap, value float64, cause *compile.Cause) {
	before := f.env.Vars[r.Slot]
	f.env.Vars[r.Slot] = value
	if f.recording && value != before {
		f.record(Event{Kind: Changed, Actor: a.Member, Cause: cause, Name: r.Name, Amount: value - before, Left: value})
	}
}

// cutBack brings hp or resources down to a max that has been lowered.
func (f *Fight) cutBack(a *compile.Actor, caps []compile.Cap) {
	for i := range caps {
		r := &caps[i]
		if most := max(r.Min, f.eval(&r.Max)); f.env.Vars[r.Slot] > most {
			f.set(a, r, most, nil)
			if r.Name == rules.HP && most == 0 && f.alive&a.Bit != 0 {
				f.fall(a)
			}
		}
	}
}
