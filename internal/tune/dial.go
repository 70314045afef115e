package tune

import (
	"cmp"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A dial is one thing that the search can turn: a param, or a row of a series.
type dial struct {
	index int // in a setting
	name  string
	start float64
	grid  rules.Param // the values that it may take
	scale float64     // well above this size a change is measured as a ratio, and below it as a difference

	place
	copied bool // loading copies its number elsewhere, where only loading again can follow it

	// Of a row.
	series *series
	row    int
	key    float64 // the row's level, or whatever number orders the table
	cells  []cell  // the first holds the dial's own value, and the others keep their ratio to it

	cases []*trialCase // those that it moves
}

// A setting is a value for each dial.
type setting []float64

func (x setting) with(d *dial, value float64) setting {
	x = slices.Clone(x)
	x[d.index] = value
	return x
}

func (d *dial) isRow() bool { return d.series != nil }

func (d *dial) pinned() bool { return d.grid.Min == d.grid.Max }

// turn is where a value lies on the scale that the search works in.
func (d *dial) turn(value float64) float64 { return math.Asinh(value / d.scale) }

// at returns the allowed value nearest to a turn.
func (d *dial) at(turn float64) float64 { return d.snap(d.scale * math.Sinh(turn)) }

// moved is how far a value is from the dial's start, in turns.
func (d *dial) moved(value float64) float64 { return d.turn(value) - d.turn(d.start) }

func (d *dial) snap(value float64) float64 { return formula.Tidy(d.grid.Snap(value)) }

// nudge returns a value some turns from another, or one step if that is further.
func (d *dial) nudge(value, turns float64) float64 {
	if next := d.at(d.turn(value) + turns); next != value {
		return next
	}
	return d.snap(value + math.Copysign(d.grid.Step, turns))
}

// narrow keeps the dial within two more limits, and reports whether any value is left.
func (d *dial) narrow(low, high float64) bool {
	g := &d.grid
	low, high = max(low, g.Min), min(high, g.Max)
	if g.Step > 0 {
		origin := g.Snap(d.start)
		low = origin - g.Step*formula.Floor((origin-low)/g.Step)
		high = origin + g.Step*formula.Floor((high-origin)/g.Step)
	}
	if low > high {
		return false
	}
	g.Min, g.Max = formula.Tidy(low), formula.Tidy(high)
	return true
}

func paramDial(name string, param *rules.Param, mode *rules.Mode, start float64) *dial {
	p := &paramPlace{name, param, mode, param.Value, param.ValueSpan}
	if mode != nil {
		own := settingOf(mode.Settings, param)
		p.written, p.span = own.Value, own.ValueSpan
	}
	d := &dial{name: name, start: start, grid: *param, place: p, copied: p.isAnchored()}
	if d.scale = math.Abs(start) / 10; start == 0 {
		if d.scale = (param.Max - param.Min) / 10; math.IsInf(d.scale, 0) || d.scale == 0 {
			d.scale = cmp.Or(param.Step, 1)
		}
	}
	return d
}

func settingOf(settings []rules.Setting, param *rules.Param) *rules.Setting {
	for i := range slices.Backward(settings) {
		if settings[i].Name == param.Name {
			return &settings[i]
		}
	}
	return nil
}

// label names the dial in a message.
func (d *dial) label() string {
	if !d.isRow() {
		return d.name
	}
	return d.name + " at " + d.series.rowName(d.row)
}
