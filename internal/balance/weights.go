package balance

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/play"
	"github.com/steelyard/steelyard/internal/rules"
)

// MaxCurvePoints is the most values that one stat's range may have.
const MaxCurvePoints = 200

// WeightsOptions say whose stats to weigh.
type WeightsOptions struct {
	Of    string   // a creature's name; "" for the first on the left
	Stats []string // each a name, or name=range; none for all that the ruleset gives it
	Brief bool     // look less closely at each range, and not at all between the points of its curve
}

// A Weighing is what each of one creature's stats is worth in a fight. As everywhere, odds are the left side's.
type Weighing struct {
	Play    string // "" for the lists
	AtLeast bool
	Subject string
	Side    int
	Ties    string
	Method  string
	Fights  int     // at each point, if sampled; lopsided ones take fewer unless a count was asked for
	Unseen  float64 // if sampled, an effect on this share of fights could be missed, at 95%
	Base    Outlook
	Weights []*Weight // the most valuable first
}

// A Weight is what one stat is worth.
type Weight struct {
	Stat          string
	Value         float64 // the mean, if it is rolled
	Samples       int     // that Value is from, if it has too many outcomes to list
	Percent       bool    // it reads best as a percentage
	LowerIsBetter bool
	Step          float64 // negative if lower is better
	Worth         Outlook // the change that one step makes
	Curve         []CurvePoint
	Stretches     []Stretch   // from the worst of the stat to the best
	Best          *CurvePoint // the value ahead that gains most for each step, if that is far more than the next step gains

	// Where more stops mattering, for one of three reasons.
	Idle     bool     // no value that was tried changes the fight
	Unread   bool     // and none can, since nothing in the fight reads the stat
	CappedAt *float64 // from here on, no value that was tried changes the fight; TriedTo itself if the rules refuse more
	TriedTo  float64  // the best value that was tried
	WonAt    *float64 // from here on, the creature's side all but always wins
}

// A CurvePoint is the fight at one value of a stat, and how that differs from the fight as it stands.
type CurvePoint struct {
	Value float64
	Outlook
	Change Outlook

	fights int      // 0 if it is exact
	early  []ending // the first of them
}

// Weights turns each stat of one creature through its range, with the first strike shared unless t says otherwise.
func Weights(ctx context.Context, t Trial, w WeightsOptions, o odds.Options) (*Weighing, error) {
	t.Ties = cmp.Or(t.Ties, rules.TiesRandom)
	pairs, err := pairsFor(o)
	if err != nil {
		return nil, err
	}
	plan, err := t.Prepare()
	if err != nil {
		return nil, err
	}
	s := &scales{Weighing: Weighing{Ties: t.Ties, Fights: pairs}, curveFights: pairs}
	if len(w.Stats) == 0 && o.Margin == 0 {
		s.curveFights = pairs / 4
	}
	if err := s.chooseDials(t, plan, w, o.Seed); err != nil {
		return nil, err
	}
	if s.played, err = play.Apply(ctx, plan, o); err != nil {
		return nil, err
	}
	for _, d := range s.dials {
		d.played = s.played
	}
	o.Detail = true
	if err := s.weighBase(ctx, s.played, o); err != nil {
		return nil, err
	}
	silent := o
	silent.Progress = nil
	if err := Each(ctx, len(s.dials), silent, func(i int, share odds.Options) error {
		s.dials[i].workers = share.Workers
		s.dials[i].survey(ctx, scaleOf(plan, s.dials[i].Stat))
		return nil
	}); err != nil {
		return nil, err
	}
	if err = s.weighCurves(ctx, o); err == nil && !w.Brief {
		err = s.addTurns(ctx, o)
	}
	if err != nil {
		return nil, err
	}
	s.rank()
	s.Play, s.AtLeast = s.played.Play.Name, s.played.Play.AtLeast || s.searched.Load()
	return &s.Weighing, nil
}

// scales are a weighing under way.
type scales struct {
	Weighing
	dials []*dial
	now   CurvePoint
	twins []ending // the fight as it stands, if it is sampled

	curveFights int // the most at a point that only gives a curve its shape

	played   *compile.Plan // the fight as it stands
	searched atomic.Bool   // best play at some point is only the best that was found
}

// weighBase solves the fight as it stands. If that must be sampled, so is every point, on the same seeds.
func (s *scales) weighBase(ctx context.Context, plan *compile.Plan, o odds.Options) error {
	r, err := exactly(ctx, plan, o)
	switch {
	case err != nil:
		return err
	case r != nil:
		s.Method, s.Base = odds.Exact, outlookOf(r)
		s.now = CurvePoint{Outlook: s.Base}
		return nil
	}
	if s.twins, err = playEndings(ctx, plan, o.Seed, s.Fights); err == nil {
		s.now = sampledPoint(0, s.twins)
		s.Method, s.Base, s.Unseen = odds.Sampled, s.now.Outlook, unseenShare(s.Fights)
	}
	return err
}

// weighCurves tests what the survey found on the whole fight, and solves each curve.
func (s *scales) weighCurves(ctx context.Context, o odds.Options) error {
	wanted := map[*dial][]float64{}
	for _, d := range s.dials {
		switch {
		case d.Idle && !d.Unread:
			wanted[d] = []float64{d.values[0], d.values[len(d.values)-1]}
		case d.CappedAt != nil:
			wanted[d] = []float64{*d.CappedAt, d.pastCap[len(d.pastCap)-1]}
		}
	}
	if err := s.addPoints(ctx, wanted, o); err != nil {
		return err
	}
	for _, d := range s.dials {
		d.Unread = d.Unread && d.Idle
		d.Idle = d.Idle && !slices.ContainsFunc(d.Curve, func(p CurvePoint) bool { return !p.isLike(&s.now) })
		if d.CappedAt != nil && len(d.Curve) == 2 && !d.Curve[0].mayEqual(&d.Curve[1]) {
			d.add(d.pastCap...) // rare fights differ, so the cap is further on if there is one
		}
		wanted[d] = d.values
	}
	if err := s.addPoints(ctx, wanted, o); err != nil {
		return err
	}
	for _, d := range s.dials {
		d.confirmCap()
	}
	return nil
}

// addTurns adds the points that show where each curve turns.
func (s *scales) addTurns(ctx context.Context, o odds.Options) error {
	turns, silent := make([][]float64, len(s.dials)), o
	silent.Progress = nil
	if err := Each(ctx, len(s.dials), silent, func(i int, o odds.Options) error {
		if !s.dials[i].Idle {
			turns[i] = s.findTurns(ctx, s.dials[i], o)
		}
		return nil
	}); err != nil {
		return err
	}
	wanted := map[*dial][]float64{}
	for i, d := range s.dials {
		wanted[d] = turns[i]
	}
	for {
		if err := s.addPoints(ctx, wanted, silent); err != nil {
			return err
		}
		// A few fights are often alike by luck, so a plateau stands only on all of them.
		if wanted = s.takeThinPlateaus(); len(wanted) == 0 {
			return nil
		}
		silent.Fights = int64(s.Fights)
	}
}

// takeThinPlateaus removes from each curve the points of its plateaus that have fewer fights than they might, and returns their values.
func (s *scales) takeThinPlateaus() map[*dial][]float64 {
	taken := map[*dial][]float64{}
	for _, d := range s.dials {
		for _, stretch := range s.stretches(d) {
			d.Curve = slices.DeleteFunc(d.Curve, func(p CurvePoint) bool {
				isThin := stretch.Kind == Plateau && (p.Value-stretch.From.Value)*(p.Value-stretch.To.Value) <= 0 && p.fights > 0 && p.fights < s.Fights
				if isThin {
					taken[d] = append(taken[d], p.Value)
				}
				return isThin
			})
		}
	}
	return taken
}

// confirmCap keeps the survey's cap only from where the whole fight's odds bear it out.
func (d *dial) confirmCap() {
	curve := d.worstFirst(slices.Clone(d.Curve))
	last := len(curve) - 1
	first := last
	for first > 0 && d.isPastCap(curve[first-1].Value) && curve[first-1].mayEqual(&curve[last]) {
		first--
	}
	if d.TriedTo, d.CappedAt = curve[last].Value, nil; first < last || d.refused && !d.Idle {
		d.CappedAt = &curve[first].Value
	}
	d.Curve = slices.DeleteFunc(d.Curve, func(p CurvePoint) bool { return !slices.Contains(d.values, p.Value) })
}

// addPoints solves each dial at those of some values that its curve lacks.
func (s *scales) addPoints(ctx context.Context, wanted map[*dial][]float64, o odds.Options) error {
	type place struct {
		*dial
		index int
	}
	var places []place
	for _, d := range s.dials {
		for _, value := range wanted[d] {
			if !slices.ContainsFunc(d.Curve, func(p CurvePoint) bool { return p.Value == value }) {
				places, d.Curve = append(places, place{d, len(d.Curve)}), append(d.Curve, CurvePoint{Value: value})
			}
		}
	}
	err := Each(ctx, len(places), o, func(i int, o odds.Options) (err error) {
		d, point := places[i].dial, &places[i].Curve[places[i].index]
		value := point.Value
		if *point, err = s.weighPoint(ctx, d, value, o); err == nil || ctx.Err() != nil {
			return err
		}
		if d.given && slices.Contains(d.values, value) {
			return diag.Note(err, "with %s at %s", d.Stat, fmt.Sprint(value))
		}
		point.Value = math.NaN() // a rare failure that the survey did not meet
		return nil
	})
	for _, d := range s.dials {
		d.Curve = slices.DeleteFunc(d.Curve, func(p CurvePoint) bool { return math.IsNaN(p.Value) })
		slices.SortFunc(d.Curve, func(a, b CurvePoint) int { return cmp.Compare(a.Value, b.Value) })
	}
	return err
}

func (s *scales) weighPoint(ctx context.Context, d *dial, value float64, o odds.Options) (CurvePoint, error) {
	isEnd := value == d.values[0] || value == d.values[len(d.values)-1]
	if value == d.Value || d.Idle && !d.given && (d.Unread || !isEnd) {
		point := s.now
		point.Value = value
		return point, nil
	}
	return s.solvePoint(ctx, d, value, o, func(plan *compile.Plan) ([]ending, error) {
		if o.Fights > 0 || d.Idle || d.isPastCap(value) || value == formula.Tidy(d.Value+d.Step) {
			return playEndings(ctx, plan, o.Seed, s.Fights)
		}
		return playEnough(ctx, plan, o.Seed, s.curveFights)
	})
}

// solvePoint is exact if it and the fight as it stands can be. Otherwise it reads what sample plays.
func (s *scales) solvePoint(ctx context.Context, d *dial, value float64, o odds.Options, sample func(*compile.Plan) ([]ending, error)) (CurvePoint, error) {
	plan, err := d.plan(value)
	if err == nil {
		plan, err = play.Like(ctx, s.played, plan, o)
	}
	if err != nil {
		return CurvePoint{}, err
	}
	if plan.Play.AtLeast {
		s.searched.Store(true)
	}
	if s.twins == nil {
		switch r, err := exactly(ctx, plan, o); {
		case err != nil:
			return CurvePoint{}, err
		case r != nil:
			return CurvePoint{Value: value, Outlook: outlookOf(r), Change: outlookOf(r).minus(s.Base)}, nil
		}
	}
	endings, err := sample(plan)
	if err != nil {
		return CurvePoint{}, err
	}
	point := sampledPoint(value, endings)
	if point.Change = point.minus(s.Base); s.twins == nil {
		return point, nil
	}
	// Fewer fights share their luck with as many of the base's, so going by the pairs takes it out. A lopsided point has little.
	twins := s.twins[:len(endings)]
	if len(twins) == len(s.twins) {
		point.Change = readEndings(endings, twins)
	} else if paired := s.Base.minus(readEndings(twins, endings)); paired.WinMargin < point.WinMargin && paired.Win > 0 && paired.Win < 1 {
		point.Outlook, point.Change = paired, readEndings(endings, twins)
	}
	return point, nil
}

func sampledPoint(value float64, endings []ending) CurvePoint {
	early := slices.Clone(endings[:min(len(endings), glanceFights)])
	return CurvePoint{Value: value, Outlook: readEndings(endings, nil), fights: len(endings), early: early}
}

// rank reads each curve, and sorts by what a step is worth at best: in wins, or if the fight stays decided, in hit points and rounds.
func (s *scales) rank() {
	perStep := map[*Weight]float64{}
	for _, d := range s.dials {
		bestFirst := slices.Clone(d.Curve)
		if !d.LowerIsBetter {
			slices.Reverse(bestFirst)
		}
		won := true
		for _, p := range bestFirst {
			if p.Value == formula.Tidy(d.Value+d.Step) {
				d.Worth = p.Change
			}
			if won = won && isSettled(&p.Score) && (p.Win > 0.5) == (s.Side == compile.Left); won && !d.Idle {
				d.WonAt = &p.Value
			}
		}
		d.Stretches = s.stretches(d)
		d.Best, perStep[d.Weight] = s.bestRise(d)
		if d.Best == nil && isSettled(&s.Base.Score) && math.Abs(d.Worth.Win) < leastTurn {
			perStep[d.Weight] = 0
		}
		s.Weights = append(s.Weights, d.Weight)
	}
	comfort := func(w *Weight) float64 {
		sooner := -w.Worth.Rounds * math.Copysign(1, s.Base.Win-0.5) // or for those who lose, later
		gain := (w.Worth.HPLeft-w.Worth.FoeHPLeft)/max(1, s.Base.HPLeft+s.Base.FoeHPLeft) + sooner/max(1, s.Base.Rounds)
		if s.Side == compile.Right {
			return -gain
		}
		return gain
	}
	for _, w := range s.Weights {
		if w.Idle {
			perStep[w] = math.Inf(-1)
		}
	}
	slices.SortStableFunc(s.Weights, func(a, b *Weight) int {
		return cmp.Or(cmp.Compare(perStep[b], perStep[a]), cmp.Compare(comfort(b), comfort(a)))
	})
}
