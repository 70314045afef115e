package combat

// Start spawns both sides for the plan's first fight.
func (f *Fight) Start() {
	f.env.Err = nil
	party := f.plan.Parties[f.among(f.plan.partyChances)]
	f.enter(party.Stages[0][f.among(party.chances[0])])
	f.spawn(Left)
	f.spawn(Right)
	f.open()
}

// HasNextStage reports whether the fight was won and the run has another.
func (f *Fight) HasNextStage() bool { return f.Outcome == Win && f.m.Stage+1 < len(f.plan.Stages) }

// NextStage rests the party and starts the run's next fight. Hit points, resources and lasting statuses carry over.
func (f *Fight) NextStage() {
	party, stage := f.m.Party, f.m.Stage+1
	f.enter(party.Stages[stage][f.among(party.chances[stage])])
	for _, a := range f.m.actors[:len(party.bodies)] {
		for _, slot := range a.cooling {
			f.env.Vars[slot] = 0
		}
		f.dropStatuses(a, false)
		f.noteStanding(a)
		for i := range a.rests {
			f.rest(a, &a.rests[i])
		}
		f.arrive(a, "resting")
	}
	f.spawn(Right)
	f.open()
}

func (f *Fight) among(chances []float64) int {
	if len(chances) == 1 {
		return 0
	}
	return f.env.Pick(chances, 1)
}

func (f *Fight) enter(m *Matchup) {
	f.m, f.uneventful = m, !f.recording && !m.reactions
	f.Outcome, f.alive, f.afflicted, f.decided = Ongoing, 0, 0, false
	f.round, f.turn, f.taken, f.allowed, f.firstSide = 0, 0, 0, 0, Left
	f.env.Vars[f.plan.round], f.env.Vars[f.plan.turnActions] = 0, 0
	f.order = f.ownOrder[:len(m.actors)]
}

func (f *Fight) spawn(side int) {
	for _, a := range f.m.actors {
		if a.side == side {
			for _, slot := range a.cleared {
				f.env.Vars[slot] = 0
			}
			f.assign(a.spawn)
			f.arrive(a, "spawning")
		}
	}
}

func (f *Fight) noteStanding(a *actor) {
	if f.alive &^= a.bit; f.env.Vars[a.hp] > 0 {
		f.alive |= a.bit
	}
	for i := range a.borne {
		if f.env.Vars[a.borne[i].present] != 0 {
			f.afflicted |= a.bit
		}
	}
}

func (f *Fight) arrive(a *actor, doing string) {
	if f.noteStanding(a); f.env.Err != nil {
		f.settle(a, doing)
	}
	if f.recording {
		f.record(Event{Kind: Entered, Actor: a.member, Left: f.env.Vars[a.hp]})
	}
}

func (f *Fight) dropStatuses(a *actor, lastingToo bool) {
	for i := range a.borne {
		if b := &a.borne[i]; f.env.Vars[b.present] != 0 && (lastingToo || !b.status.Lasting) {
			f.endStatus(a, &b.bearing)
		}
	}
}

func (f *Fight) rest(a *actor, r *rest) {
	fallen := f.alive&a.bit == 0
	if fallen && f.eval(&r.revive) == 0 {
		return
	}
	if f.recording {
		f.record(Event{Kind: Rested, Actor: a.member, Cause: r.cause})
	}
	if fallen {
		f.alive, f.env.Vars[a.hp] = f.alive|a.bit, 1
	}
	if r.restore.roll != nil {
		f.dropStatuses(a, true)
		f.assign(r.restore)
	} else if r.landing != nil {
		f.land(a, r.landing, f.draw(r.landing.roll))
	}
	f.noteStanding(a)
}

// open starts the first round, unless a side is out from the start.
func (f *Fight) open() {
	f.decided = false
	if f.settle(nil, ""); f.Outcome != Ongoing {
		return
	}
	if f.plan.randomTies {
		f.firstSide = f.env.Below(2)
	}
	if order := f.m.orders[f.firstSide]; order != nil {
		f.order = order
	}
	f.beginRound()
}
