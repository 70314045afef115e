package combat

import "unsafe"

// cursorWords is a cursor as numbers. The line after it does not compile unless they fill it exactly.
type cursorWords [unsafe.Sizeof(cursor{}) / 4]uint32

var _ = [1]struct{}{}[unsafe.Sizeof(cursor{})%4]

// stateHead is how many numbers of a state come before its slots.
const stateHead = 1 + len(cursorWords{})

type alignedCursor struct {
	_ [0]uint32
	cursor
}

// Save appends the fight's state to buffer. Fights with equal states have the same future,
// the limit on rounds aside: the round is part of a state only if a formula reads it or, as the last value, if play is timed.
// All states of one matchup have the same length.
func (f *Fight) Save(buffer []float64) []float64 {
	at := alignedCursor{cursor: f.cursor}
	if f.Outcome != Ongoing {
		at.cursor = cursor{flight: f.flight}
	}
	buffer = append(buffer, float64(f.m.Index<<3|int(f.Outcome)))
	for _, word := range (*cursorWords)(unsafe.Pointer(&at)) {
		buffer = append(buffer, float64(word))
	}
	for _, slot := range f.m.Live {
		buffer = append(buffer, f.env.Vars[slot])
	}
	if f.m.Fixed[0] == nil {
		for i, actor := range f.order {
			if f.Outcome != Ongoing || i < int(f.turn) || !f.phase.inTurn() {
				actor = 0 // who has already gone makes no difference
			}
			buffer = append(buffer, float64(actor))
		}
	}
	if f.plan.Play.Timed {
		buffer = append(buffer, float64(f.round))
	}
	return buffer
}

// Load restores a state that any fight of the same plan saved.
func (f *Fight) Load(state []float64) {
	head := int(state[0])
	m := f.plan.Matchups[head>>3]
	f.reset(m)
	var at alignedCursor
	words := (*cursorWords)(unsafe.Pointer(&at))
	for i := range words {
		words[i] = uint32(state[1+i])
	}
	f.Outcome, f.env.Err, f.cursor, state = Outcome(head&7), nil, at.cursor, state[stateHead:]
	vars := f.env.Vars
	vars[f.plan.Round], vars[f.plan.TurnActions] = 1, float64(f.taken)
	for i, slot := range m.Live {
		vars[slot] = state[i]
	}
	if last := len(state) - 1; f.plan.Play.Timed {
		vars[f.plan.Round], state = state[last], state[:last]
	}
	f.round = int(vars[f.plan.Round])
	switch {
	case f.phase == declaring:
	case m.Fixed[0] != nil:
		f.order = m.Fixed[f.firstSide]
	default:
		f.order = f.ownOrder[:len(m.Actors)]
		for i, actor := range state[len(m.Live):] {
			f.order[i] = uint8(actor)
		}
	}
	for _, a := range m.Actors {
		f.notice(a)
	}
	f.judge()
}

// CopyFrom puts f in the state of another fight of the same plan, its round included. Its source of chance stays its own.
func (f *Fight) CopyFrom(other *Fight) {
	f.reset(other.m)
	f.Outcome, f.Opener, f.cursor, f.presence, f.round, f.env.Err = other.Outcome, other.Opener, other.cursor, other.presence, other.round, other.env.Err
	f.order = append(f.ownOrder[:0], other.order...)
	vars := f.env.Vars
	vars[f.plan.Round], vars[f.plan.TurnActions] = float64(f.round), float64(f.taken)
	for _, slot := range f.m.Live {
		vars[slot] = other.env.Vars[slot]
	}
}

// Opened reports whether anybody has yet been given a turn.
func (f *Fight) Opened() bool { return f.opened }
