package render

import (
	"strings"

	"github.com/steelyard/steelyard/internal/app"
)

// mostLeftOut is how many creatures, actions and the like have their omissions listed.
const mostLeftOut = 12

// LeftOut says what a result's fights leave out of the game, if anything.
func LeftOut(p *Page, omissions []app.Omission) {
	var owners []string
	whats := map[string][]string{}
	for _, o := range omissions {
		owner := o.Kind + " " + o.Name
		if o.Kind == "creature" {
			owner = o.Name
		}
		if whats[owner] == nil {
			owners = append(owners, owner)
		}
		whats[owner] = append(whats[owner], o.What)
	}
	if owners == nil {
		return
	}
	p.Gap()
	p.Say(Warning, "Left out, so the game itself may differ")
	for i, owner := range owners {
		if i < mostLeftOut || strings.HasPrefix(owner, "ruleset ") {
			p.Line("  %s: %s", owner, strings.Join(whats[owner], "; "))
		} else if i == mostLeftOut {
			p.Say(Faint, "  … and more, %d in all, which --json lists", len(omissions))
		}
	}
}
