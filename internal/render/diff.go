package render

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/balance"
)

// How many rows of a diff are shown unless all are asked for.
const (
	mostRuleChanges = 25
	mostFightShifts = 12
)

// Diff lays out what a change does: the verdict, then the rules, the goals and the fights.
func Diff(p *Page, r *app.DiffResult, all bool) {
	sentences := withPlay(diffVerdict(r, all), r.Played)
	p.Lead("%s", sentences[0])
	for _, sentence := range sentences[1:] {
		p.Line("%s", sentence)
	}
	for _, part := range diffParts(r, all) {
		p.Heading("%s", part.Name)
		if part.Name == "Rules" {
			ruleLines(p, r.Rules[:len(part.Rows)])
		} else {
			p.Table(part.Sheet)
		}
		if part.note != "" {
			p.Say(Faint, "  %s", part.note)
		}
	}
}

// DiffMarkdown writes the same as Markdown, for a pull request.
func DiffMarkdown(p *Page, r *app.DiffResult, all bool) {
	var out bytes.Buffer
	sentences := withPlay(diffVerdict(r, all), r.Played)
	fmt.Fprintf(&out, "**%s** %s", markdownText(sentences[0]), markdownText(strings.Join(sentences[1:], " ")))
	out.Truncate(len(bytes.TrimSpace(out.Bytes())))
	out.WriteString("\n")
	for _, part := range diffParts(r, all) {
		fmt.Fprintf(&out, "\n### %s\n\n", part.Name)
		if writeMarkdown(&out, part.Sheet); part.note != "" {
			fmt.Fprintf(&out, "\n%s\n", markdownText(part.note))
		}
	}
	p.Verbatim(Plain, out.String())
}

// ruleLines shows a short change on one line, and a long formula's two versions one above the other.
func ruleLines(p *Page, changes []app.RuleChange) {
	for _, c := range changes {
		switch {
		case c.Kind == balance.Added:
			p.Say(Good, "  + %s: %s", c.Path, abridged(c.New))
		case c.Kind == balance.Removed:
			p.Say(Bad, "  - %s: %s", c.Path, abridged(c.Old))
		case len(c.Path)+len(c.Old)+len(c.New) < Width-10:
			p.Line("  %s: %s → %s", c.Path, c.Old, c.New)
		default:
			p.Line("  %s:", c.Path)
			p.Say(Bad, "    - %s", c.Old)
			p.Say(Good, "    + %s", c.New)
		}
	}
}

func abridged(text string) string {
	if letters := []rune(text); len(letters) > 160 {
		return string(letters[:159]) + "…"
	}
	return text
}

// diffVerdict returns at least one sentence. The first says where fights moved, and where they did not.
func diffVerdict(r *app.DiffResult, all bool) []string {
	if len(r.Rules) == 0 {
		return []string{"The rules are the same."}
	}
	var movedIn, stillIn []string
	compared, moved := 0, 0
	for _, m := range r.Modes {
		compared, moved = compared+m.Compared, moved+m.Moved
		name := strings.Join(m.Modes, "+")
		if name == "" && len(m.Aliases) > 0 {
			name = "the default (" + strings.Join(m.Aliases, ", ") + ")"
		}
		if name = cmp.Or(name, "the default rules"); m.Moved > 0 {
			movedIn = append(movedIn, name)
		} else {
			stillIn = append(stillIn, name)
		}
	}
	tally := fmt.Sprintf("%s of %s moved", Number(float64(moved)), Count(float64(compared), "fight"))
	var sentences []string
	switch {
	case r.Verdict == balance.Unreachable:
		sentences = []string{"The rules changed, and no fight moved: " + either(compared == 0, "no fight", "none of these") + " depends on what changed."}
	case compared == 0:
		sentences = []string{"The rules changed, and no fight could be compared.", "Name one with --compare."}
	case moved == 0:
		sentences = []string{fmt.Sprintf("The rules changed, and %s moved.", either(compared == 1, "the one fight that was compared has not", "none of the "+Count(float64(compared), "fight")+" that were compared"))}
	case len(r.Modes) == 1:
		sentences = []string{tally + "."}
	case len(stillIn) == 0:
		sentences = []string{"Fights moved in every mode.", tally + "."}
	default:
		sentences = []string{fmt.Sprintf("Fights moved in %s, and did not in %s.", List(movedIn), strings.Replace(List(stillIn), " and ", " or ", 1)), tally + "."}
	}
	if r.Verdict != balance.Unreachable && compared > moved {
		sentences = append(sentences, diffBound(r, moved))
	}
	if r.Verdict == balance.NotFound && len(r.Reached) > 0 {
		sentences = append(sentences, "The change can reach "+someParts(r.Reached, 8)+", so another fight may move: name one with --compare.")
	}
	var broken, mended []string
	for _, g := range r.Goals {
		if g.New == "missed" && g.Old != "missed" {
			broken = append(broken, g.Name)
		} else if g.New == "met" && g.Old == "missed" {
			mended = append(mended, g.Name)
		}
	}
	if len(broken) > 0 {
		sentences = append(sentences, "Now missed: "+List(broken)+".")
	}
	if len(mended) > 0 {
		sentences = append(sentences, "Now met: "+List(mended)+".")
	}
	return append(sentences, notCompared(r.NotCompared, all)...)
}

func diffBound(r *app.DiffResult, moved int) string {
	where := either(moved > 0, "In the others the", "The")
	if r.Bound < 1e-9 {
		return where + " chance to win is exactly as it was."
	}
	return fmt.Sprintf("%s chance to win changed by at most %s points.", where, Decimals(math.Ceil(1000*r.Bound)/10, 1))
}

// someParts names up to most parts, and counts the rest.
func someParts(parts []app.RulePart, most int) string {
	var names []string
	for i, part := range parts[:min(most, len(parts))] {
		names = append(names, either(i > 0 && part.Kind == parts[i-1].Kind, "", part.Kind+" ")+part.Name)
	}
	if len(parts) > most {
		names = append(names, Number(float64(len(parts)-most))+" more")
	}
	return List(names)
}

// notCompared gives a sentence for each reason that something was left out.
func notCompared(omitted []app.NotCompared, all bool) []string {
	var reasons []string
	parts := map[string][]app.RulePart{}
	for _, o := range omitted {
		why := map[string]string{
			balance.OnlyInOne: "Not compared, as only one version has them: %s.",
			balance.OverLimit: "Left out in whole or in part, past the limit of " + Count(balance.MaxSweepFights, "fight") + ": %s.",
			balance.Failed:    "Left out in whole or in part, as a fight could not be staged or played: %s.",
			balance.Unnamed:   "The change can reach the records of a %s, which are compared only if --compare names them.",
		}[o.Reason]
		if parts[why] == nil {
			reasons = append(reasons, why)
		}
		parts[why] = append(parts[why], o.RulePart)
	}
	var sentences []string
	for _, why := range reasons {
		sentences = append(sentences, fmt.Sprintf(why, strings.TrimSpace(someParts(parts[why], either(all, len(omitted), 8)))))
	}
	if i := slices.IndexFunc(omitted, func(o app.NotCompared) bool { return o.Error != "" }); i >= 0 {
		sentences = append(sentences, fmt.Sprintf("For %s %s: %s.", omitted[i].Kind, omitted[i].Name, omitted[i].Error))
	}
	return sentences
}

type diffPart struct {
	*Sheet
	note string
}

func diffParts(r *app.DiffResult, all bool) []diffPart {
	rules := diffPart{Sheet: ruleSheet(r)}
	if more := len(rules.Rows) - mostRuleChanges; more > 0 && !all {
		rules.Rows, rules.note = rules.Rows[:mostRuleChanges], "… and "+Count(float64(more), "more change")+", which --all lists."
	}
	parts := []diffPart{rules, {Sheet: goalShiftSheet(r)}, fightShiftPart(r, all)}
	return slices.DeleteFunc(parts, func(part diffPart) bool { return len(part.Rows) == 0 })
}

func ruleSheet(r *app.DiffResult) *Sheet {
	s := &Sheet{Name: "Rules", Columns: []string{"rule", "old", "new"}}
	for _, c := range r.Rules {
		s.Add(Text(c.Path), Text(c.Old), Text(c.New))
	}
	return s
}

func levelCell(level *float64) Cell {
	if level == nil {
		return Cell{}
	}
	return Value(*level)
}

func goalShiftSheet(r *app.DiffResult) *Sheet {
	s := &Sheet{Columns: []string{"goal", "verdict", "measure", "level", "old", "new", "band"}}
	for _, g := range r.Goals {
		verdict := Text(strings.ReplaceAll(g.Old+" → "+g.New, "_", " "))
		switch {
		case g.Old == g.New:
			verdict.Text = "still " + strings.ReplaceAll(g.New, "_", " ")
		case g.New == "missed":
			verdict.Tone = Bad
		case g.New == "met":
			verdict.Tone = Good
		}
		cells := []Cell{Text(g.Name), verdict}
		if m := g.Largest; m != nil {
			cell, end := Value, func(value *float64) string {
				switch {
				case value == nil:
					return ""
				case m.Percent:
					return Number(100**value) + "%"
				}
				return Number(*value)
			}
			if m.Percent {
				cell = Chance
			}
			cells = append(cells, Text(m.Measure), levelCell(m.Level), cell(m.Old), cell(m.New), Text(end(m.Low)+".."+end(m.High)))
		}
		s.Add(cells...)
	}
	s = s.WithoutEmptyColumns()
	s.Name = "Goals"
	return s
}

// fightShiftPart shows each fight that moved once, at the level where it moved most, unless all are asked for.
func fightShiftPart(r *app.DiffResult, all bool) diffPart {
	s := &Sheet{Columns: []string{"fight", "level", "mode", "win", "change", "rounds"}}
	seen, hidden := map[string]bool{}, 0
	for _, f := range r.Fights {
		mode := strings.Join(f.Modes, "+")
		switch key := f.Fight + "\n" + mode; {
		case !all && !f.Moved && (len(r.Fights) > mostFightShifts || mode != "" && f.Change.Win == 0 && f.Change.Rounds == 0):
			continue
		case !all && (seen[key] && len(r.Fights) > mostFightShifts || len(s.Rows) == mostFightShifts):
			hidden++
			continue
		default:
			seen[key] = true
		}
		change := winChange(f.Change)
		if f.Moved && math.Abs(f.Change.Win) >= 0.05 {
			change.Tone = Warning
		}
		s.Add(Text(cmp.Or(f.Title, f.Fight)), levelCell(f.Level), Text(mode), Figure(Percent(f.Old.Win)+" → "+Percent(f.New.Win)), change,
			Figure(Fixed(f.Old.Rounds, 1)+" → "+Fixed(f.New.Rounds, 1)))
	}
	part := diffPart{Sheet: s.WithoutEmptyColumns()}
	if part.Name = "Fights"; hidden > 0 {
		part.note = "Each fight is shown at the level where it moved most; --all lists " + Number(float64(hidden)) + " more that moved."
	}
	return part
}

// DiffSheets returns the fights, the goals and the rules in full. Without every, it returns the fights alone.
func DiffSheets(r *app.DiffResult, every bool) []*Sheet {
	s := &Sheet{Name: "Fights", Columns: []string{"fight", "level", "mode", "old_win", "new_win", "win_change", "win_margin", "old_rounds", "new_rounds", "moved"}}
	for _, f := range r.Fights {
		s.Add(Text(f.Fight), levelCell(f.Level), Text(strings.Join(f.Modes, "+")), Chance(f.Old.Win), Chance(f.New.Win),
			Chance(f.Change.Win), Chance(f.Change.WinMargin), Value(f.Old.Rounds), Value(f.New.Rounds), Text(fmt.Sprint(f.Moved)))
	}
	if !every {
		return []*Sheet{s}
	}
	return []*Sheet{s, goalShiftSheet(r), ruleSheet(r)}
}
