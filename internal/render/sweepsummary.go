package render

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/balance"
)

// mostFeatures is how many spikes, and how many plateaus, a page points out.
const mostFeatures = 5

// place names a row by the axes that vary, but for one.
func (v sweepView) place(row app.SweepRow, without int) string {
	var parts []string
	for _, i := range v.varied {
		if axis := v.Axes[i]; i != without {
			switch label := axis.Labels[row.At[i]]; axis.Kind {
			case balance.AxisTrait, balance.AxisCreature:
				parts = append(parts, label)
			case balance.AxisFoe:
				parts = append(parts, "against "+label)
			default:
				parts = append(parts, axisName(axis)+" "+label)
			}
		}
	}
	return strings.Join(parts, ", ")
}

func (v sweepView) summary(p *Page) {
	byWin := func(a, b app.SweepRow) int { return cmp.Compare(a.Win, b.Win) }
	worst, best := slices.MinFunc(v.Rows, byWin), slices.MaxFunc(v.Rows, byWin)
	fight := cmp.Or(v.Title, v.Fight, "every creature")
	switch {
	case len(v.Leads) > 0:
		p.Lead("%s: %s.", fight, leadsText(v.Leads))
	case len(v.Standings) > 1:
		first, last := v.Standings[0], v.Standings[len(v.Standings)-1]
		p.Lead("%s does best, winning %s on average, and %s worst, with %s.", outfit(first.Name), Percent(first.Win), outfit(last.Name), Percent(last.Win))
	case len(v.Rows) == 1:
		p.Lead("%s: the chance to win is %s.", fight, Percent(best.Win))
	case Percent(worst.Win) == Percent(best.Win):
		p.Lead("%s: the chance to win is %s throughout.", fight, Percent(best.Win))
	case v.isLevelMatrix():
		p.Lead("%s: %s.", fight, v.levelEdge())
	default:
		p.Lead("%s: the chance to win runs from %s (%s) to %s (%s).", fight, Percent(worst.Win), v.place(worst, -1), Percent(best.Win), v.place(best, -1))
	}
	if len(v.varied) != 1 || v.Axes[v.varied[0]].Kind != balance.AxisLevel {
		return
	}
	// The last level's wins lead out of the range, so they do not count.
	for i, name := range v.rewardNames() {
		total, whole := 0.0, len(v.Rows) > 1
		for j, row := range v.Rows[:len(v.Rows)-1] {
			if whole = whole && v.Rows[j+1].Level == row.Level+1 && len(row.Rewards) > i && row.Rewards[i].VictoriesToLevel > 0; whole {
				total += row.Rewards[i].VictoriesToLevel
			}
		}
		if whole {
			p.Line("It takes about %s to earn the %s from level %s to %s.", Count(math.Round(total), "win"), name, Number(v.Rows[0].Level), Number(v.Rows[len(v.Rows)-1].Level))
		}
	}
}

func (v sweepView) isLevelMatrix() bool {
	return len(v.varied) == 2 && v.Axes[v.varied[1]].Kind == balance.AxisFoeLevel && !v.Partial && v.Skipped == 0
}

// levelEdge says what being one step of level ahead is worth, at its least and its most.
func (v sweepView) levelEdge() string {
	ahead := slices.DeleteFunc(slices.Clone(v.Rows), func(row app.SweepRow) bool { return row.At[v.varied[0]] != row.At[v.varied[1]]+1 })
	byWin := func(a, b app.SweepRow) int { return cmp.Compare(a.Win, b.Win) }
	least, most := slices.MinFunc(ahead, byWin), slices.MaxFunc(ahead, byWin)
	pair := func(row app.SweepRow) string {
		return Percent(row.Win) + " (" + Number(row.Level) + " against " + Number(*row.FoeLevel) + ")"
	}
	if Percent(least.Win) == Percent(most.Win) {
		return "against the level below, the chance to win is " + Percent(most.Win) + " throughout"
	}
	return "against the level below, the chance to win runs from " + pair(least) + " to " + pair(most)
}

// outfit names a trait in a sentence, where "none is best" would say something else.
func outfit(name string) string {
	if strings.EqualFold(name, balance.NoTrait) {
		return "going without"
	}
	return name
}

func leadsText(leads []app.SweepLead) string {
	var names []string
	where := map[string][]string{}
	for _, lead := range leads {
		if where[lead.Trait] = append(where[lead.Trait], Range(lead.From, lead.To)); lead.Trait != "" && !slices.Contains(names, lead.Trait) {
			names = append(names, lead.Trait)
		}
	}
	switch {
	case len(names) == 0:
		return "no trait is clearly the best at any " + leads[0].Along
	case len(leads) == 1:
		return outfit(names[0]) + " is best at every " + leads[0].Along
	}
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = outfit(name) + " is best at " + leads[0].Along + " " + List(where[name])
	}
	if tied := where[""]; tied != nil {
		parts = append(parts, "it is too close to call at "+List(tied))
	}
	return strings.Join(parts, "; ")
}

// features points out the largest spikes and, unless the sweep is a grid of numbers, the plateaus and even points.
func (v sweepView) features(p *Page) {
	if v.isLevelMatrix() {
		return // its diagonal is one long spike, which the summary has described
	}
	features := slices.Clone(v.Features)
	size := func(f app.SweepFeature) float64 { return math.Abs(v.Rows[f.To].Win - v.Rows[f.From].Win) }
	slices.SortStableFunc(features, func(a, b app.SweepFeature) int { return cmp.Compare(size(b), size(a)) })
	for _, kind := range []string{balance.Spike, balance.Plateau, balance.Even} {
		if kind != balance.Spike && len(v.varied) > 1 {
			return
		}
		found := slices.DeleteFunc(slices.Clone(features), func(f app.SweepFeature) bool { return f.Kind != kind })
		shown := found[:min(len(found), mostFeatures)]
		slices.SortFunc(shown, func(a, b app.SweepFeature) int { return a.From - b.From })
		for _, f := range shown {
			v.feature(p, f)
		}
		if more := len(found) - len(shown); more > 0 {
			p.Say(Faint, "  … and %s, which --json lists.", Count(float64(more), "more "+kind))
		}
	}
}

func (v sweepView) feature(p *Page, f app.SweepFeature) {
	from, to, axis := v.Rows[f.From], v.Rows[f.To], v.Axes[f.Axis]
	stretch := axisName(axis) + " " + axis.Labels[from.At[f.Axis]] + " to " + axis.Labels[to.At[f.Axis]]
	if others := v.place(from, f.Axis); others != "" {
		stretch += " (" + others + ")"
	}
	switch {
	case f.Kind == balance.Even:
		p.Line("  Even: the chance to win crosses 50%% from %s.", stretch)
	case f.Kind == balance.Plateau && from.Win >= 0.99:
		p.Line("  Plateau: from %s the fight is all but always won.", stretch)
	case f.Kind == balance.Plateau && from.Win <= 0.01:
		p.Line("  Plateau: from %s the fight is all but never won.", stretch)
	case f.Kind == balance.Plateau:
		p.Line("  Plateau: from %s the chance to win stays near %s.", stretch, wholePercent(from.Win))
	case f.Measure == balance.InRounds:
		p.Say(Warning, "  Spike: from %s the fight goes from %s to %s rounds.", stretch, Fixed(from.Rounds.Mean, 1), Fixed(to.Rounds.Mean, 1))
	case to.Win < from.Win:
		p.Say(Warning, "  Spike: from %s the chance to win drops from %s to %s.", stretch, Percent(from.Win), Percent(to.Win))
	default:
		p.Say(Warning, "  Spike: from %s the chance to win jumps from %s to %s.", stretch, Percent(from.Win), Percent(to.Win))
	}
}
