package audit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/project"
)

// An Encounter is a group of a project's enemies, as hard as the level at which the party first beats it.
type Encounter struct {
	Level    float64            // +Inf if there is none
	Pays     map[string]float64 // for a victory, by reward
	Findings []Finding
}

func (e *Encounter) add(kind Kind, severity Severity, score float64, format string, args ...any) {
	e.Findings = append(e.Findings, Finding{Kind: kind, Severity: severity, Message: fmt.Sprintf(format, args...), Score: score})
}

// How far off an encounter must be to be a finding.
const (
	leastLevelsOff = 3
	leastShareOff  = 0.5 // of the level of its area
	rewardFactor   = 3
	leastCompared  = 4 // encounters that pay, before any is out of line
)

// JudgeEncounters gives each encounter its findings. top is the highest level that was tried, and
// areas are by name. An encounter is held to the others of its areas, and its rewards to everyone's.
func JudgeEncounters(encounters map[string]*Encounter, areas map[string][]project.Meeting, top float64) {
	for _, area := range slices.Sorted(maps.Keys(areas)) {
		judged := map[string]bool{}
		for _, meeting := range areas[area] {
			if e := encounters[meeting.Group]; e != nil && !judged[meeting.Group] {
				judged[meeting.Group] = true
				e.judgeAmong(neighbours(meeting.Group, areas[area], encounters), area, top)
			}
		}
	}
	var beaten []*Encounter
	rewards := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(encounters)) {
		e := encounters[name]
		if math.IsInf(e.Level, 1) {
			e.add(BeyondChart, Note, 0, "the party does not win its share even at level %s", formula.Format(top))
			continue
		}
		beaten = append(beaten, e)
		for reward := range e.Pays {
			rewards[reward] = true
		}
	}
	for _, reward := range slices.Sorted(maps.Keys(rewards)) {
		judgePay(beaten, reward)
	}
	for _, e := range encounters {
		slices.SortStableFunc(e.Findings, worseFinding)
	}
}

// neighbours returns the levels of the others that are met in the same regions or, if those are few, anywhere in the area.
func neighbours(group string, area []project.Meeting, encounters map[string]*Encounter) []float64 {
	near, all := map[string]float64{}, map[string]float64{}
	for _, own := range area {
		for _, other := range area {
			if e := encounters[other.Group]; own.Group == group && other.Group != group && e != nil {
				all[other.Group] = e.Level
				if len(own.Regions) == 0 || len(other.Regions) == 0 || slices.ContainsFunc(own.Regions, func(r int) bool { return slices.Contains(other.Regions, r) }) {
					near[other.Group] = e.Level
				}
			}
		}
	}
	if len(near) < 2 {
		near = all
	}
	return slices.Sorted(maps.Values(near))
}

// judgeAmong compares with the middle of the others: of two middles, with whichever is nearer.
func (e *Encounter) judgeAmong(others []float64, area string, top float64) {
	if len(others) == 0 {
		return
	}
	capped := func(level float64) float64 { return min(level, top+1) }
	level, low, high := capped(e.Level), capped(others[(len(others)-1)/2]), capped(others[len(others)/2])
	needs := func(level float64) string {
		if level > top {
			return "more than level " + formula.Format(top)
		}
		return "level " + formula.Format(level)
	}
	switch {
	case level-high >= max(leastLevelsOff, leastShareOff*high):
		e.add(TooStrong, Warning, level/high, "it takes %s, and the others of %s take %s", needs(level), area, needs(high))
	case low-level >= max(leastLevelsOff, leastShareOff*level) && len(others) > 1:
		e.add(TooWeak, Warning, low/level, "it takes %s, and the others of %s take %s", needs(level), area, needs(low))
	}
}

// judgePay holds one reward to the line that most encounters follow, where pay and level are both logarithms.
func judgePay(all []*Encounter, reward string) {
	paying := slices.DeleteFunc(slices.Clone(all), func(e *Encounter) bool { return e.Pays[reward] <= 0 })
	if len(paying) < leastCompared || 2*len(paying) <= len(all) {
		return
	}
	const levelsBelow = 2 // the first levels are nearer each other than their logarithms are
	x := func(e *Encounter) float64 { return math.Log(max(0, e.Level) + levelsBelow) }
	y := func(e *Encounter) float64 { return math.Log(e.Pays[reward]) }
	// The median of each one's median slope stands up to half of them being off.
	var slopes []float64
	for _, a := range paying {
		var own []float64
		for _, b := range paying {
			if a.Level != b.Level {
				own = append(own, (y(a)-y(b))/(x(a)-x(b)))
			}
		}
		if own != nil {
			slopes = append(slopes, Median(own))
		}
	}
	slope := 1.0
	if levels := slices.CompactFunc(slices.SortedFunc(slices.Values(paying), byLevel), func(a, b *Encounter) bool { return a.Level == b.Level }); len(levels) > 2 {
		slope = min(max(Median(slopes), 0.5), 4)
	}
	heights := make([]float64, len(paying))
	for i, e := range paying {
		heights[i] = y(e) - float64(slope*x(e))
	}
	height := Median(heights)
	for _, e := range all {
		usual, pays := math.Exp(height+float64(slope*x(e))), e.Pays[reward]
		amounts := []any{formula.Format(formula.Significant(pays, 3)), reward, formula.Format(formula.Significant(usual, 2)), formula.Format(e.Level)}
		const message = "it pays %s %s, where about %s is usual for a fight that takes level %s"
		switch {
		case pays > rewardFactor*usual:
			e.add(RewardHigh, Warning, pays/usual, message, amounts...)
		case pays <= 0:
			e.add(RewardLow, Note, 0, message, amounts...)
		case pays < usual/rewardFactor:
			e.add(RewardLow, Warning, usual/pays, message, amounts...)
		}
	}
}

func byLevel(a, b *Encounter) int { return cmp.Compare(a.Level, b.Level) }
