package render

import (
	"math"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/steelyard/steelyard/internal/diag"
)

// A HeatMap is chances by row and column. NaN leaves a blank.
type HeatMap struct {
	RowName, ColumnName string
	Rows, Columns       []string
	Chances             [][]float64
}

// The shades differ in ink as well as in colour, so a map reads without colour.
var shades = []struct {
	below       float64
	mark, label string
	tone        Tone
}{
	{0.1, "·", "under 10%", Faint},
	{0.4, "░", "to 40%", Warning},
	{0.6, "▒", "to 60%", Plain},
	{0.9, "▓", "to 90%", Accent},
	{math.Inf(1), "█", "above", Accent},
}

// HeatMap draws a map. If it is too wide for the page, only every few columns are drawn.
func (p *Page) HeatMap(m HeatMap) {
	labels := column{right: true}
	for _, label := range append([]string{m.RowName}, m.Rows...) {
		labels.width = max(labels.width, lipgloss.Width(diag.Printable(label)))
	}
	room := max(Width/2, Width-2*len(gutter)-labels.width)
	width, every := min(3, max(1, room/len(m.Columns))), (len(m.Columns)+room-1)/room
	line := func(label, rest string) {
		p.add(gutter + p.paint(Faint, labels.pad(diag.Printable(label))) + gutter + rest)
	}

	ticks, spacing := "", 1
	for _, label := range m.Columns {
		spacing = max(spacing, (lipgloss.Width(diag.Printable(label))+width)/width)
	}
	if spacing > 1 {
		spacing = (spacing + 4) / 5 * 5
	}
	for i := 0; i < len(m.Columns); i += every * spacing {
		ticks += column{width: width * spacing}.pad(diag.Printable(m.Columns[i]))
	}
	line("", p.paint(Faint, diag.Printable(m.ColumnName)))
	line(m.RowName, p.paint(Faint, strings.TrimRight(ticks, " ")))
	for r, chances := range m.Chances {
		var marks strings.Builder
		for i := 0; i < len(chances); i += every {
			marks.WriteString(p.shade(chances[i], width))
		}
		line(m.Rows[r], marks.String())
	}
	legend := "wins"
	for _, shade := range shades {
		legend += "  " + p.paint(shade.tone, strings.Repeat(shade.mark, 2)) + " " + shade.label
	}
	p.Gap()
	line("", legend)
}

func (p *Page) shade(chance float64, width int) string {
	for _, shade := range shades {
		if chance < shade.below {
			return p.paint(shade.tone, strings.Repeat(shade.mark, width))
		}
	}
	return strings.Repeat(" ", width)
}
