package app

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
)

// A Why is what keeps one side from winning, as a few sampled fights show it.
type Why struct {
	Kind     string  `json:"kind" enum:"no_turn,held,idle,harmless,no_damage,absorbed,healing,revival,reinforcements,too_slow"`
	Side     string  `json:"side" enum:"left,right" doc:"The side that does not win."`
	Stage    int     `json:"stage" doc:"The index of the fight, in a run."`
	Message  string  `json:"message"`
	Name     string  `json:"name,omitempty" doc:"The status or action that is most to blame."`
	Fights   int     `json:"fights" doc:"How many were watched."`
	Dealt    float64 `json:"dealt" doc:"The hit points that the other side loses in a round."`
	Regained float64 `json:"regained" doc:"Those that it is healed by."`
}

func whysOf(plan *compile.Plan, obstacles []odds.Obstacle) (whys []Why) {
	for _, o := range obstacles {
		names := sideLabels(plan.Stages[o.Stage])
		message := obstacleText(o, names[o.Side], names[1-o.Side])
		if len(plan.Stages) > 1 {
			message = fmt.Sprintf("In fight %d, %s", o.Stage+1, message)
		} else if rest, isSide := strings.CutPrefix(message, "the "); isSide {
			message = "The " + rest
		}
		whys = append(whys, Why{o.Kind, sideNames[o.Side], o.Stage, message, o.Name, o.Fights, o.Dealt, o.Regained})
	}
	return whys
}

// sideLabels calls a side of one by its name.
func sideLabels(stage *compile.Stage) (names [2]string) {
	for i, label := range labelsOf(stage) {
		side := stage.Members[i].Side
		if names[side] != "" {
			label = "the " + sideNames[side] + " side"
		}
		names[side] = label
	}
	return names
}

func obstacleText(o odds.Obstacle, who, foe string) string {
	share := fmt.Sprintf("%.0f%%", 100*o.Share)
	if o.Share > 0.99 && o.Share < 1 {
		share = "over 99%"
	} else if o.Share > 0 && o.Share < 0.01 {
		share = "under 1%"
	}
	switch o.Kind {
	case odds.NoTurn:
		return fmt.Sprintf("%s does not get to act: in %s of fights it has no turn.", who, share)
	case odds.Held:
		return fmt.Sprintf("%s does not get to act: it skips %s of its turns, mostly for being %s.", who, share, o.Name)
	case odds.Idle:
		return fmt.Sprintf("%s has nothing that it can use on %s of its turns.", who, share)
	case odds.Harmless:
		return fmt.Sprintf("%s takes no damage: nothing that %s uses does it any.", foe, who)
	case odds.NoDamage:
		return fmt.Sprintf("%s does not get through to %s: %s of its attacks do no damage.", who, foe, share)
	case odds.Absorbed:
		return fmt.Sprintf("%s does not get through to %s: shields and reactions stop %s of its damage.", who, foe, share)
	case odds.Healing:
		pace := "heals as fast as it is hurt"
		if o.Share < 0.9 {
			pace = "heals " + share + " of the damage that it takes"
		}
		return fmt.Sprintf("%s %s: it loses %s hp a round and regains %s, mostly by %s.", foe, pace, roughly(o.Dealt), roughly(o.Regained), o.Name)
	case odds.Revival:
		return fmt.Sprintf("%s does not stay down: there are %s revivals a fight, mostly by %s.", foe, roughly(o.Times), o.Name)
	case odds.Reinforcements:
		return fmt.Sprintf("%s is reinforced: %s more join it in a fight, mostly by %s.", foe, roughly(o.Times), o.Name)
	}
	return fmt.Sprintf("%s does too little: in %s rounds it takes off %s of the %s hp of %s.", who, roughly(o.Rounds), share, roughly(o.FoeHP), foe)
}

// roughly writes a figure from a few samples with no more digits than they warrant.
func roughly(x float64) string {
	if x < 10 {
		return strconv.FormatFloat(x, 'g', 2, 64)
	}
	return formula.Format(math.Round(x))
}
