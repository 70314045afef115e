package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
)

// Tune lays out the numbers that were found, what they do to the goals, and the diff.
func Tune(p *Page, r *app.TuneResult) {
	failure := "No answer was found"
	if r.Outcome == app.TuneImpossible {
		failure = "The goals cannot all be met"
	}
	switch metBefore := !slices.ContainsFunc(r.Before, func(g app.CheckedGoal) bool { return !g.OK }); {
	case len(r.Changes) > 0 && r.OK:
		p.Lead("%s with %s.", goalTally(r.Goals), changesText(r.Changes))
	case len(r.Changes) > 0:
		p.Lead("%s. The closest that was tried is %s.", failure, changesText(r.Changes))
	case !r.OK:
		p.Lead("%s, and no change that was tried comes closer.", failure)
	case metBefore:
		p.Lead("%s already, so nothing changes.", goalTally(r.Goals))
	default:
		p.Lead("%s with %s, as written already.", goalTally(r.Goals), paramsText(r.Params))
	}
	for _, obstacle := range r.Obstacles {
		p.Say(Bad, "  %s.", obstacle.Message)
		label := "Tried"
		if obstacle.Proved {
			label = "Shown"
		}
		for _, evidence := range obstacle.Evidence {
			p.Line("    %s: %s.", label, evidence)
		}
	}
	for _, note := range r.Notes {
		p.Say(Warning, "  Note: %s.", note)
	}
	p.Gap()
	goalTable(p, r.Goals, r.Before)
	goalDetails(p, r.Goals, false)
	if r.SearchSeed != nil {
		p.Gap()
		p.Say(Faint, "The search sampled its fights. These figures are from a fresh check, on another seed.")
	}
	for _, file := range r.Files {
		p.Gap()
		for line := range strings.Lines(file.Diff) {
			p.Verbatim(map[byte]Tone{'+': Good, '-': Bad, '@': Faint}[line[0]], strings.TrimRight(line, "\r\n"))
		}
	}
}

// changesText names a few params with their values, and counts the cells of each column.
func changesText(changes []app.TunedNumber) string {
	var parts, columns []string
	cells := map[string]float64{}
	for _, c := range changes {
		switch {
		case c.Row == "":
			parts = append(parts, fmt.Sprintf("%s at %s (it was %s)", c.Name, c.NewText, c.OldText))
		case cells[c.Name] == 0:
			columns = append(columns, c.Name)
		}
		cells[c.Name]++
	}
	slices.Sort(columns)
	for _, name := range columns {
		parts = append(parts, fmt.Sprintf("%s in %s", Count(cells[name], "new number"), name))
	}
	return List(parts)
}

func paramsText(params map[string]float64) string {
	var parts []string
	for name, value := range params {
		parts = append(parts, name+" at "+Number(value))
	}
	slices.Sort(parts)
	return List(parts)
}
