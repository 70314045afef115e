package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// Tactics lays out how much skill matters, the suggested lists and the findings: in full for a named fight, and in brief for the goals'.
func Tactics(p *Page, r *app.TacticsResult) {
	if r.Partial {
		p.Say(Warning, "Partial result: it was stopped early.")
	}
	if r.Best == nil {
		goalsTactics(p, r)
		return
	}
	f := r.Fights[0]
	p.Lead("%s is won %s of the time at random, %s by the lists and %s at best.", fightAt(f), winChance(f.Random), winChance(f.List), bestChance(f.Best))
	p.Line("%s", skillText(f))
	p.Gap()
	sheet := &Sheet{Columns: []string{"play", "win", "rounds", ""}}
	add := func(name string, o app.Odds) {
		how := either(o.AtLeast, "found by search; ", "") + "exact"
		if o.Method == odds.Sampled {
			how = either(o.AtLeast, "found by search; ", "") + "sampled, ±" + significant(*o.Margin*100, 2) + "%"
		}
		sheet.Add(Text(name), Figure(winChance(o)), Figure(Fixed(o.Rounds.Mean, 1)), Text(how).In(Faint))
	}
	add("random", f.Random)
	add("list", f.List)
	if f.Suggested != nil && !f.Best.AtLeast {
		add("suggested", f.Suggested.Odds)
	}
	add("best", f.Best)
	p.Table(sheet)
	p.Say(Faint, "  Best play sees the whole state, the enemy's rolled stats included.")
	if s := f.Suggested; s != nil {
		p.Heading("Lists that win %s", winChance(s.Odds))
		p.Verbatim(Plain, s.YAML)
	} else if !r.Partial {
		p.Gap()
		p.Line("No lists were found that win more than the ruleset's.")
	}
	p.Heading("Findings")
	findings(p, f, true)
}

func points(share float64) string { return Fixed(100*share, 1) + " points" }

func skillText(f app.TacticsFight) string {
	const slight = 0.005
	switch left := f.Best.Win - f.List.Win; {
	case f.Skill < slight && left < slight:
		return either(f.Best.AtLeast, "No play was found that makes much difference.", "Skill makes next to no difference.")
	case left < slight:
		return fmt.Sprintf("Skill is worth %s%s, and the lists have %s.", either(f.Best.AtLeast, "at least ", ""), points(f.Skill), either(f.Best.AtLeast, "all that was found", "all of it"))
	default:
		return fmt.Sprintf("Skill is worth %s%s, and the lists leave %s to a player who tries.", either(f.Best.AtLeast, "at least ", ""), points(f.Skill), points(left))
	}
}

var findingTones = map[string]Tone{rules.FindingLock: Bad, rules.FindingStall: Bad, rules.FindingDominant: Warning, rules.FindingTrap: Warning}

func findings(p *Page, f app.TacticsFight, inFull bool) {
	for _, found := range gathered(f.Findings) {
		p.Noted("  "+p.paint(findingTones[found.Kind], fmt.Sprintf("%-10s", found.Kind)), strings.Repeat(" ", 12), found.Message, "")
		for _, line := range roundsText(found.Replay) {
			if inFull {
				p.Say(Faint, "            %s", line)
			}
		}
	}
	if !inFull {
		return
	}
	absent := slices.DeleteFunc(slices.Clone(rules.FindingKinds), func(kind string) bool {
		return slices.Contains(f.Undecided, kind) || slices.ContainsFunc(f.Findings, func(found app.TacticsFinding) bool { return found.Kind == kind })
	})
	if len(absent) > 0 {
		p.Say(Faint, "  Ruled out: %s.", List(absent))
	}
	if len(f.Undecided) > 0 {
		p.Say(Faint, "  Not found, and not ruled out: %s.", List(f.Undecided))
	}
}

// gathered joins the findings about actions that one creature never uses.
func gathered(all []app.TacticsFinding) (joined []app.TacticsFinding) {
	for len(all) > 0 {
		first, names := all[0], []string{all[0].Action}
		start, reason, _ := strings.Cut(first.Message, " of "+first.Action+": ")
		for all = all[1:]; len(all) > 0 && first.Kind == rules.FindingNeedless && all[0].Kind == first.Kind && all[0].Creature == first.Creature && strings.HasSuffix(all[0].Message, reason); all = all[1:] {
			names = append(names, all[0].Action)
		}
		if len(names) > 1 {
			first.Message = fmt.Sprintf("%s of %s: %s", start, List(names), strings.NewReplacer("uses it", "uses them", "without it", "without any one").Replace(reason))
		}
		joined = append(joined, first)
	}
	return joined
}

// roundsText tells who did what in each round of a replay.
func roundsText(events []app.Event) (lines []string) {
	const most = 4
	var deeds [most][]string
	for _, e := range events {
		switch {
		case e.Round < 1 || e.Round > most:
		case e.Kind == combat.Used.String() && e.CauseKind == compile.CauseAction:
			deeds[e.Round-1] = append(deeds[e.Round-1], e.Actor+" uses "+e.Cause)
		case e.Kind == combat.Waited.String():
			deeds[e.Round-1] = append(deeds[e.Round-1], e.Actor+" waits")
		case e.Kind == combat.Skipped.String():
			deeds[e.Round-1] = append(deeds[e.Round-1], e.Actor+" is "+e.Name)
		}
	}
	for i, round := range deeds {
		if len(round) > 0 {
			lines = append(lines, fmt.Sprintf("Round %d: %s.", i+1, strings.Join(round, ", ")))
		}
	}
	return lines
}

func goalsTactics(p *Page, r *app.TacticsResult) {
	counts, widest := map[string]int{}, r.Fights[0]
	for _, found := range r.Findings {
		counts[found.Kind]++
	}
	var tally []string
	for _, kind := range rules.FindingKinds {
		if counts[kind] > 0 {
			tally = append(tally, fmt.Sprint(counts[kind], " ", kind))
		}
	}
	sheet := &Sheet{Columns: []string{"goal", "fight", "level", "random", "list", "best"}}
	for _, f := range r.Fights {
		var level Cell
		if f.Level != nil {
			level = Value(*f.Level)
		}
		sheet.Add(Text(f.Goal), Text(f.Fight), level, Figure(winChance(f.Random)), Figure(winChance(f.List)), Figure(strings.Replace(bestChance(f.Best), "at least ", "≥ ", 1)))
		if f.Best.Win-f.List.Win > widest.Best.Win-widest.List.Win {
			widest = f
		}
	}
	p.Lead("%s in %s of the goals%s.", Count(float64(len(r.Findings)), "finding"), Count(float64(len(r.Fights)), "fight"), either(tally == nil, "", ": "+strings.Join(tally, ", ")))
	if widest.Suggested != nil {
		p.Line("The lists leave the most in %s: %s. Name that fight to see better ones.", fightAt(widest), points(widest.Best.Win-widest.List.Win))
	}
	p.Gap()
	p.Table(sheet.WithoutEmptyColumns())
	p.Say(Faint, "  Best play sees the whole state, the enemy's rolled stats included.")
	if slices.ContainsFunc(r.Fights, func(f app.TacticsFight) bool { return f.Best.AtLeast || len(f.Undecided) > 0 }) {
		p.Say(Faint, "  Where it was searched for, better play and further findings are not ruled out.")
	}
	for _, f := range r.Fights {
		if len(f.Findings) > 0 {
			p.Heading("%s", fightAt(f))
			findings(p, f, false)
		}
	}
}

func fightAt(f app.TacticsFight) string {
	if f.Level == nil {
		return f.Fight
	}
	return f.Fight + " at level " + Number(*f.Level)
}
