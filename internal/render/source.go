package render

import (
	"slices"

	"github.com/steelyard/steelyard/internal/export"
)

var fileStates = map[string]string{export.Stale: "is stale", export.Missing: "is missing", export.Foreign: "is not from an export"}

// Source says what an export wrote or a check found, and what the game must still do itself.
func Source(p *Page, r *export.Result) {
	var paths []string
	for _, file := range r.Files {
		paths = append(paths, file.Path)
	}
	switch outdated := slices.ContainsFunc(r.Files, export.Standing.Outdated); {
	case !outdated:
		p.Lead("The export of %s is up to date: %s.", r.Ruleset, List(paths))
	case r.Written:
		p.Lead("Exported %s: %s.", r.Ruleset, List(paths))
	default:
		p.Lead("The export of %s is out of date. Run the same command without --check.", r.Ruleset)
		for _, file := range r.Files {
			if file.Outdated() {
				p.Noted("  ", "    ", file.Path+" "+fileStates[file.State], "")
			}
		}
	}
	if r.Written {
		sourceDetail(p, r)
	}
	if count := len(r.Differences); count > 0 {
		p.Heading("The exported rules differ from the engine in %d of the cases, so the conformance program fails", count)
		for _, difference := range r.Differences[:min(count, 5)] {
			p.Noted("  ", "    ", difference, "")
		}
	}
}

func sourceDetail(p *Page, r *export.Result) {
	p.Line("The conformance program holds the rules to the engine in %d cases.", r.Cases)
	if count := len(r.Untested); count > 8 {
		p.Line("No case covers %s, or %d more that --json lists.", List(r.Untested[:6]), count-6)
	} else if count > 0 {
		p.Line("No case covers %s.", List(r.Untested))
	}
	p.Heading("Not exported, and so left to the game")
	for _, omission := range r.NotExported {
		p.Noted("  ", "    ", omission.String(), "")
	}
}
