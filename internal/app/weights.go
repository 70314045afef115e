package app

import (
	"cmp"
	"context"
	"strings"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
)

// A WeightsRequest asks what each stat of one creature is worth in a fight.
type WeightsRequest struct {
	Setup
	Solving
	Sides
	Of    string   `json:"of,omitempty" doc:"The name of the creature whose stats are weighed. The default is the first on the left."`
	Stats []string `json:"stats,omitempty" doc:"Each is a stat's name, or name=lo..hi[:step]. The default is all that the ruleset gives the creature."`
	Brief bool     `json:"brief,omitempty" doc:"Take fewer points, and do not look between them for breakpoints and dips, which is faster."`
}

// A WeightsResult is a curve for each stat. All odds are the left side's, with the first strike shared unless ties says otherwise.
type WeightsResult struct {
	Fight    string       `json:"fight"`
	Title    string       `json:"title,omitempty" doc:"The fight with the names that its creatures and groups have, if those are not what was typed."`
	Creature string       `json:"creature" doc:"Whose stats these are."`
	Side     string       `json:"side" enum:"left,right"`
	Ties     string       `json:"ties" enum:"left,random" doc:"Who strikes first between equal initiatives."`
	Method   string       `json:"method" enum:"exact,sampled"`
	Fights   int          `json:"fights,omitempty" doc:"Sampled only: the most that were played at a point, on the same seeds."`
	Unseen   float64      `json:"unseen,omitempty" doc:"Sampled only: an effect on this share of fights could be missed, at 95%."`
	Base     Outlook      `json:"base" doc:"The fight as it stands."`
	Stats    []StatWeight `json:"stats" doc:"The most valuable first."`
	Played
	Caveats
}

// An Outlook is how a fight goes, or how much that changes. A margin is half a 95% interval, and absent if exact.
type Outlook struct {
	Win          float64  `json:"win"`
	WinMargin    float64  `json:"win_margin,omitempty"`
	Rounds       float64  `json:"rounds"`
	RoundsMargin float64  `json:"rounds_margin,omitempty"`
	HPLeft       *float64 `json:"hp_left,omitempty" doc:"The left side's mean total at the end, counting any but a win as 0."`
	HPLeftMargin float64  `json:"hp_left_margin,omitempty"`
	FoeHPLeft    *float64 `json:"foe_hp_left,omitempty" doc:"The right side's, counting any but a loss as 0."`
}

// A StatWeight is what one stat is worth.
type StatWeight struct {
	Name          string          `json:"name"`
	Value         float64         `json:"value" doc:"As it stands; the mean, if it is rolled."`
	Samples       int             `json:"samples,omitempty" doc:"If the stat has too many outcomes to list: how many rolls value is from."`
	Percent       bool            `json:"percent" doc:"It reads best as a percentage."`
	LowerIsBetter bool            `json:"lower_is_better"`
	Step          float64         `json:"step" doc:"About a tenth of the stat, or its range's step. It is negative if lower is better."`
	Worth         Outlook         `json:"worth" doc:"The change that one step makes."`
	Idle          bool            `json:"idle" doc:"No value that was tried changes the fight. That is proved for all values only if unread."`
	Unread        bool            `json:"unread" doc:"Proved: nothing in this fight reads the stat."`
	TriedTo       float64         `json:"tried_to" doc:"The best value that was tried, and so how far capped_at and idle were seen to hold."`
	Best          *WeightPoint    `json:"best,omitempty" doc:"The value ahead that gains most for each step, where that is over twice what the next step gains."`
	Features      []WeightFeature `json:"features" doc:"From the worst of the stat to the best."`
	CappedAt      *float64        `json:"capped_at,omitempty" doc:"From this value to tried_to, more changed nothing. It is tried_to itself if the rules refuse more."`
	WonAt         *float64        `json:"won_at,omitempty" doc:"From this point of the curve on, the creature's side wins at least 99.5% of the time."`
	Curve         []WeightPoint   `json:"curve" doc:"By rising value, closest together near the stat's own."`
}

// A WeightFeature is a stretch of a stat's curve. It runs the way that a step goes.
type WeightFeature struct {
	Kind    string  `json:"kind" enum:"plateau,breakpoint,dip"`
	From    float64 `json:"from"`
	To      float64 `json:"to"`
	FromWin float64 `json:"from_win"`
	ToWin   float64 `json:"to_win"`
}

// A WeightPoint is the fight at one value of a stat.
type WeightPoint struct {
	Value float64 `json:"value"`
	Outlook
	Change Outlook `json:"change" doc:"The difference from the base. If sampled, its margins are of paired fights."`
}

// Weights turns each stat through its range.
func (s *Session) Weights(ctx context.Context, request WeightsRequest) (*WeightsResult, error) {
	s = s.noting()
	r, err := s.Ruleset(request.Setup)
	options, optionsErr := request.Options()
	fight, fightErr := ParseFight(request.Fight, request.Rest)
	if err := cmp.Or(err, optionsErr, fightErr); err != nil {
		return nil, err
	}
	trial := balance.Trial{Rules: r, Fight: fight, Casting: s.Casting(request.Level), Ties: request.Ties}
	w, err := balance.Weights(ctx, trial, balance.WeightsOptions{Of: request.Of, Stats: request.Stats, Brief: request.Brief}, options)
	if err != nil {
		return nil, err
	}
	result := &WeightsResult{
		Fight: strings.Join(strings.Fields(request.Fight), " "), Title: s.title(request.Fight), Creature: w.Subject, Side: "left",
		Ties: w.Ties, Method: w.Method, Unseen: w.Unseen, Base: newOutlook(w.Base), Stats: []StatWeight{}, Caveats: s.caveats(),
		Played: Played{w.Play, w.AtLeast},
	}
	if w.Side == compile.Right {
		result.Side = "right"
	}
	if w.Method == odds.Sampled {
		result.Fights = w.Fights
	}
	for _, weight := range w.Weights {
		stat := StatWeight{
			Name: weight.Stat, Value: weight.Value, Percent: weight.Percent, LowerIsBetter: weight.LowerIsBetter,
			Step: weight.Step, Worth: newOutlook(weight.Worth), Idle: weight.Idle, CappedAt: weight.CappedAt, WonAt: weight.WonAt,
			Samples: weight.Samples, Unread: weight.Unread, TriedTo: weight.TriedTo, Curve: describeEach(weight.Curve, newWeightPoint),
			Features: describeEach(weight.Stretches, func(s balance.Stretch) WeightFeature {
				return WeightFeature{s.Kind, s.From.Value, s.To.Value, s.From.Win, s.To.Win}
			}),
		}
		if weight.Best != nil {
			stat.Best = new(newWeightPoint(*weight.Best))
		}
		result.Stats = append(result.Stats, stat)
	}
	return result, nil
}

func newWeightPoint(p balance.CurvePoint) WeightPoint {
	return WeightPoint{p.Value, newOutlook(p.Outlook), newOutlook(p.Change)}
}

func newOutlook(o balance.Outlook) Outlook {
	outlook := scoreOutlook(o.Score)
	outlook.HPLeft, outlook.HPLeftMargin, outlook.FoeHPLeft = &o.HPLeft, o.HPLeftMargin, &o.FoeHPLeft
	return outlook
}

func scoreOutlook(s balance.Score) Outlook {
	return Outlook{Win: s.Win, WinMargin: s.WinMargin, Rounds: s.Rounds, RoundsMargin: s.RoundsMargin}
}
