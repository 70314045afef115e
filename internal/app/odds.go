package app

import (
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/odds"
)

// Odds are how a fight, or a whole run, goes for the left side.
type Odds struct {
	Played
	Method      string   `json:"method" enum:"exact,sampled"`
	Win         float64  `json:"win" doc:"The chance that the left side wins; in a run, that it wins every fight."`
	Loss        float64  `json:"loss"`
	Draw        float64  `json:"draw" doc:"The chance that both sides are out, or that max_rounds passes."`
	OutOfRounds float64  `json:"out_of_rounds" doc:"The part of draw that is max_rounds passing."`
	Flight      *Flight  `json:"flight,omitempty" doc:"Absent if nobody ends the fight by leaving it."`
	Unresolved  *float64 `json:"unresolved,omitempty" doc:"Exact only: the probability left over."`
	Margin      *float64 `json:"margin,omitempty" doc:"Sampled only: half the 95% Wilson interval on win."`
	Fights      int64    `json:"fights,omitempty" doc:"Sampled only: how many were played."`
	Partial     bool     `json:"partial,omitempty" doc:"The work was stopped early, and this is what was known."`
	FirstStrike float64  `json:"first_strike" doc:"The chance that the left side acts first."`
	Rounds      Rounds   `json:"rounds"`
}

// Flight is the parts of win, loss and draw in which a side is out because somebody left the fight standing.
type Flight struct {
	Win  float64 `json:"win" doc:"The right side fled; in a run, from the last fight."`
	Loss float64 `json:"loss" doc:"The left side fled."`
	Draw float64 `json:"draw"`
}

func flightOf(f odds.Flight) *Flight {
	if f == (odds.Flight{}) {
		return nil
	}
	return new(Flight(f))
}

// Rounds are how long a fight lasts.
type Rounds struct {
	Mean        float64      `json:"mean" doc:"In a run, summed over its fights."`
	Margin      *float64     `json:"margin,omitempty" doc:"Sampled only: half the 95% interval on the mean."`
	Percentiles *Percentiles `json:"percentiles,omitempty" doc:"Absent for a run, whose stages each have their own."`
}

// Percentiles are the lowest values that 5%, 25% and so on of outcomes do not exceed.
type Percentiles struct {
	P5  float64 `json:"p5"`
	P25 float64 `json:"p25"`
	P50 float64 `json:"p50"`
	P75 float64 `json:"p75"`
	P95 float64 `json:"p95"`
}

// NewOdds returns the JSON form of a solver's result.
func NewOdds(r *odds.Result) Odds {
	o := Odds{
		Played: Played{r.Play, r.AtLeast},
		Method: r.Method, Win: r.Win, Loss: r.Loss, Draw: r.Draw, OutOfRounds: r.OutOfRounds, Flight: flightOf(r.Flight),
		Partial: r.Partial, FirstStrike: r.Stages[0].FirstStrike, Rounds: Rounds{Mean: r.Rounds},
	}
	if r.Method == odds.Sampled {
		o.Margin, o.Fights, o.Rounds.Margin = new(r.Margin), r.Fights, new(r.RoundsMargin)
	} else {
		o.Unresolved = new(r.Unresolved)
	}
	if len(r.Stages) == 1 && len(r.Stages[0].Rounds) > 0 {
		o.Rounds.Percentiles = new(percentilesOf(r.Stages[0].Rounds))
	}
	return o
}

func percentilesOf(d dist.Dist) Percentiles {
	return Percentiles{d.Percentile(0.05), d.Percentile(0.25), d.Percentile(0.5), d.Percentile(0.75), d.Percentile(0.95)}
}
