package app

import (
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/odds"
)

// EndStates are a creature's state when the fight is over. Outcomes are the left side's, and one that does not happen is absent.
type EndStates struct {
	Any  *EndState `json:"any,omitempty" doc:"Whatever the outcome."`
	Win  *EndState `json:"win,omitempty"`
	Loss *EndState `json:"loss,omitempty"`
	Draw *EndState `json:"draw,omitempty"`
}

// An EndState is a creature's state after one outcome.
type EndState struct {
	P         float64            `json:"p" doc:"The chance of the outcome, given that the creature is there. The rest is given both."`
	Falls     float64            `json:"falls"`
	HP        float64            `json:"hp" doc:"The mean."`
	Resources map[string]float64 `json:"resources" doc:"The means."`
	Statuses  map[string]float64 `json:"statuses" doc:"The chance that it ends with each, or fell with it. Those at 0 are absent."`
}

// HPAfter is a side's total hit points after each of the left side's outcomes. One that does not happen is absent.
type HPAfter struct {
	Win  *Distribution `json:"win,omitempty"`
	Loss *Distribution `json:"loss,omitempty"`
	Draw *Distribution `json:"draw,omitempty"`
}

func endStatesOf(c odds.Creature) EndStates {
	state := func(end odds.End) *EndState {
		if end.P == 0 {
			return nil
		}
		s := &EndState{end.P, end.Falls, end.HP, map[string]float64{}, map[string]float64{}}
		for i, left := range end.Resources {
			s.Resources[c.Member.Resources[i]] = left
		}
		for i, p := range end.Statuses {
			if p > 0 {
				s.Statuses[c.Member.Statuses[i]] = p
			}
		}
		return s
	}
	return EndStates{state(c.End), state(c.Ends[odds.Won]), state(c.Ends[odds.Lost]), state(c.Ends[odds.Drawn])}
}

func hpAfterOf(hp [odds.Endings]dist.Dist) HPAfter {
	return HPAfter{optionalDistribution(hp[odds.Won]), optionalDistribution(hp[odds.Lost]), optionalDistribution(hp[odds.Drawn])}
}

func optionalDistribution(d dist.Dist) *Distribution {
	if d.Total() == 0 {
		return nil
	}
	return new(distributionOf(d))
}
