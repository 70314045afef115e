package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/audit"
)

// auditProject lays out the audit of a game's project: every troop by level, its maps, and then what to look at.
func auditProject(p *Page, r *app.AuditResult, v AuditView) {
	troops, share := r.Project.Troops, Number(100*r.Against.Share)+"%"
	var levels []float64
	for _, troop := range troops {
		if troop.WinLevel != nil {
			levels = append(levels, *troop.WinLevel)
		}
	}
	who := r.Against.Side + " (" + strings.Join(r.Project.Members, ", ") + ")"
	switch count := Count(float64(len(troops)), "troop"); {
	case len(troops) == 0:
		p.Lead("%s (%s) has no troop %s.", r.Ruleset, r.Project.Maker, either(v.Kinds || v.Detail, "of those asked for", "with an enemy in it"))
	case levels == nil:
		p.Lead("%s wins %s against none of %s, even at level %s.", who, share, count, Number(r.MaxLevel))
	default:
		p.Lead("%s first wins %s at level %s, against %s of %s.", who, share, Range(slices.Min(levels), slices.Max(levels)), tally(len(levels)), count)
	}
	if len(troops) > 0 {
		p.Say(Faint, "%s, %s. --against names another party, and --share another share.", r.Ruleset, r.Project.Maker)
		p.Gap()
		p.Table(troopTable(r))
	}
	if len(r.Project.Maps) > 0 && !v.Kinds && !v.Detail {
		p.Gap()
		p.Table(mapSheet(r))
	}
	troopFindings(p, troops, v)
	projectProblems(p, r.Problems, v)
}

func troopTable(r *app.AuditResult) *Sheet {
	troops := slices.Clone(r.Project.Troops)
	slices.SortStableFunc(troops, func(a, b app.AuditedTroop) int { return cmp.Compare(orInfinity(a.WinLevel), orInfinity(b.WinLevel)) })
	rewards := rewardNames(troops)
	sheet := &Sheet{Columns: slices.Concat([]string{"troop", "", "level", "win", "rounds"}, rewards, []string{""})}
	for _, troop := range troops {
		row := []Cell{Text(troop.ID).In(Faint), Text(shortened(either(troop.Name == troop.ID, "", strings.TrimSuffix(troop.Name, " ("+troop.ID+")")), 34))}
		if troop.WinNote == "" {
			row = append(row, winLevelCell(r.Against, troop.WinLevel), Chance(troop.Win), Figure(Fixed(troop.Rounds, 1)))
			for _, reward := range rewards {
				row = append(row, Value(troop.Rewards[reward]).Showing(significant(troop.Rewards[reward], either(troop.Rewards[reward] < 10, 2, 4))))
			}
		}
		if len(troop.Findings) > 0 && troop.Findings[0].Severity != audit.Note.String() && troop.AllowReason == "" {
			row = append(row, Text(troop.Findings[0].Kind).In(Warning))
		}
		sheet.Add(row...)
	}
	return sheet
}

func rewardNames(troops []app.AuditedTroop) []string {
	names := map[string]bool{}
	for _, troop := range troops {
		for name, amount := range troop.Rewards {
			if amount != 0 {
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func mapSheet(r *app.AuditResult) *Sheet {
	sheet := &Sheet{Name: "Maps", Columns: []string{"map", "name", "troops", "beats half from level", "all from level"}}
	for _, m := range r.Project.Maps {
		sheet.Add(Text(m.ID).In(Faint), Text(m.Name), Value(float64(len(m.Troops))), winLevelCell(r.Against, m.WinLevel), winLevelCell(r.Against, m.ClearLevel))
	}
	return sheet
}

// eachKind lists things kind by kind, so that many of one kind hide no other.
func eachKind[T any](p *Page, v AuditView, items []T, kindOf func(T) string, say func(T)) {
	shown, hidden := map[string]int{}, 0
	for _, item := range items {
		if shown[kindOf(item)]++; v.most(shown[kindOf(item)]) < shown[kindOf(item)] {
			hidden++
		} else {
			say(item)
		}
	}
	sayMore(p, hidden)
}

func troopFindings(p *Page, troops []app.AuditedTroop, v AuditView) {
	var findings []app.AuditFinding
	for _, troop := range troops {
		for _, f := range troop.Findings {
			if f.Message = labelOfTroop(troop) + ": " + f.Message; v.All || !f.Allowed && (v.Kinds || v.Detail || f.Kind != string(audit.BeyondChart)) {
				findings = append(findings, f)
			}
		}
	}
	if len(findings) == 0 {
		return
	}
	slices.SortStableFunc(findings, func(a, b app.AuditFinding) int {
		return cmp.Or(slices.Index(audit.Severities, b.Severity)-slices.Index(audit.Severities, a.Severity), slices.Index(audit.Kinds(), a.Kind)-slices.Index(audit.Kinds(), b.Kind))
	})
	p.Heading("%s about troops", Count(float64(len(findings)), "finding"))
	eachKind(p, v, findings, func(f app.AuditFinding) string { return f.Kind }, func(f app.AuditFinding) {
		p.Say(severityTones[f.Severity], "  %s: %s", f.Kind, f.Message)
	})
}

func labelOfTroop(troop app.AuditedTroop) string {
	return either(strings.Contains(troop.Name, troop.ID), troop.Name, troop.Name+" ("+troop.ID+")")
}

func projectProblems(p *Page, problems []app.AuditProblem, v AuditView) {
	if len(problems) == 0 {
		return
	}
	p.Heading("%s in the database", Count(float64(len(problems)), "finding"))
	eachKind(p, v, problems, func(problem app.AuditProblem) string { return problem.Kind }, func(problem app.AuditProblem) {
		p.Say(severityTones[problem.Severity], "  %s: %s", problem.Kind, problem.Message)
	})
}

// projectSheets returns a project's audit for export. CSV is one table, so there the database's findings follow the troops.
func projectSheets(r *app.AuditResult, format string) []*Sheet {
	rewards := rewardNames(r.Project.Troops)
	troops := &Sheet{Name: "Troops", Columns: slices.Concat(
		[]string{"id", "name", "file", "line", "findings", "messages", "maps", "win_level", "win", "rounds"}, rewards, []string{"left_out"})}
	findings := &Sheet{Name: "Findings", Columns: []string{"severity", "kind", "id", "file", "line", "message"}}
	for _, troop := range r.Project.Troops {
		var kinds, messages, leftOut []string
		for _, f := range troop.Findings {
			kinds, messages = append(kinds, f.Kind), append(messages, f.Message)
			findings.Add(Text(f.Severity), Text(f.Kind), Text(troop.ID), Text(troop.File), Value(float64(troop.Line)), Text(labelOfTroop(troop)+": "+f.Message))
		}
		for _, o := range troop.LeftOut {
			leftOut = append(leftOut, o.Name+": "+o.What)
		}
		row := []Cell{
			Text(troop.ID), Text(troop.Name), Text(troop.File), Value(float64(troop.Line)), Text(strings.Join(kinds, " ")), Text(strings.Join(messages, "; ")),
			Text(strings.Join(troop.Maps, " ")), valueIfAny(troop.WinLevel), Chance(troop.Win), Value(troop.Rounds),
		}
		for _, reward := range rewards {
			row = append(row, Value(troop.Rewards[reward]))
		}
		troops.Add(append(row, Text(shortened(strings.Join(leftOut, "; "), 2000)))...)
	}
	for _, p := range r.Problems {
		findings.Add(Text(p.Severity), Text(p.Kind), Text(p.ID), Text(p.File), Value(float64(p.Line)), Text(p.Message))
		if format == CSV {
			troops.Add(Text(p.ID), Cell{}, Text(p.File), Value(float64(p.Line)), Text(p.Kind), Text(p.Message))
		}
	}
	if format == CSV {
		return []*Sheet{troops}
	}
	return []*Sheet{troops, findings, mapSheet(r)}
}
