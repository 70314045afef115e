package combat

import (
	"math/bits"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/rules"
)

// MaxAnswers is how many reactions and hooks one moment may lead to, and how many actions one may lead to by then.
// docs/limits.md states it for users.
const MaxAnswers = 1000

// A trigger is something that has happened, for reactions and hooks to answer.
type trigger struct {
	moments          rules.Moment
	subject, source  *compile.Actor // either may be nil
	move             *compile.Move
	status           *compile.Borne // that was applied, or has ended
	damage, overkill float64
	lets             []int
	outputs          []float64
}

// A verdict is what the answers to a hit have done to it.
type verdict struct {
	cancelled bool
	lessened  float64
	redirect  *compile.Actor
}

// answering is what a fight keeps while reactions and hooks are under way. None of it outlasts a step.
type answering struct {
	depth            int // of answers within answers
	answers, sequels int
	verdict          verdict
	move             *compile.Move // under way

	// What is answered only once the action or the hooks under way are done.
	attacked, falls, hurt uint64
	suffered              [rules.MaxCreatures]suffering
	queue                 []trigger
}

type suffering struct {
	damage, overkill float64
	by               *compile.Actor
	move             *compile.Move
}

// reachMoment lets everyone answer a moment of the turn or the round. subject may be nil.
func (f *Fight) reachMoment(moment rules.Moment, subject *compile.Actor) {
	if f.m.Moments&moment != 0 {
		f.answerMoment(moment, subject, true, true)
	}
}

func (f *Fight) answerMoment(moment rules.Moment, subject *compile.Actor, creatures, groups bool) {
	if f.m.Moments&moment != 0 && !f.over() {
		f.tell(&trigger{moments: moment, subject: subject}, creatures, groups)
		f.answerAftermath()
	}
}

// close ends a turn or a round: creatures answer, the bearers' statuses tick and expire, and then groups answer.
func (f *Fight) close(moment rules.Moment, subject *compile.Actor, bearers uint64) {
	f.answerMoment(moment, subject, true, false)
	for rest := bearers & f.afflicted; rest != 0; rest &= rest - 1 {
		a := f.m.Actors[bits.TrailingZeros64(rest)]
		if a.Ticks&moment != 0 && (!f.decided || moment == rules.RoundEnd) {
			f.tickStatuses(a, moment)
		}
		f.expireStatuses(a, moment)
	}
	if len(f.m.Scripts) > 0 {
		f.answerMoment(moment, subject, false, true)
	}
}

// announce lets everyone answer something that is happening.
func (f *Fight) announce(t trigger) verdict {
	if f.m.Moments&t.moments == 0 {
		return verdict{}
	}
	return f.tell(&t, true, true)
}

// tell goes to the subject first, then to the other creatures, and last to the groups.
func (f *Fight) tell(t *trigger, creatures, groups bool) verdict {
	sequels := f.sequels
	if f.depth == 0 {
		f.answers, f.sequels = 0, 0
	}
	slots := f.env.Vars[f.plan.Trigger.Damage:f.plan.Trigger.End]
	bottom, outer := len(f.numbers), f.verdict
	f.numbers, f.verdict = append(f.numbers, slots...), verdict{}
	f.show(t, slots)
	f.depth++

	others := f.m.Answerers
	if t.subject != nil && creatures {
		f.answer(t.subject, t)
		if others &^= t.subject.Bit; f.m.Onlooked&t.moments == 0 {
			others = 0
		}
	}
	for ; others != 0 && creatures; others &= others - 1 {
		f.answer(f.m.Actors[bits.TrailingZeros64(others)], t)
	}
	for i := 0; i < len(f.m.Scripts) && groups; i++ {
		f.runScript(&f.m.Scripts[i], t)
	}

	if f.depth--; f.depth == 0 {
		f.sequels = sequels // the action under way goes on with its own count
	}
	copy(slots, f.numbers[bottom:])
	v := f.verdict
	f.numbers, f.verdict = f.numbers[:bottom], outer
	return v
}

// show sets what formulas see as trigger.
func (f *Fight) show(t *trigger, slots []float64) {
	vars, at := f.env.Vars, &f.plan.Trigger
	clear(slots)
	vars[at.Damage], vars[at.Overkill] = t.damage, t.overkill
	if t.subject != nil {
		vars[at.Subject], vars[at.Source] = float64(t.subject.Index), float64(t.subject.Index)
	}
	if t.source != nil {
		vars[at.Source] = float64(t.source.Index)
	}
	if t.move != nil {
		copy(vars[at.Tags:], t.move.Tags)
		if t.move.Cause.Kind != compile.CauseAction {
			vars[at.Reaction] = 1
		}
	}
	for i, output := range t.lets {
		if output > 0 {
			vars[at.Lets+i] = t.outputs[output]
		}
	}
}

// answer runs those of a's hooks that hold, and then its first usable reaction.
func (f *Fight) answer(a *compile.Actor, t *trigger) {
	moments, standing := t.moments&a.Moments, f.alive&a.Bit
	if standing == 0 {
		if moments &= rules.Falling | rules.Ended; a != t.subject {
			return
		}
	}
	if moments == 0 {
		return
	}
	for i := range a.Hooks {
		if e := &a.Hooks[i]; f.alive&standing == standing && f.matches(e, t, moments) {
			f.respond(a, e, t, false)
		}
	}
	free := standing == 0
	for i := range a.Reactions {
		e := &a.Reactions[i]
		if !f.matches(e, t, moments) {
			continue
		}
		if free = free || f.canAct(a); !free {
			return
		}
		used := f.respond(a, e, t, false)
		if used {
			return
		}
	}
}

func (f *Fight) runScript(s *compile.Script, t *trigger) {
	for i := range s.Hooks {
		if e := &s.Hooks[i]; (!f.decided || t.moments&rules.Falling != 0) && f.matches(e, t, t.moments) {
			f.respond(s.Actor, e, t, true)
		}
	}
}

func (f *Fight) matches(e *compile.Entry, t *trigger, moments rules.Moment) bool {
	if t.source != nil && e.From&t.source.Bit == 0 {
		moments &^= rules.Blows
	}
	switch {
	case e.On&moments == 0 || t.subject != nil && e.Of&t.subject.Bit == 0:
		return false
	case f.env.Err != nil || t.moments&(rules.Targeted|rules.Incoming) != 0 && (f.verdict.cancelled || f.verdict.redirect != nil):
		return false
	case t.status != nil:
		return e.Status == t.status
	}
	return e.Open(f.env.Vars)
}

// respond uses an entry if it is usable, and reports whether it was.
func (f *Fight) respond(a *compile.Actor, e *compile.Entry, t *trigger, scripted bool) bool {
	focus := anyone // or, in answer to a blow or a fall, those whom it was between
	if t.moments&(rules.Blows|rules.Falling) != 0 {
		if focus = t.source.Bit&f.m.Sides[1-a.Side] | t.subject.Bit; !scripted {
			focus &^= a.Bit
		}
	}
	f.rollsBy(a)
	o, candidates := f.pickUsable(a, e, focus)
	if candidates == 0 {
		return false
	}
	f.answers++
	if action := o.Move.Action; f.answers > MaxAnswers {
		f.failLoop(action.Span.Errorf("%s is still being set off after the limit of %d answers to one thing, so the rules loop: "+
			"give it a cost, a cooldown or a condition such as not trigger.reaction", action.Name, MaxAnswers))
		return false
	}
	f.perform(a, choice{option: o, candidates: candidates, focus: focus})
	return true
}

// suffer notes a hit, for those who answer the whole action or a fall.
func (f *Fight) suffer(target, by *compile.Actor, damage float64, cause *compile.Cause) {
	s := &f.suffered[target.Index]
	if f.hurt&target.Bit == 0 {
		*s = suffering{}
	}
	f.hurt, s.damage, s.overkill = f.hurt|target.Bit, s.damage+damage, max(0, damage-f.env.Vars[target.HP])
	if s.by == nil || by != target {
		s.by, s.move = by, f.move
	}
	if f.depth == 0 && cause.Kind == compile.CauseAction {
		f.attacked |= target.Bit
	}
}

// answerAftermath lets everyone answer what was put off: whole actions, falls, and statuses that came or went.
func (f *Fight) answerAftermath() {
	if f.m.Moments != 0 && f.depth == 0 {
		f.answerAll()
	}
}

func (f *Fight) answerAll() {
	f.answers = 0
	for f.attacked|f.falls != 0 || len(f.queue) > 0 {
		f.queueSufferings()
		f.answerQueue()
	}
	f.hurt = 0
}

func (f *Fight) queueSufferings() {
	for rest := f.attacked | f.falls; rest != 0; rest &= rest - 1 {
		a := f.m.Actors[bits.TrailingZeros64(rest)]
		t := trigger{subject: a, source: a}
		if s := &f.suffered[a.Index]; f.hurt&a.Bit != 0 {
			t.damage, t.overkill, t.source, t.move = s.damage, s.overkill, s.by, s.move
		}
		if f.attacked&a.Bit != 0 {
			t.moments = rules.Attacked
			if t.damage > 0 {
				t.moments |= rules.Damaged
			}
		}
		if f.falls&a.Bit != 0 {
			t.moments |= rules.Falling
		}
		f.queue = append(f.queue, t)
	}
	f.attacked, f.falls, f.hurt = 0, 0, 0
}

// answerQueue empties the queue, in order. All that comes of it counts towards one limit.
func (f *Fight) answerQueue() {
	f.depth++
	for len(f.queue) > 0 {
		t := f.queue[0]
		f.queue = f.queue[:copy(f.queue, f.queue[1:])]
		if f.alive&t.subject.Bit != 0 {
			t.moments &^= rules.Falling // somebody has got it up already
		}
		f.announce(t)
	}
	f.depth--
}
