package render

import (
	"fmt"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/rules"
)

// playText says how the left side chose, or is "" for its lists.
func playText(how app.Played) string {
	const sees = "It sees the whole state, the enemy's rolled stats included."
	switch {
	case how.Play == rules.PlayRandom:
		return "The left side plays at random."
	case how.AtLeast:
		return "The left side plays the best that a search found, so better play may win more. " + sees
	case how.Play == rules.PlayBest:
		return "The left side plays as well as it can be played. " + sees
	}
	return ""
}

// bestChance is [winChance], marked if it is only a lower bound.
func bestChance(o app.Odds) string {
	return either(o.AtLeast && o.Win < 1, "at least "+strings.TrimPrefix(winChance(o), ">"), winChance(o))
}

func withPlay(sentences []string, how app.Played) []string {
	if text := playText(how); text != "" {
		return append(sentences, text)
	}
	return sentences
}

func played(p *Page, how app.Played) {
	if text := playText(how); text != "" {
		p.Line("%s", text)
	}
}

// foundLists shows the lists that a search's best play follows.
func foundLists(p *Page, lists []app.PriorityList) {
	if len(lists) > 0 {
		p.Heading("The lists that it follows")
	}
	for _, l := range lists {
		_, own, _ := strings.Cut(l.YAML, "\n")
		p.Verbatim(Plain, own)
	}
}

// decisionText gives a choice of best play, and the best few that it was taken over.
func decisionText(d app.Decision) string {
	const most = 4
	var options []string
	for _, o := range d.Options[:min(most, len(d.Options))] {
		name := either(o.Action != "", o.Action, either(o.ByList, "its list", "waiting"))
		if o.Target != "" {
			name += " on " + o.Target
		}
		worth := Percent(o.Win)
		if len(d.Options) > 1 && worth == Percent(d.Options[0].Win) && worth == Percent(d.Options[1].Win) {
			worth += " in " + Fixed(o.Rounds, 1) + " rounds"
		}
		options = append(options, fmt.Sprintf("%s (%s)", name, worth))
	}
	if len(options) == 1 {
		return d.Creature + " has only " + options[0] + "."
	}
	return d.Creature + " chooses " + options[0] + " over " + List(options[1:]) + "."
}
