package combat

// Save appends the fight's state to buffer. Fights with equal states have the same future,
// the limit on rounds aside: the round is part of a state only if a formula reads it.
// All states of one matchup have the same length.
func (f *Fight) Save(buffer []float64) []float64 {
	ongoing := f.Outcome == Ongoing
	cursor := f.m.Index<<3 | int(f.Outcome)
	if ongoing {
		buffer = append(buffer, float64(cursor), float64(f.turn<<16|f.taken<<8|f.allowed<<1|f.firstSide))
	} else {
		buffer = append(buffer, float64(cursor), 0)
	}
	for _, slot := range f.m.live {
		buffer = append(buffer, f.env.Vars[slot])
	}
	if f.m.orders[Left] == nil {
		for i, actor := range f.order {
			if !ongoing || i < f.turn {
				actor = 0 // who has already gone makes no difference
			}
			buffer = append(buffer, float64(actor))
		}
	}
	return buffer
}

// Load restores a state that any fight of the same plan saved.
func (f *Fight) Load(state []float64) {
	cursor, turn := int(state[0]), int(state[1])
	m := f.plan.Matchups[cursor>>3]
	f.enter(m)
	f.Outcome, f.env.Err = Outcome(cursor&7), nil
	f.turn, f.taken, f.allowed, f.firstSide = turn>>16, turn>>8&0xff, turn>>1&0x7f, turn&1
	vars := f.env.Vars
	vars[f.plan.round], vars[f.plan.turnActions] = 1, float64(f.taken)
	for i, slot := range m.live {
		vars[slot] = state[2+i]
	}
	f.round = int(vars[f.plan.round])
	if order := m.orders[f.firstSide]; order != nil {
		f.order = order
	} else {
		for i, actor := range state[2+len(m.live):] {
			f.order[i] = uint8(actor)
		}
	}
	for _, a := range m.actors {
		f.noteStanding(a)
	}
}
