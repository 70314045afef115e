package balance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/play"
	"github.com/steelyard/steelyard/internal/rules"
)

// Limits on a sweep.
const (
	MaxSweepFights = 20_000
	MaxSweepAxes   = 3
)

// SweepOptions say what to sweep, as the user typed it.
type SweepOptions struct {
	Fight  string // for a matrix, it may be one list of creatures, or empty for all
	Rest   string
	Levels string
	Gaps   string
	Vary   []string
	Traits []string
	Wearer string
	Matrix bool
}

// A Grid is a fight and the axes along which it is varied. Its cells are numbered with the last axis fastest.
type Grid struct {
	Base Trial
	Axes []Axis
}

// NewGrid lays out a sweep. base needs no Fight.
func NewGrid(base Trial, o SweepOptions) (*Grid, error) {
	g := &Grid{Base: base}
	var levels []float64
	var err error
	if o.Levels != "" {
		if levels, err = rules.LevelValues("levels", o.Levels); err != nil {
			return nil, err
		}
		g.Axes = []Axis{levelAxis(levels)}
	}
	if o.Matrix {
		g.Base.Ties = cmp.Or(base.Ties, rules.TiesRandom)
		err = g.addMatrix(o.Fight, levels)
	} else {
		g.Base.Fight, err = rules.ParseFight(diag.NewSource("fight", o.Fight))
	}
	if err != nil {
		return nil, err
	}
	g.Base.Fight.Rest.Name = o.Rest
	if err := g.addVariations(o); err != nil {
		return nil, err
	}
	return g, g.check(len(levels))
}

// addMatrix sets level against level if there are several and one fight, and otherwise creature against creature.
func (g *Grid) addMatrix(text string, levels []float64) error {
	src := diag.NewSource("fight", text)
	fight, err := rules.ParseFight(src)
	isFight := err == nil
	if !isFight {
		listed := g.everyone()
		if strings.TrimSpace(text) != "" {
			var sideErr error
			if listed, sideErr = rules.ParseSide(src.All()); sideErr != nil {
				return err
			}
		}
		if len(listed) == 0 {
			return fmt.Errorf("ruleset %s has no creatures", g.Base.Rules.Name)
		}
		fight = &rules.Fight{Span: src.All(), Left: listed, Stages: [][]rules.Spec{listed}}
	}
	g.Base.Fight = fight
	switch {
	case len(levels) > 1 && (isFight || len(fight.Left) == 1):
		g.Axes = append(g.Axes, foeLevelAxis(levels))
	case len(fight.Stages) > 1:
		return src.All().Errorf("a matrix sets each creature before vs against each after it, so it has no then: name a run instead")
	default:
		g.Axes = append(g.Axes, creatureAxis(AxisCreature, fight.Left), creatureAxis(AxisFoe, fight.Stages[0]))
	}
	return nil
}

func (g *Grid) everyone() []rules.Spec {
	var specs []rules.Spec
	for _, t := range g.Base.Rules.Creatures.All() {
		specs = append(specs, rules.Spec{Name: t.Name, Span: t.Span})
	}
	return specs
}

func (g *Grid) addVariations(o SweepOptions) error {
	if o.Gaps != "" {
		gaps, err := rules.LevelValues("gaps", o.Gaps)
		if err != nil {
			return err
		}
		g.Axes = append(g.Axes, gapAxis(gaps))
	}
	for _, text := range o.Vary {
		axis, err := varyAxis(g.Base.Rules, text)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(g.Axes, func(other Axis) bool { return other.Name == axis.Name }) {
			return fmt.Errorf("%s is varied twice: keep one", diag.Printable(axis.Name))
		}
		g.Axes = append(g.Axes, axis)
	}
	if len(o.Traits) == 0 {
		if o.Wearer != "" {
			return errors.New("--wearer says who wears --traits: name some, as in --traits plate,none")
		}
		return nil
	}
	axis, err := traitAxis(g.Base.Rules, o.Traits, o.Wearer)
	g.Axes = append(g.Axes, axis)
	return err
}

func (g *Grid) check(levels int) error {
	if len(g.Axes) == 0 {
		return errors.New("say what to sweep: --levels 1..30, --gaps -3..3, --vary name=lo..hi, --traits a,b or --matrix")
	}
	var sizes []string
	count := 1.0
	for _, axis := range g.Axes {
		if count *= float64(axis.Len()); axis.Len() > 1 {
			sizes = append(sizes, fmt.Sprintf("%d of %s", axis.Len(), diag.Printable(axis.Name)))
		}
	}
	follows := func(s rules.Spec) bool { return s.Level == nil || s.Level.Mentions(rules.Level) }
	switch fight := g.Base.Fight; {
	case len(sizes) > MaxSweepAxes:
		return fmt.Errorf("a sweep varies at most %d things at once, and this has %s", MaxSweepAxes, strings.Join(sizes, ", "))
	case count > MaxSweepFights:
		return fmt.Errorf("%s is more than the limit of %d fights: use larger steps", strings.Join(sizes, " by "), MaxSweepFights)
	case levels > 1 && !slices.ContainsFunc(slices.Concat(fight.Left, slices.Concat(fight.Stages...)), follows):
		return fight.Span.Errorf("everyone here has a fixed level, so --levels would change nothing: drop an @, or write it as @(level+2)")
	}
	return nil
}

// Len returns the number of cells.
func (g *Grid) Len() int { return g.stride(-1) }

// stride returns how far apart two cells are that are neighbours along an axis.
func (g *Grid) stride(axis int) int {
	stride := 1
	for _, later := range g.Axes[axis+1:] {
		stride *= later.Len()
	}
	return stride
}

// Place returns a cell's index along each axis.
func (g *Grid) Place(cell int) []int {
	place := make([]int, len(g.Axes))
	for i, axis := range g.Axes {
		place[i] = cell / g.stride(i) % axis.Len()
	}
	return place
}

// Describe names a cell by its place on all axes but those left out: "level 10, crit_weight 3".
func (g *Grid) Describe(cell int, without ...int) string {
	var parts []string
	for i, index := range g.Place(cell) {
		if !slices.Contains(without, i) {
			parts = append(parts, g.Axes[i].Name+" "+g.Axes[i].Label(index))
		}
	}
	return strings.Join(parts, ", ")
}

func (g *Grid) point(cell int) (*point, error) {
	fight := *g.Base.Fight
	fight.Left, fight.Stages = slices.Clone(fight.Left), slices.Clone(fight.Stages)
	for i := range fight.Stages {
		fight.Stages[i] = slices.Clone(fight.Stages[i])
	}
	p := &point{Trial: g.Base}
	p.Fight = &fight
	for i, index := range g.Place(cell) {
		if err := g.Axes[i].set(p, index); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// prepare returns no plan for a cell whose gap takes a foe to a level that it cannot have.
func (g *Grid) prepare(cell int) (*compile.Plan, error) {
	p, err := g.point(cell)
	if err != nil {
		return nil, err
	}
	if p.gap != 0 {
		plan, err := p.prepareWith(append(p.restats, shiftStat(rightSide, rules.Level, p.Fight.Span, p.gap))...)
		if err == nil && !hasUnderlevelledFoe(plan) {
			return plan, nil
		}
		_, err = p.prepareWith(p.restats...)
		return nil, err
	}
	return p.prepareWith(p.restats...)
}

// hasUnderlevelledFoe reports whether one on the right is below the levels that it is meant for, or else below 1.
func hasUnderlevelledFoe(plan *compile.Plan) bool {
	for _, stage := range plan.Stages {
		for _, m := range stage.Members {
			c, lowest := m.Sheet.Creature, 1.0
			if c.Template.Levels != nil {
				lowest = min(lowest, c.Template.Levels.Low)
			}
			if levels, err := m.Sheet.Dist(c.Stat(rules.Level)); m.Side == compile.Right && err == nil && levels.Min() < lowest {
				return true
			}
		}
	}
	return false
}

// A Score is the little of a result that fights are compared by. The margins are 0 if it is exact.
type Score struct {
	Win, WinMargin       float64
	Rounds, RoundsMargin float64
}

// A Survey is a grid with its cells solved. A cell that was not has no Score.
type Survey struct {
	*Grid
	Scores  []*Score
	Skipped int // cells in which a gap leaves the foes' range of levels
}

// Sweep solves every cell and hands it to visit, which may be called from several goroutines at once.
// If ctx ends first, it returns ctx's error together with the cells that were finished.
func Sweep(ctx context.Context, g *Grid, o odds.Options, visit func(cell int, plan *compile.Plan, result *odds.Result) error) (*Survey, error) {
	s := &Survey{Grid: g, Scores: make([]*Score, g.Len())}
	skipped := make([]bool, g.Len())
	solve := func(cell int, o odds.Options) error {
		plan, err := g.prepare(cell)
		if plan == nil {
			skipped[cell] = err == nil
			return err
		}
		if plan, err = play.Apply(ctx, plan, o); err != nil {
			return err
		}
		r, err := odds.Solve(ctx, plan, o)
		if err == nil {
			err = visit(cell, plan, r)
		}
		if err != nil {
			return err
		}
		s.Scores[cell] = &Score{r.Win, r.Margin, r.Rounds, r.RoundsMargin}
		return nil
	}
	o.Among = g.Len()
	err := Each(ctx, g.Len(), o, func(cell int, o odds.Options) error {
		err := solve(cell, o)
		if err != nil && ctx.Err() == nil {
			err = diag.Note(err, "in the sweep at %s", g.Describe(cell))
		}
		return err
	})
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	for _, isSkipped := range skipped {
		if isSkipped {
			s.Skipped++
		}
	}
	if s.Skipped == g.Len() {
		return nil, errors.New("every one of these gaps takes the right side to a level that it cannot have")
	}
	return s, err
}
