package render

import "github.com/steelyard/steelyard/internal/app"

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
