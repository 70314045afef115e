package tune

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/formula"
)

// disorder says where x takes columns the wrong way, as in "chart.hp to fall at level 21", or returns "".
func disorder(chains []chain, x setting) string {
	var places []string
	for _, c := range chains {
		if rows := c.breaks(x); len(rows) > 0 {
			way := map[float64]string{1: "fall", -1: "rise"}[c.direction]
			places = append(places, fmt.Sprintf("%s to %s at %s", rows[0].name, way, rowSpans(rows)))
		}
	}
	return strings.Join(places, ", and ")
}

func rowSpans(rows []*dial) string {
	keys := make([]float64, len(rows))
	for i, d := range rows {
		keys[i] = d.key
	}
	return balance.Spans(rows[0].series.table.Keys[rows[0].series.axis], keys)
}

// notes lists what a designer should know of a result, met or not.
func (s *search) notes(x setting) []string {
	var notes []string
	if idle := s.idleMessage(); idle != "" {
		notes = append(notes, idle)
	}
	chains := s.chains(x)
	for i, c := range chains {
		chains[i].links = nil
		for j := 1; j < len(c.dials); j++ {
			if a, b := c.dials[j-1], c.dials[j]; c.inOrder(a, a.start, b, b.start) {
				chains[i].links = append(chains[i].links, [2]*dial{a, b})
			}
		}
	}
	if places := disorder(chains, x); places != "" {
		notes = append(notes, "this allows "+places)
	}
	for _, series := range s.series {
		following := slices.DeleteFunc(slices.Clone(series.dials), func(d *dial) bool { return len(d.cases) > 0 || x[d.index] == d.start })
		if len(following) > 0 {
			notes = append(notes, fmt.Sprintf("no goal reads %s at %s, which changed only to stay in line with the rest", following[0].name, rowSpans(following)))
		}
	}
	for _, setting := range s.otherSettings() {
		notes = append(notes, fmt.Sprintf("this assumes %s=%s, which is set and not varied, so it is not written", setting.Name, formula.Format(setting.Value)))
	}
	return notes
}
