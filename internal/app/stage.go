package app

import (
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Stage is one fight of a run, or the only one.
type Stage struct {
	Name        string        `json:"name"`
	Reached     float64       `json:"reached" doc:"The chance of getting this far. Win, loss and draw add up to it; all else is given that it happens."`
	Win         float64       `json:"win"`
	Loss        float64       `json:"loss"`
	Draw        float64       `json:"draw"`
	Flight      *Flight       `json:"flight,omitempty" doc:"Absent if nobody ends this fight by leaving it."`
	FirstStrike float64       `json:"first_strike" doc:"The chance that the left side acts first."`
	Rounds      *Distribution `json:"rounds,omitempty" doc:"Absent if the stage is never reached."`
	Left        *Side         `json:"left,omitempty" doc:"Absent from a brief result."`
	Right       *Side         `json:"right,omitempty" doc:"Absent from a brief result."`
}

// A Side is how the creatures on one side of a stage fare.
type Side struct {
	HPLeft    *Distribution `json:"hp_left,omitempty" doc:"Their total hit points when they win; absent if they never do."`
	HPAfter   HPAfter       `json:"hp_after"`
	Casualty  float64       `json:"casualty" doc:"The chance that at least one of them is out at the end."`
	Creatures []Fighter     `json:"creatures"`
}

// A Fighter is how one creature fares, given that it is there.
type Fighter struct {
	Label           string             `json:"label" doc:"Unique within the stage: spider@10 #2."`
	Present         float64            `json:"present" doc:"The chance that it is there; below 1 in a random encounter, and for one that is summoned or in reserve."`
	Falls           float64            `json:"falls" doc:"The chance that it is out at the end."`
	FallsInRoundOne float64            `json:"falls_in_round_one"`
	Flees           float64            `json:"flees,omitempty" doc:"The chance that it leaves the fight standing."`
	HPLeft          float64            `json:"hp_left" doc:"The mean when its side wins."`
	ResourcesLeft   map[string]float64 `json:"resources_left" doc:"The means when its side wins."`
	End             EndStates          `json:"end"`
	Actions         []ActionUse        `json:"actions"`
	StatBlock       *StatBlock         `json:"stat_block"`
}

// An ActionUse is what one of a creature's actions, or a status or hook on it, does in an average fight.
type ActionUse struct {
	Name          string  `json:"name"`
	Kind          string  `json:"kind" enum:"action,reaction,hook,status,each_turn,while_fallen" doc:"The damage and healing of a status, each_turn or while_fallen are what the creature itself receives."`
	Uses          float64 `json:"uses"`
	Wasted        float64 `json:"wasted" doc:"Times that it was chosen and came to nothing."`
	Attempts      float64 `json:"attempts" doc:"Times that it was rolled for damage against a target."`
	Hits          float64 `json:"hits" doc:"Attempts that did damage."`
	HitChance     float64 `json:"hit_chance" doc:"Hits for each attempt."`
	Damage        float64 `json:"damage" doc:"As rolled, overkill included."`
	Healing       float64 `json:"healing" doc:"As received."`
	Revivals      float64 `json:"revivals,omitempty" doc:"Creatures that it gets up."`
	Arrivals      float64 `json:"arrivals,omitempty" doc:"Creatures that it summons or brings in."`
	LargestHit    float64 `json:"largest_hit"`
	LargestIsSeen bool    `json:"largest_is_seen,omitempty" doc:"largest_hit is only the largest that sampling came across."`
	Unused        string  `json:"unused,omitempty" enum:"condition,cost,cooldown,not_picked,shadowed,untriggered,no_turn,not_chosen" doc:"Why a listed action is never used."`
}

// The names of the sides in results.
const (
	Left  = "left"
	Right = "right"
)

var sideNames = [...]string{compile.Left: Left, compile.Right: Right}

// labelsOf returns the labels of a stage's members, with their sides added wherever both have the same.
func labelsOf(stage *compile.Stage) []string {
	labels := make([]string, len(stage.Members))
	for i, member := range stage.Members {
		mirrors := func(other *compile.Member) bool { return other.Side != member.Side && other.Label == member.Label }
		if labels[i] = member.Label; slices.ContainsFunc(stage.Members, mirrors) {
			labels[i] += " (" + sideNames[member.Side] + ")"
		}
	}
	return labels
}

func stagesOf(plan *compile.Plan, solved *odds.Result) ([]Stage, error) {
	stages, blocks := make([]Stage, len(solved.Stages)), map[*rules.Creature]*StatBlock{}
	for i, from := range solved.Stages {
		stage := &stages[i]
		*stage = Stage{Name: from.Name, Reached: from.Reached, Win: from.Win, Loss: from.Loss, Draw: from.Draw, FirstStrike: from.FirstStrike}
		stage.Flight, stage.Rounds = flightOf(from.Flight), optionalDistribution(from.Rounds)
		if from.Creatures == nil {
			continue
		}
		var sides [2]Side
		for side := range sides {
			sides[side] = Side{optionalDistribution(from.HPLeft[side]), hpAfterOf(from.HP[side]), from.Casualty[side], []Fighter{}}
		}
		labels := labelsOf(plan.Stages[i])
		for _, c := range from.Creatures {
			sheet, side := c.Member.Sheet, &sides[c.Member.Side]
			if blocks[sheet.Creature] == nil {
				block, err := statsOnly(plan.Rules, sheet)
				if err != nil {
					return nil, err
				}
				// A weight may have no value at spawn, as 1 / rage has none, and yet be sound in the fight.
				_ = block.listActions(plan.Rules, sheet)
				blocks[sheet.Creature] = block
			}
			side.Creatures = append(side.Creatures, fighterOf(c, labels[c.Member.Index], blocks[sheet.Creature]))
		}
		stage.Left, stage.Right = &sides[compile.Left], &sides[compile.Right]
	}
	return stages, nil
}

func fighterOf(c odds.Creature, label string, block *StatBlock) Fighter {
	f := Fighter{
		Label: label, Present: c.Present, Falls: c.Falls, FallsInRoundOne: c.FallsInRoundOne, HPLeft: c.HPLeft,
		Flees: c.Flees, End: endStatesOf(c), ResourcesLeft: map[string]float64{}, Actions: []ActionUse{}, StatBlock: block,
	}
	for i, left := range c.ResourcesLeft {
		if name := c.Member.Resources[i]; c.Member.Sheet.Creature.Shows(name) {
			f.ResourcesLeft[name] = left
		}
	}
	for _, a := range c.Actions {
		f.Actions = append(f.Actions, ActionUse{
			Name: a.Cause.Name, Kind: a.Cause.Kind, Uses: a.Uses, Wasted: a.Wasted,
			Attempts: a.Attempts, Hits: a.Hits, HitChance: min(1, per(a.Hits, a.Attempts)), Damage: a.Damage, Healing: a.Healing,
			Revivals: a.Revivals, Arrivals: a.Arrivals, LargestHit: a.LargestHit, LargestIsSeen: a.LargestIsSeen, Unused: a.Unused,
		})
	}
	return f
}

// per is a/b, or 0 where b is as good as none.
func per(a, b float64) float64 {
	if b < 1e-200 {
		return 0
	}
	return a / b
}
