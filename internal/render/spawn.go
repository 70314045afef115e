package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/rules"
)

// Spawn lays out a stat block or, if one was asked for, how a stat is derived.
func Spawn(p *Page, r *app.SpawnResult) {
	if d := r.Explanation; d != nil {
		p.Lead("The %s of %s is %s.", d.Name, r.Label, statWithMean(*d.Value))
		p.Gap()
		derivation(p, d, "  ", "  ")
		return
	}
	title := r.Label
	if r.ID != "" {
		title += " (record " + r.ID + ")"
	}
	if r.Seed != nil {
		title += fmt.Sprintf(", as rolled with seed %d", *r.Seed)
	}
	if p.Lead("%s", title); r.Doc != "" {
		p.Line("%s", r.Doc)
	}
	if len(r.Traits) > 0 {
		p.Line("Traits: %s", strings.Join(r.Traits, ", "))
	}
	p.Gap()
	sheet := &Sheet{}
	for _, name := range shownStats(&r.StatBlock) {
		sheet.Add(Text(name), Figure(statText(r.Stats[name])), Text(statNote(&r.StatBlock, name)).In(Faint))
	}
	for _, name := range r.Unlisted {
		sheet.Add(Text(name), Figure("?"), Text("no value at spawn").In(Faint))
	}
	p.Table(sheet)
	listedActions(p, r.Actions)
}

// shownStats leaves out the max of a resource that starts full.
func shownStats(b *app.StatBlock) []string {
	return slices.DeleteFunc(slices.Clone(b.StatOrder), func(name string) bool {
		resource, isMax := strings.CutPrefix(name, rules.MaxOf(""))
		return isMax && b.Stats[resource].Kind == app.KindResource && b.Stats[resource].Range == b.Stats[name].Range
	})
}

func statText(s app.Stat) string {
	if len(s.Symbols) == 1 {
		return s.Symbols[0].Name
	}
	return either(s.Samples > 0, "~", "") + cmp.Or(shares(s.Symbols, len(s.Symbols)), s.Dice, Range(s.Min, s.Max))
}

func statWithMean(s app.Stat) string {
	if s.Min == s.Max {
		return statText(s)
	}
	return fmt.Sprintf("%s (mean %s)", statText(s), Number(s.Mean))
}

func statNote(b *app.StatBlock, name string) string {
	var notes []string
	s := b.Stats[name]
	if s.Dice != "" {
		notes = append(notes, Range(s.Min, s.Max))
	}
	if s.Min != s.Max {
		notes = append(notes, "mean "+Number(s.Mean))
	}
	if s.Kind == app.KindResource {
		notes = append(notes, "resource")
	} else if s.Kind == app.KindRoll && s.Min != s.Max {
		notes = append(notes, "rolled at each use")
	}
	if s.Samples > 0 {
		notes = append(notes, "sampled from "+Count(float64(s.Samples), "roll"))
	}
	return strings.Join(notes, ", ")
}

// shares writes up to most names with their chances.
func shares(list []app.Share, most int) string {
	var parts []string
	for _, share := range list[:min(most, len(list))] {
		parts = append(parts, share.Name+" "+Percent(share.P))
	}
	if len(list) > most {
		parts = append(parts, "…")
	}
	return strings.Join(parts, ", ")
}

var listHeadings = map[string]string{
	"actions":       "Actions (the first that is usable)",
	"bonus_actions": "Bonus actions (all that are usable)",
	"reactions":     "Reactions",
	"hooks":         "Hooks",
}

func listedActions(p *Page, actions []app.ListedAction) {
	for i, a := range actions {
		if i == 0 || a.List != actions[i-1].List {
			p.Heading("%s", listHeadings[a.List])
		}
		starts := i == 0 || a.Line != actions[i-1].Line
		alone := starts && (i+1 == len(actions) || a.Line != actions[i+1].Line)
		text := a.Name
		trigger := either(a.On != "", "if "+a.On+": ", "")
		if alone && a.Name == a.On { // a hook without a name goes by its moment
			text = "its own effects"
		}
		if a.When != "" {
			text += ", when " + a.When
		}
		if alone {
			p.Line("  %d. %s%s", a.Line.Line, trigger, text)
		} else {
			if starts {
				p.Line("  %d. %sone of", a.Line.Line, trigger)
			}
			p.Line("     %5s  %s", Percent(a.P), text)
		}
		if indent := either(alone, 5, 12); a.Ladder != "" {
			abilities := strings.ReplaceAll(tied(shares(a.Abilities, len(a.Abilities))), ","+tie, ", ")
			p.Line("%*s%s: %s", indent, "", classesText(a.Classes), abilities)
		}
	}
}

func classesText(classes []app.Share) string {
	if len(classes) == 1 {
		return "class " + classes[0].Name
	}
	return "classes (" + shares(classes, len(classes)) + ")"
}

// derivation draws a tree. first starts the node's own line, and rest those of its parts.
func derivation(p *Page, d *app.Derivation, first, rest string) {
	text, value := d.Name, ""
	if d.Kind != app.KindStat && d.Kind != app.KindRoll && d.Kind != "cell" && d.Kind != "function" {
		text = d.Kind + " " + text
	}
	if d.Value != nil {
		value = statWithMean(*d.Value)
		text += " = " + value
	}
	if d.Formula != "" && d.Formula != strings.ReplaceAll(value, ",", "") {
		text += "  ←  " + strings.Join(strings.Fields(d.Formula), " ")
	}
	place := ""
	if d.Position != nil {
		place = fmt.Sprintf("(%s:%d)", d.Position.File, d.Position.Line)
	}
	if len(d.Parts) > 0 {
		p.Noted(first, rest+"│   ", text, place)
	} else {
		p.Noted(first, rest+"    ", text, place)
	}
	for i, part := range d.Parts {
		if i < len(d.Parts)-1 {
			derivation(p, part, rest+"├─ ", rest+"│  ")
		} else {
			derivation(p, part, rest+"└─ ", rest+"   ")
		}
	}
}
