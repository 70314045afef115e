package render

import (
	"cmp"
	"slices"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/scaffold"
)

// Init says which files were written, and how to use them.
func Init(p *Page, r *app.InitResult) {
	p.Lead("Wrote the %s ruleset: %s.", r.Ruleset, List(r.Files))
	p.Line("Editors with YAML support complete and check it by %s.", r.Schema)
	if r.Folder == "." {
		p.Line("Every command in this folder now uses it. Edit it, and run: steelyard check")
	} else {
		p.Line("Commands use it in that folder, or from here with: steelyard -r %s check", r.Files[0])
	}
}

// InitFrom says what was made of a game's data: every guess, and all that was left out. found says that commands will use the ruleset unasked.
func InitFrom(p *Page, r *app.InitResult, found bool) {
	from, source := r.From, r.From.Path
	if source == "." {
		source = "this folder"
	}
	p.Lead("Wrote a ruleset for the %s of %s: %s.", Count(float64(from.Creatures), "creature"), source, List(r.Files))
	if len(from.Guesses) > 0 {
		p.Heading("Guesses, each marked in the file")
	}
	for _, g := range from.Guesses {
		p.Line("  %s = %s: %s", g.What, g.Choice, g.Why)
	}
	if len(from.Unused) > 0 {
		p.Heading("Columns left out")
	}
	var reasons []string
	for _, u := range from.Unused {
		if !slices.Contains(reasons, u.Why) {
			reasons = append(reasons, u.Why)
			alike := slices.DeleteFunc(slices.Clone(from.Unused), func(other scaffold.Unused) bool { return other.Why != u.Why })
			p.Line("  %s: %s", List(scaffold.UnusedNames(alike)), u.Why)
		}
	}
	const mostSkipped = 20
	if len(from.Skipped) > 0 {
		p.Heading("%s that cannot be measured", Count(float64(len(from.Skipped)), "more record"))
	}
	for _, s := range from.Skipped[:min(len(from.Skipped), mostSkipped)] {
		p.Line("  %s: %s: %s", placeOf(s.File, s.Line), cmp.Or(s.Name, "a record"), s.Why)
	}
	if more := len(from.Skipped) - mostSkipped; more > 0 {
		p.Say(Faint, "  … and %s more, which --json and the audit list", tally(more))
	}
	p.Heading("Next")
	if from.Kind == "project" {
		p.Line("  Open the file in any text editor, set its goals to what you intend, and run: steelyard %scheck", either(found, "", "-r "+shellWord(r.Files[0])+" "))
		return
	}
	p.Line("  steelyard %saudit %s", either(found, "", "-r "+shellWord(r.Files[0])+" "), shellWord(from.Path))
	if from.Kind == "sheet" {
		p.Say(Faint, "  To correct a guess, edit the file, or start again with --column ROLE=COLUMN or --model.")
	}
}
