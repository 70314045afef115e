package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
)

// An Encounter is a [Fight] with its groups and runs written out. A single fight has one stage.
type Encounter struct {
	Left   []Lineup
	Stages []Stage

	// Arrive, if it is set, may replace each creature that is summoned to a side, or that one of the side becomes.
	Arrive func(c *Creature, side int) *Creature
}

// A Stage is one fight of a run.
type Stage struct {
	Name    string
	Rests   []*Rest // taken before it
	Lineups []Lineup
}

// A Lineup is one way that a side can turn out. Copies of a creature share a pointer.
type Lineup struct {
	P         float64
	Creatures []*Creature
	Draws     []Draw // if it is a roster, which only the right side can be
}

// Encounter makes the creatures of a fight.
func (r *Ruleset) Encounter(fight *Fight, casting Casting) (*Encounter, error) {
	m := &muster{Ruleset: r, at: fight.Span, survey: r.survey(casting.LeftOut)}
	var rest *Rest
	var err error
	if fight.Rest.Name != "" {
		if rest, err = r.Rests.Find("rest", fight.Rest.Name, fight.Rest.Span); err != nil {
			return nil, err
		}
	}
	if m.encounter.Left, err = m.side(fight.Left, casting, 0); err != nil {
		return nil, err
	}
	if err = m.enemies(fight, casting, rest); m.lineups > mostListed {
		withRosters := &muster{Ruleset: r, at: m.at, survey: m.survey, encounter: Encounter{Left: m.encounter.Left}, room: MaxCreatures}
		for _, left := range m.encounter.Left {
			withRosters.room = min(withRosters.room, MaxCreatures-len(left.Creatures))
		}
		if withRosters.enemies(fight, casting, rest) == nil {
			m, err = withRosters, nil
		}
	}
	if err != nil {
		return nil, err
	}
	m.survey.encounter(&m.encounter)
	return &m.encounter, m.survey.err
}

// Lineups returns the ways that one side can turn out.
func (r *Ruleset) Lineups(side []Spec, casting Casting) ([]Lineup, error) {
	m := &muster{Ruleset: r, at: side[0].Span, survey: r.survey(nil)}
	return m.side(side, casting, 0)
}

// A muster gathers an encounter.
type muster struct {
	*Ruleset
	at        diag.Span
	encounter Encounter
	survey    *survey
	rests     []*Rest // named since the last fight
	named     int     // specs resolved, to stop groups of groups early

	known   map[string][]Lineup // by the text and level of a stage, so that one which comes again has the same creatures
	lineups int                 // pairs of a left and a right, with such stages counted once
	room    int                 // for creatures in a roster; 0 to make none
}

func (m *muster) enemies(fight *Fight, casting Casting, rest *Rest) error {
	m.known = map[string][]Lineup{}
	if err := m.stages(fight.Stages, casting, rest, 0); err != nil {
		return err
	}
	if len(m.encounter.Stages) == 0 {
		return m.at.Errorf("there is nobody to fight: name a creature or a group after vs")
	}
	return nil
}

// stage returns the right side's line-ups in one fight.
func (m *muster) stage(side []Spec, casting Casting) ([]Lineup, error) {
	key := fmt.Sprintf("%q", side)
	if casting.Level != nil {
		key += casting.Level.String()
	}
	if lineups, ok := m.known[key]; ok {
		return lineups, nil
	}
	lineups, err := m.side(side, casting, 0)
	if err != nil {
		return nil, err
	}
	if m.lineups += len(lineups) * len(m.encounter.Left); m.lineups > MaxLineups {
		return nil, m.tooVaried()
	}
	for _, right := range lineups {
		for _, left := range m.encounter.Left {
			if len(left.Creatures)+len(right.Creatures) > MaxCreatures {
				return nil, m.tooMany()
			}
		}
	}
	m.known[key] = lineups
	return lineups, nil
}

func (m *muster) tooMany() error {
	return m.at.Errorf("this fight can have more than the limit of %d creatures", MaxCreatures)
}

func (m *muster) tooVaried() error {
	m.lineups = MaxLineups + 1
	return m.at.Errorf("the random groups here can fall out in more than the limit of %d ways: roll fewer counts", MaxLineups)
}

// inside returns what a group's or run's members are read against: the level it was named with, or its own.
func inside(casting Casting, spec Spec, own *formula.Expr) Casting {
	casting.Level = cmp.Or(casting.Bind(spec.Level), casting.Level, own)
	return casting
}

// inherit gives members the traits and overrides that their group was named with.
func inherit(members []Spec, from Spec) []Spec {
	members = slices.Clone(members)
	for i := range members {
		members[i].Traits = slices.Concat(members[i].Traits, from.Traits)
		members[i].Overrides = slices.Concat(members[i].Overrides, from.Overrides)
	}
	return members
}

// stages adds fights, with between as the rest wherever none is named.
func (m *muster) stages(sides [][]Spec, casting Casting, between *Rest, depth int) error {
	for i, side := range sides {
		spec := side[0]
		if m.named++; len(m.encounter.Stages) >= MaxStages || depth > MaxInheritance || m.named > maxNamed {
			return spec.Span.Errorf("this run contains itself, or has more than the limit of %d fights", MaxStages)
		}
		_, isCreature := m.Creatures.Get(spec.Name)
		if rest, ok := m.Rests.Get(spec.Name); ok && len(side) == 1 && !isCreature {
			m.rests = append(m.rests, rest)
			continue
		}
		if i > 0 && len(m.rests) == 0 && between != nil {
			m.rests = []*Rest{between}
		}
		if run, ok := m.Runs.Get(spec.Name); ok && len(side) == 1 {
			inner := make([][]Spec, len(run.Stages))
			for i, stage := range run.Stages {
				inner[i] = inherit(stage, spec)
			}
			if err := m.stages(inner, inside(casting, spec, run.Level), cmp.Or(between, run.Rest), depth+1); err != nil {
				return err
			}
			continue
		}
		lineups, err := m.stage(side, casting)
		if err != nil {
			return err
		}
		names := make([]string, len(side))
		for i, spec := range side {
			names[i] = m.Called(spec.Name)
		}
		m.encounter.Stages = append(m.encounter.Stages, Stage{strings.Join(names, " "), m.rests, lineups})
		m.rests = nil
	}
	return nil
}

const maxNamed = 20_000

var nobody = []Lineup{{P: 1}}

func (m *muster) side(specs []Spec, casting Casting, depth int) ([]Lineup, error) {
	all := nobody
	for _, spec := range specs {
		one, err := m.one(spec, casting, depth)
		if err != nil {
			return nil, err
		}
		if all, err = m.together(all, one); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (m *muster) one(spec Spec, casting Casting, depth int) ([]Lineup, error) {
	if m.named++; depth > MaxInheritance || m.named > maxNamed {
		return nil, spec.Span.Errorf("groups nest past the limit of %d deep here, or name more than %d members in all", MaxInheritance, maxNamed)
	}
	if _, isRun := m.Runs.Get(spec.Name); isRun {
		return nil, spec.Span.Errorf("%s is a run, so it stands alone after vs or then", spec.Name)
	}
	group, ok := m.Groups.Get(spec.Name)
	if !ok {
		c, err := m.Creature(spec, casting)
		return []Lineup{{P: 1, Creatures: []*Creature{c}}}, err
	}
	m.survey.group(group)
	casting = inside(casting, spec, group.Level)
	gather := m.members
	if len(group.OneOf) > 0 {
		gather = m.oneOf
	}
	if len(group.Resources)+len(group.Hooks) == 0 {
		return gather(group, spec, casting, depth+1)
	}
	room := m.room
	m.room = 0 // its first member acts for it, and so must be there
	lineups, err := gather(group, spec, casting, depth+1)
	if m.room = room; err != nil {
		return nil, err
	}
	return recast(lineups, func(place int, c *Creature) (*Creature, error) { return c.Joining(Membership{group, place == 0}) })
}

func (m *muster) members(group *Group, spec Spec, casting Casting, depth int) ([]Lineup, error) {
	all := nobody
	for _, member := range group.Members {
		copies, err := m.side(inherit([]Spec{member.Spec}, spec), casting, depth)
		if err == nil && member.Reserve {
			copies, err = recast(copies, func(_ int, c *Creature) (*Creature, error) { return c.InReserve(), nil })
		}
		if err == nil && member.Count != nil {
			copies, err = m.counted(copies, casting.Bind(member.Count))
		}
		if err == nil {
			all, err = m.together(all, copies)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (m *muster) oneOf(group *Group, spec Spec, casting Casting, depth int) ([]Lineup, error) {
	var all []Lineup
	total := 0.0
	for _, alternative := range group.OneOf {
		weight := 1.0
		if alternative.Weight != nil {
			var err error
			if weight, err = constant(m.Globals, casting.Bind(alternative.Weight)); err != nil {
				return nil, err
			}
		}
		if weight <= 0 {
			continue
		}
		lineups, err := m.side(inherit(alternative.Side, spec), casting, depth)
		if err != nil {
			return nil, err
		}
		if all, total = append(all, scaled(lineups, weight)...), total+weight; len(all) > MaxLineups {
			return nil, m.tooVaried()
		}
	}
	if total == 0 {
		return nil, group.Span.Errorf("no weight of group %s is above 0 here", group.Name)
	}
	return scaled(all, 1/total), nil
}

// counted returns a rolled number of copies.
func (m *muster) counted(one []Lineup, count *formula.Expr) ([]Lineup, error) {
	counts, err := m.Globals.Distribution(count)
	if err != nil {
		return nil, err
	}
	if roster := m.rosterOfCopies(one, counts); roster != nil {
		return roster, nil
	}
	var all []Lineup
	copies, made := nobody, 0.0
	for _, o := range counts {
		if o.Value > MaxCreatures {
			return nil, m.tooMany()
		}
		for ; made < formula.Floor(o.Value); made++ {
			if copies, err = m.together(copies, one); err != nil {
				return nil, err
			}
		}
		if all = append(all, scaled(copies, o.P)...); len(all) > MaxLineups {
			return nil, m.tooVaried()
		}
	}
	return all, nil
}

func (m *muster) together(first, second []Lineup) ([]Lineup, error) {
	if len(first) > 1 && len(second) > 1 {
		first, second = m.roster(first), m.roster(second)
	}
	if len(first)*len(second) > MaxLineups {
		return nil, m.tooVaried()
	}
	var all []Lineup
	for _, a := range first {
		for _, b := range second {
			if len(a.Creatures)+len(b.Creatures) > MaxCreatures {
				return nil, m.tooMany()
			}
			all = append(all, a.followedBy(b))
		}
	}
	return all, nil
}

func scaled(lineups []Lineup, factor float64) []Lineup {
	lineups = slices.Clone(lineups)
	for i := range lineups {
		lineups[i].P *= factor
	}
	return lineups
}
