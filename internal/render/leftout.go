package render

import (
	"fmt"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
)

// mostLeftOut is how many lines of omissions are listed, besides the ruleset's own.
const mostLeftOut = 12

// LeftOut says what a result's fights leave out of the game, if anything. Those that lack the same things share a line.
func LeftOut(p *Page, omissions []app.Omission) {
	if len(omissions) == 0 {
		return
	}
	owners, whats := grouped(omissions, func(o app.Omission) (string, string) {
		return strings.TrimPrefix(o.Kind+" ", "creature ") + o.Name, o.What
	})
	lacks, lacking := grouped(owners, func(owner string) (string, string) { return strings.Join(whats[owner], "; "), owner })
	p.Gap()
	p.Say(Warning, "Left out, so the game itself may differ")
	for i, lack := range lacks {
		if who := lacking[lack]; i < mostLeftOut || strings.HasPrefix(who[0], "ruleset ") {
			if len(who) > mostLeftOut {
				who = append(who[:mostLeftOut-1], fmt.Sprintf("and %d more", len(who)-mostLeftOut+1))
			}
			p.Line("  %s: %s", strings.Join(who, ", "), lack)
		} else if i == mostLeftOut {
			p.Say(Faint, "  … and more, %d in all, which --json lists", len(omissions))
		}
	}
}

// grouped returns the items' keys in the order that they first come, and each key's values.
func grouped[T any](items []T, split func(T) (key, value string)) (keys []string, values map[string][]string) {
	values = map[string][]string{}
	for _, item := range items {
		key, value := split(item)
		if values[key] == nil {
			keys = append(keys, key)
		}
		values[key] = append(values[key], value)
	}
	return keys, values
}
