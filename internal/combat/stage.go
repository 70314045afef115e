package combat

import (
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/rules"
)

// Start spawns both sides for the plan's first fight.
func (f *Fight) Start() {
	f.env.Err = nil
	party := f.plan.Parties[f.among(f.plan.PartyChances)]
	f.enter(party.Stages[0][f.among(party.Chances[0])])
	f.spawn(f.m.Actors)
	f.open()
}

// HasNextStage reports whether the fight was won and the run has another.
func (f *Fight) HasNextStage() bool { return f.Outcome == Win && f.m.Stage+1 < len(f.plan.Stages) }

// NextStage rests the party and starts the run's next fight. Hit points, resources and lasting statuses carry over.
func (f *Fight) NextStage() {
	party, stage := f.m.Party, f.m.Stage+1
	f.enter(party.Stages[stage][f.among(party.Chances[stage])])
	for _, a := range f.m.Actors[:len(party.Bodies)] {
		for _, slot := range a.Cooling {
			f.env.Vars[slot] = 0
		}
		f.notice(a)
		f.dropStatuses(a, false)
		f.cutBack(a, a.Caps)
		f.TakeRests(a.Index)
		f.arrive(a, "resting")
	}
	f.spawn(f.m.Actors[len(party.Bodies):])
	f.open()
}

func (f *Fight) among(chances []float64) int {
	if len(chances) == 1 {
		return 0
	}
	return f.env.Pick(chances, 1)
}

// reset readies the fight for a matchup, whose slots are still to be set.
func (f *Fight) reset(m *compile.Matchup) {
	f.m, f.unheeded = m, m.Moments&(rules.Attacked|rules.Damaged|rules.Falling) == 0
	f.Outcome, f.Opener, f.cursor, f.presence, f.order = Ongoing, -1, cursor{}, presence{}, m.BySide
	f.sibling.table = nil
	f.round, f.env.Vars[f.plan.Round], f.env.Vars[f.plan.TurnActions] = 0, 0, 0
}

func (f *Fight) enter(m *compile.Matchup) {
	f.reset(m)
	for i := range m.Marks {
		f.env.Vars[m.Marks[i].Slot] = m.Marks[i].Start
	}
	if m.Draws != nil {
		f.drawRoster()
	}
	if f.ledgers != nil {
		f.ledger = f.ledgers[f.plan.Stages[m.Stage].Repeat]
	}
}

// drawRoster settles who of the right side is there. The others are as if they were still to be summoned.
func (f *Fight) drawRoster() {
	var absent uint64
	for _, draw := range f.m.Draws {
		absent |= draw.Absent[f.among(draw.Chances)]
	}
	vars := f.env.Vars
	for i, a := range f.m.Actors[len(f.m.Party.Bodies):f.m.Listed] {
		if absent>>i&1 != 0 {
			vars[a.Away] = compile.Unsummoned
		} else {
			vars[f.m.Foes]++
			vars[a.Place] = vars[f.m.Foes]
		}
	}
}

func (f *Fight) spawn(actors []*compile.Actor) {
	for _, a := range actors {
		for _, slot := range a.Cleared {
			f.env.Vars[slot] = 0
		}
		if f.env.Vars[a.Away] != compile.Unsummoned {
			f.assign(&a.Spawn)
		} else {
			for _, slot := range a.Spawn.Slots {
				f.env.Vars[slot] = 0
			}
		}
		f.arrive(a, "spawning")
	}
}

func (f *Fight) arrive(a *compile.Actor, doing string) {
	f.notice(a)
	if f.env.Err != nil {
		f.settle(a, doing)
	}
	if f.recording && f.away&a.Bit == 0 {
		f.record(Event{Kind: Entered, Actor: a.Member, Left: f.env.Vars[a.HP]})
	}
	f.env.Trace = nil // a reserve's rolls are nobody's yet
}

func (f *Fight) dropStatuses(a *compile.Actor, lastingToo bool) {
	for i := range a.Statuses {
		if s := &a.Statuses[i]; f.env.Vars[s.Present] != 0 && (lastingToo || !s.Status.Lasting) {
			f.endStatus(a, s)
		}
	}
}

// TakeRests gives a creature of the left side the rests of its stage.
func (f *Fight) TakeRests(creature int) {
	a := f.m.Actors[creature]
	f.depth++ // nobody answers what happens between fights
	for i := range a.Rests {
		f.rest(a, &a.Rests[i])
	}
	f.depth--
	f.queue, f.attacked, f.falls, f.hurt = f.queue[:0], 0, 0, 0
}

func (f *Fight) rest(a *compile.Actor, r *compile.Rest) {
	hp := &f.env.Vars[a.HP]
	if *hp <= 0 && f.eval(&r.Revive) == 0 {
		return
	}
	f.note(Event{Kind: Rested, Actor: a.Member, Cause: r.Cause})
	*hp, f.alive = max(1, *hp), f.alive|a.Bit
	if r.Restore.Roll != nil {
		f.dropStatuses(a, true)
		f.assign(&r.Restore)
	} else if r.Landing != nil {
		f.strike(a, r.Landing, nil)
	}
	f.notice(a)
}

// open starts the first round, unless a side is out from the start.
func (f *Fight) open() {
	f.judge()
	if !f.over() {
		f.begin()
	}
	if f.over() {
		f.settle(nil, "")
		return
	}
	f.nextRound()
}

func (f *Fight) begin() {
	if f.plan.RandomTies {
		f.firstSide = uint8(f.env.Below(2))
	}
	for i := 0; f.m.Timeline && i < len(f.m.Actors); i++ {
		if a := f.m.Actors[i]; f.scheduled()&a.Bit != 0 {
			f.rollsBy(a)
			f.schedule(a)
		}
	}
	f.reachMoment(rules.FightStart, nil)
	f.rollsBy(nil)
}
