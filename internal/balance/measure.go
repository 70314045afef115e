package balance

import (
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// Sureness is how many standard errors a sampled reading must be from the end of its band for a
// verdict. It is 99.9% rather than 95%, since a check looks at many cases, and at each several times.
const Sureness = 3.29

func (r *Reading) set(value, least, most float64) { r.Value, r.Least, r.Most = value, least, most }

// setExtreme takes the highest or lowest of some samples, or with none, of all outcomes.
func (r *Reading) setExtreme(value, samples float64) {
	const unluckiest = 6.91 // -ln(0.1%): so many were to be expected, if there was a 99.9% chance to see one
	if r.set(value, value, value); samples > 0 {
		r.Unseen = min(1, unluckiest/samples)
	}
}

func needsDetail(band rules.Band) bool {
	return slices.Contains([]string{rules.MeasureHPLeft, rules.MeasureCasualty, rules.MeasureFallsInRoundOne, rules.MeasureLargestHit}, band.Measure)
}

// readFight takes a measure of a result. Its count of fights is 0 if it is exact, and so are all counts made from that.
func (r *Reading) readFight(result *odds.Result, fullHP map[*compile.Sheet]float64) {
	fights := float64(result.Fights)
	switch r.Band.Measure {
	case rules.MeasureWin:
		r.set(chanceOf(result.Win, fights))
	case rules.MeasureLoss:
		r.set(chanceOf(result.Loss, fights))
	case rules.MeasureDraw:
		r.set(chanceOf(result.Draw, fights))
	case rules.MeasureWinByFlight:
		r.set(chanceOf(result.Flight.Win, fights))
	case rules.MeasureLossByFlight:
		r.set(chanceOf(result.Flight.Loss, fights))
	case rules.MeasureFlight:
		r.set(chanceOf(min(1, result.Flight.Win+result.Flight.Loss+result.Flight.Draw), fights))
	case rules.MeasureCasualty:
		r.set(chanceOf(result.Casualty, fights))
	case rules.MeasureRounds:
		const z95 = 1.96
		margin := result.RoundsMargin * Sureness / z95
		r.set(result.Rounds, result.Rounds-margin, result.Rounds+margin)
	case rules.MeasureHPLeft:
		r.readHPLeft(result, fullHP)
	case rules.MeasureLargestHit:
		r.setExtreme(largestHit(result), fights)
	default:
		r.readWorstStage(result)
	}
}

func chanceOf(share, count float64) (value, least, most float64) {
	if count == 0 {
		return share, share, share
	}
	least, most = odds.Wilson(share, count, Sureness)
	return share, min(least, share), max(most, share)
}

func largestHit(result *odds.Result) (largest float64) {
	for _, stage := range result.Stages {
		largest = max(largest, stage.LargestTaken)
	}
	return largest
}

// readWorstStage takes the measures that belong to one fight, from the one of a run where they are highest.
func (r *Reading) readWorstStage(result *odds.Result) {
	r.set(0, 0, 0)
	raise := func(value, least, most float64) { r.set(max(r.Value, value), max(r.Least, least), max(r.Most, most)) }
	for _, stage := range result.Stages {
		count := float64(result.Fights) * stage.Reached
		if share, ok := r.Band.Percentile(); ok {
			_, least, most := chanceOf(share, count)
			raise(stage.Rounds.Percentile(share), stage.Rounds.Percentile(least), stage.Rounds.Percentile(most))
			continue
		}
		for _, c := range stage.Creatures {
			if c.Member.Side == compile.Left {
				raise(chanceOf(c.FallsInRoundOne, count*c.Present))
			}
		}
	}
}

// partyHP returns the mean max_hp of everyone who may be on the left at the end.
func partyHP(plan *compile.Plan) (map[*compile.Sheet]float64, error) {
	full := map[*compile.Sheet]float64{}
	for _, member := range plan.Stages[len(plan.Stages)-1].Members {
		if member.Side == compile.Left {
			hp, err := formula.OrSampled(member.Sheet.Dist(member.Sheet.Creature.Stat(rules.MaxHP)))
			if err != nil {
				return nil, err
			}
			full[member.Sheet] = hp.Mean()
		}
	}
	return full, nil
}

// readHPLeft divides the party's mean hit points after a win by its mean max_hp. With no wins it is 0.
func (r *Reading) readHPLeft(result *odds.Result, fullHP map[*compile.Sheet]float64) {
	last := result.Stages[len(result.Stages)-1]
	full, left := 0.0, last.HPLeft[compile.Left]
	for _, c := range last.Creatures {
		full += c.Present * fullHP[c.Member.Sheet]
	}
	if len(left) == 0 || full == 0 {
		r.set(0, 0, 0)
		return
	}
	mean, margin := left.Mean(), 0.0
	if wins := float64(result.Fights) * result.Win; wins > 0 {
		variance := full * full / wins // keeps a handful of equal wins from passing for certainty
		for _, o := range left {
			variance += o.P * (o.Value - mean) * (o.Value - mean)
		}
		margin = Sureness * math.Sqrt(variance/wins)
	}
	share := func(hp float64) float64 { return min(1, max(0, hp/full)) }
	r.set(share(mean), share(mean-margin), share(mean+margin))
}
