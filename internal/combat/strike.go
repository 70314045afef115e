package combat

import "github.com/steelyard/steelyard/internal/compile"

// strike rolls one landing and lands it. If it is the whole of a move, that is noted as used.
func (f *Fight) strike(a *compile.Actor, l *compile.Landing, named *compile.Cause) {
	t := l.Roll.Only.Load()
	if t == nil || !f.quiet {
		if l.Whole {
			f.noteUse(a, l.Cause, l.Target.Member, named)
		}
		if t != nil && f.env.Walk != nil && named == nil && !f.mode.Direct && f.env.Err == nil {
			f.walkStrike(a, l, t)
			return
		}
		outputs := f.drawSlowly(l.Roll)
		f.land(a, l, outputs[0], outputs)
		return
	}
	random := f.env.Rand.Uint64()
	if damage := t.Scratches.Draw(random); f.unheeded && f.alive&l.Target.Bit != 0 && f.isScratch(l, damage) {
		f.scratch(l, damage)
	} else {
		f.landDrawn(a, l, t, random)
	}
}

func (f *Fight) landDrawn(a *compile.Actor, l *compile.Landing, t *compile.Table, random uint64) {
	if l.Whole {
		f.noteUse(a, l.Cause, nil, nil)
	}
	outputs := t.Row(t.Alias.Draw(random))
	f.drawn = t
	f.land(a, l, outputs[0], outputs)
}

// isScratch reports whether an outcome's only effect is damage that its target survives.
func (f *Fight) isScratch(l *compile.Landing, damage int32) bool {
	return damage >= 0 && f.env.Vars[l.HP] > float64(damage) && f.afflicted&l.Guarded == 0
}

func (f *Fight) scratch(l *compile.Landing, damage int32) {
	f.env.Vars[l.HP] -= float64(damage)
	if l.Index < len(f.scratches) {
		f.scratches[l.Index].add(damage)
	}
}
