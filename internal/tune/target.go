package tune

import (
	"cmp"
	"math"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// How far inside its band a measure should be, as a share of the band's width.
const (
	aimInset   = 0.3  // where the search takes it
	roundInset = 0.1  // where a rounder number may leave it
	safeInset  = 0.03 // where it is worth any other target's aim to get it
)

// What each thing costs, squared. Targets are in widths of their bands, and the others in turns.
const (
	aimWeight       = 1
	safeWeight      = 400
	paramWeight     = 0.01 // a param's change
	rowWeight       = 0.05 // a row's change
	smoothWeight    = 0.1  // the difference between neighbouring rows' changes
	forbiddenWeight = 1e8  // past a limit, or out of order
)

// A zone is where something costs nothing.
type zone struct{ low, high float64 }

// excess is how far a value is above the zone, or, as a negative number, below it.
func (z zone) excess(value float64) float64 { return value - min(z.high, max(z.low, value)) }

// A mark is where a measure fell: 0 at one end of its band and 1 at the other.
type mark struct {
	at    float64
	value float64 // the measure itself
	side  float64 // -1 below the band, 0 in it, 1 above
}

func (m mark) missed() bool { return m.side != 0 }

// A target is one band of a goal at one level.
type target struct{ aim, round, safe zone }

func (t target) cost(at float64) float64 {
	aim, safe := t.aim.excess(at), t.safe.excess(at)
	return float64(aimWeight*aim*aim) + float64(safeWeight*safe*safe)
}

func newTarget(result *balance.CaseResult, reading balance.Reading) target {
	r := ruler(result, reading)
	inset := func(by float64) zone {
		if r.stepped || r.width == 0 {
			by = 0
		}
		z := zone{by, r.width - by}
		if reading.Verdict() == balance.Met { // what holds already is not pushed further in
			z = zone{min(z.low, r.at), max(z.high, r.at)}
		}
		return z
	}
	return target{inset(aimInset), inset(roundInset), inset(safeInset)}
}

// A placing is a reading on a scale where its band runs from 0 to width: 1, or 0 for a point, or infinity for one end.
type placing struct {
	at, width float64
	stepped   bool    // the measure moves in jumps, so the end of its band is as good as the middle
	noise     float64 // roughly the standard deviation of one fight on this scale
}

// ruler places a reading. Chances go by their log odds, on which a fight responds almost linearly.
func ruler(result *balance.CaseResult, reading balance.Reading) placing {
	value, low, high := reading.Value, reading.Low, reading.High
	share, isPercentile := reading.Band.Percentile()
	p := placing{width: 1, stepped: result.Odds == nil && reading.Band.Measure != rules.MeasureMean}
	if isPercentile && result.Odds != nil {
		value, low, high = smoothPercentile(result.Odds, share), math.Ceil(low)-1, math.Floor(high)
	}
	edge := cmp.Or(finite(low), finite(high))
	const usualSpread, usualBand = 0.4, 0.15 // as shares of a measure
	unit, spread := cmp.Or(usualBand*math.Abs(edge), 1), usualSpread*math.Abs(edge)
	if reading.Band.IsShare() {
		value, low, high, spread = logOdds(result.Odds, value, low, high)
		unit = 1
	}
	switch {
	case math.IsInf(low, 0) && math.IsInf(high, 0):
		return placing{width: math.Inf(1), stepped: true}
	case math.IsInf(low, 0):
		p.at, p.width = (high-value)/unit, math.Inf(1)
	case math.IsInf(high, 0):
		p.at, p.width = (value-low)/unit, math.Inf(1)
	case low >= high:
		p.at, p.width = (value-low)/unit, 0
	default:
		unit = high - low
		p.at = (value - low) / unit
	}
	p.noise = spread / unit
	return p
}

func finite(value float64) float64 {
	if math.IsInf(value, 0) {
		return 0
	}
	return value
}

// logOdds converts a chance and its band, in which an end at 0 or 100% is no limit.
func logOdds(result *odds.Result, value, low, high float64) (at, from, to, spread float64) {
	least := 1e-12
	if result.Fights > 0 {
		least = 0.5 / float64(result.Fights)
	}
	convert := func(p float64) float64 {
		p = min(1-least, max(least, p))
		return math.Log(p / (1 - p))
	}
	at, from, to = convert(value), convert(low), convert(high)
	middle := (low + high) / 2
	switch {
	case low >= 1 || high <= 0:
		return at, convert(min(1, max(0, low))), convert(min(1, max(0, low))), 0
	case low <= 0 && high >= 1:
		return at, math.Inf(-1), math.Inf(1), 0
	case low <= 0:
		from, middle = math.Inf(-1), high
	case high >= 1:
		to, middle = math.Inf(1), low
	}
	return at, from, to, 1 / math.Sqrt(middle*(1-middle))
}

// smoothPercentile is a percentile of rounds with the part of its last round that it needs, so that it has a slope.
func smoothPercentile(result *odds.Result, share float64) float64 {
	highest := 0.0
	for _, stage := range result.Stages {
		below := 0.0
		for _, o := range stage.Rounds {
			if below+o.P >= share && o.P > 0 {
				highest = max(highest, o.Value-1+(share-below)/o.P)
				break
			}
			below += o.P
		}
	}
	return highest
}

// A score is how a setting does on some cases.
type score struct {
	cost   float64 // infinite if the rules fail under it
	misses int
	marks  []mark // case by case
}

func (a score) valid() bool { return !math.IsInf(a.cost, 0) }

// compare puts the better score first: one that misses nothing, or else the cheaper.
func (a score) compare(b score) int {
	return cmp.Or(cmp.Compare(min(1, a.misses), min(1, b.misses)), cmp.Compare(a.cost, b.cost))
}

// beats reports whether a is clearly the better result.
func (a score) beats(b score) bool {
	return a.valid() && (a.misses == 0 || b.misses > 0 && a.cost < 0.99*b.cost)
}
