package render

import (
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
)

// Relevel lays out what changes, and the diff.
func Relevel(p *Page, r *app.RelevelResult) {
	changed := 0
	for _, c := range r.Creatures {
		changed += min(1, len(c.Changes))
	}
	what := Count(float64(changed), "creature") + " in " + Count(float64(len(r.Files)), "file")
	switch {
	case len(r.Files) == 0 && len(r.Creatures) == 0:
		p.Lead("There is no creature to change.")
	case len(r.Files) == 0:
		p.Lead("Nothing changes: the stats are right already.")
	case r.Written:
		p.Lead("Changed %s.", what)
	default:
		p.Lead("This would change %s. Add --write to do it.", what)
	}
	var reasons []string
	skipped := map[string][]string{}
	for _, c := range r.Skipped {
		if skipped[c.Reason] == nil {
			reasons = append(reasons, c.Reason)
		}
		skipped[c.Reason] = append(skipped[c.Reason], c.ID)
	}
	for _, reason := range reasons {
		p.Say(Warning, "Skipped %s, since %s.", someOf(skipped[reason], 12), strings.TrimSuffix(reason, "."))
	}
	const mostListed = 30
	if p.Gap(); 0 < changed && changed <= mostListed {
		sheet := &Sheet{}
		for _, c := range r.Creatures {
			if len(c.Changes) > 0 {
				sheet.Add(Text(labelOf(c.ID, c.Name)), Text("level "+Number(c.OldLevel)+" → "+Number(c.Level)))
			}
		}
		p.Table(sheet)
		p.Gap()
	}
	p.Patch(r.Diff)
}

// someOf lists the first few of some words, and counts the rest.
func someOf(words []string, most int) string {
	if len(words) > most {
		words = append(words[:most:most], strconv.Itoa(len(words)-most)+" more")
	}
	return List(words)
}

// labelOf names a record: 3060 the cityguard, or where its name is its id, the name alone.
func labelOf(id, name string) string {
	if id == name {
		return name
	}
	return id + " " + name
}
