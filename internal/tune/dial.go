package tune

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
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

	param   *rules.Param
	mode    *rules.Mode // if the param's value is this mode's
	written float64     // the param's value in the file
	span    diag.Span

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

func paramDial(param *rules.Param, mode *rules.Mode, start float64) *dial {
	d := &dial{name: param.Name, start: start, grid: *param, param: param, mode: mode, written: param.Value, span: param.ValueSpan}
	if mode != nil {
		own := settingOf(mode.Settings, param)
		d.written, d.span = own.Value, own.ValueSpan
	}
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

// spell writes a param's value as the file has it now: as a percentage, a word or a plain number, in any quotes.
func (d *dial) spell(value float64) string {
	raw := d.span.Text()
	old := strings.Trim(raw, `"'`)
	if anchor, rest, ok := strings.Cut(old, " "); ok && strings.HasPrefix(anchor, "&") {
		old = strings.Trim(rest, ` "'`)
	}
	text := strconv.FormatFloat(value, 'f', -1, 64)
	switch word := strings.ToLower(old); {
	case strings.HasSuffix(old, "%"):
		text = strconv.FormatFloat(formula.Tidy(100*value), 'f', -1, 64) + "%"
	case (word == "true" || word == "false") && (value == 0 || value == 1):
		text = strconv.FormatBool(value == 1)
	}
	at := strings.LastIndex(raw, old)
	return raw[:at] + text + raw[at+len(old):]
}

// show writes a value for a message.
func (d *dial) show(value float64) string {
	if d.param == nil {
		return d.cells[0].formula(value)
	}
	if strings.Contains(d.span.Text(), "%") {
		return formula.Format(100*value) + "%"
	}
	return formula.Format(value)
}

// label names the dial in a message.
func (d *dial) label() string {
	if d.param != nil {
		return d.name
	}
	return d.name + " at " + d.series.rowName(d.row)
}

// changes lists the numbers that a value of the dial rewrites.
func (d *dial) changes(value float64) []Change {
	if d.param != nil && value != d.written {
		return []Change{{Name: d.name, From: d.written, To: value, Old: d.span.Text(), New: d.spell(value), Span: d.span}}
	}
	var changes []Change
	for _, c := range d.cells {
		if to := c.follow(value); value != d.start && to != c.start {
			t := d.series.table
			changes = append(changes, Change{t.Name + "." + c.column, d.series.rowName(d.row), c.start, to, c.Span.Text(), c.spell(t, to), c.Span})
		}
	}
	return changes
}
