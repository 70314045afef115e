package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// A troop is all the copies of one creature on one side, in every stage.
type troop struct {
	label   string
	side    int
	block   *app.StatBlock
	most    int             // copies in any one stage
	actions []app.ActionUse // summed over the copies, in an average fight or run
}

func troopsOf(stages []app.Stage) []*troop {
	var troops []*troop
	for side := range 2 {
		for _, stage := range stages {
			copies := map[*troop]int{}
			for _, f := range [...]*app.Side{stage.Left, stage.Right}[side].Creatures {
				label := f.StatBlock.Label
				at := slices.IndexFunc(troops, func(t *troop) bool { return t.side == side && t.label == label && t.block.ID == f.StatBlock.ID })
				if at < 0 {
					at, troops = len(troops), append(troops, &troop{label: label, side: side, block: f.StatBlock})
				}
				t := troops[at]
				copies[t]++
				if t.most = max(t.most, copies[t]); stage.Reached*f.Present > 0 {
					t.add(f.Actions, stage.Reached*f.Present)
				}
			}
		}
	}
	return troops
}

func (t *troop) add(actions []app.ActionUse, weight float64) {
	for _, a := range actions {
		at := slices.IndexFunc(t.actions, func(sum app.ActionUse) bool { return sum.Name == a.Name && sum.Kind == a.Kind })
		if at < 0 {
			at, t.actions = len(t.actions), append(t.actions, app.ActionUse{Name: a.Name, Kind: a.Kind, Unused: a.Unused})
		}
		addUse(&t.actions[at], a, weight)
	}
}

func addUse(sum *app.ActionUse, a app.ActionUse, weight float64) {
	sum.Uses, sum.Wasted = sum.Uses+weight*a.Uses, sum.Wasted+weight*a.Wasted
	sum.Attempts, sum.Hits = sum.Attempts+weight*a.Attempts, sum.Hits+weight*a.Hits
	sum.Damage, sum.Healing = sum.Damage+weight*a.Damage, sum.Healing+weight*a.Healing
	sum.Revivals, sum.Arrivals = sum.Revivals+weight*a.Revivals, sum.Arrivals+weight*a.Arrivals
	sum.LargestHit, sum.LargestIsSeen = max(sum.LargestHit, a.LargestHit), sum.LargestIsSeen || a.LargestIsSeen
	if a.Unused == "" {
		sum.Unused = ""
	}
}

// name says whether the troop is several, and tells it from its mirror image on the other side.
func (t *troop) name(all []*troop) string {
	name := t.label
	if t.most > 1 {
		name = "all " + name
	}
	if slices.ContainsFunc(all, func(other *troop) bool { return other.side != t.side && other.label == t.label }) {
		name += " (" + [...]string{app.Left, app.Right}[t.side] + ")"
	}
	return name
}

// statBlocks shows a row for each kind of creature, and in sentences what all share, what only one has, and what is 0.
func statBlocks(p *Page, stages []app.Stage) {
	var blocks []*app.StatBlock
	for _, t := range troopsOf(stages) {
		if !slices.ContainsFunc(blocks, func(b *app.StatBlock) bool { return b.Label == t.label && b.ID == t.block.ID }) {
			blocks = append(blocks, t.block)
		}
	}
	sheet := &Sheet{Columns: []string{""}}
	for _, block := range blocks {
		sheet.Add(Text(block.Label))
	}
	var shared, zeros []string
	peculiar := map[*app.StatBlock][]string{}
	for _, name := range statsOfAll(blocks) {
		first := statCell(blocks[0], name)
		holders := slices.DeleteFunc(slices.Clone(blocks), func(b *app.StatBlock) bool { return statCell(b, name) == Cell{} })
		switch {
		case name != rules.HP && !slices.ContainsFunc(holders, func(b *app.StatBlock) bool { return statCell(b, name).Text != "0" }):
			if holders[0].Stats[name].Kind != app.KindResource {
				zeros = append(zeros, name)
			}
		case name != rules.HP && len(blocks) > 1 && !slices.ContainsFunc(blocks, func(b *app.StatBlock) bool { return statCell(b, name) != first }):
			shared = append(shared, tied(name+" "+first.Text))
		case len(blocks) > 1 && len(holders) == 1:
			peculiar[holders[0]] = append(peculiar[holders[0]], tied(name+" "+statCell(holders[0], name).Text))
		default:
			sheet.Columns = append(sheet.Columns, name)
			for i, block := range blocks {
				sheet.Rows[i] = append(sheet.Rows[i], statCell(block, name))
			}
		}
	}
	p.Heading("Stats")
	if p.WideTable(sheet); shared != nil {
		p.Line("  %s have %s.", either(len(blocks) == 2, "Both", "All"), List(shared))
	}
	for _, block := range blocks {
		if stats := peculiar[block]; stats != nil {
			p.Line("  %s has %s.", block.Label, List(stats))
		}
	}
	if zeros != nil {
		p.Say(Faint, "  At 0: %s.", strings.Join(zeros, ", "))
	}
}

var whyUnused = map[string]string{
	combat.ReasonCondition.String(): "condition not met",
	combat.ReasonCost.String():      "cost cannot be paid",
	combat.ReasonCooldown.String():  "cooling down",
	combat.ReasonNotPicked.String(): "one_of picks another",
	odds.UnusedShadowed:             "shadowed by an earlier action",
	odds.UnusedUntriggered:          "never triggered",
	odds.UnusedNotChosen:            "never chosen",
	odds.UnusedNoTurn:               "never gets a turn",
}

// unused lists the troop's actions that are never used, with those that share a reason together.
func (t *troop) unused() string {
	var reasons []string
	names := map[string][]string{}
	for _, a := range t.actions {
		if a.Unused != "" && names[a.Unused] == nil {
			reasons = append(reasons, a.Unused)
		}
		names[a.Unused] = append(names[a.Unused], a.Name)
	}
	for i, reason := range reasons {
		reasons[i] = List(names[reason]) + " (" + whyUnused[reason] + ")"
	}
	return strings.Join(reasons, "; ")
}

func actionUses(p *Page, r *app.FightResult) {
	troops := troopsOf(r.Stages)
	sheet := &Sheet{Columns: []string{"", "", "uses", "wasted", "hits", "a hit", "largest", "damage", "healing", "revives", "brings in"}}
	var unused []string
	seen := false
	for _, t := range troops {
		name := Text(t.name(troops))
		for _, a := range t.mainActions() {
			sheet.Add(append([]Cell{name}, useCells(a)...)...)
			name, seen = Cell{}, seen || a.LargestIsSeen && a.Hits > 0
		}
		if text := t.unused(); text != "" {
			unused = append(unused, t.name(troops)+": "+text)
		}
	}
	if len(sheet.Rows) > 0 {
		p.Heading("Actions in an average %s", either(len(r.Stages) > 1, "run", "fight"))
		p.Table(sheet.WithoutEmptyColumns())
	}
	if seen {
		p.Say(Faint, "  + is the largest that was sampled: a larger hit may be possible.")
	}
	if unused != nil {
		p.Heading("Never used%s", either(r.Method == odds.Sampled, " in any sample", ""))
	}
	for _, text := range unused {
		p.Line("  %s", text)
	}
}

// mainActions returns what the troop does, the most damaging first, with a long tail summed in one row.
func (t *troop) mainActions() []app.ActionUse {
	const mostRows = 8
	var own, borne []app.ActionUse
	for _, a := range t.actions {
		if a.Kind == compile.CauseStatus || a.Kind == compile.CauseEachTurn || a.Kind == compile.CauseWhileFallen {
			if a.Damage+a.Healing+a.Arrivals > 0 {
				borne = append(borne, app.ActionUse{Name: "(" + a.Name + ", on it)", Damage: a.Damage, Healing: a.Healing, Revivals: a.Revivals, Arrivals: a.Arrivals})
			}
		} else if a.Uses+a.Wasted > 0 && (a.Kind != compile.CauseHook || a.Damage+a.Healing > 0) {
			own = append(own, a)
		}
	}
	slices.SortStableFunc(own, func(a, b app.ActionUse) int { return cmp.Compare(b.Damage+b.Healing, a.Damage+a.Healing) })
	if len(own) > mostRows {
		others := app.ActionUse{Name: "(" + strconv.Itoa(len(own)-mostRows+1) + " others)"}
		for _, a := range own[mostRows-1:] {
			addUse(&others, a, 1)
		}
		own = append(own[:mostRows-1], others)
	}
	return append(own, borne...)
}

func useCells(a app.ActionUse) []Cell {
	var hits, perHit, largest Cell
	if a.Attempts > 0 {
		hits = Chance(snapped(a.Hits / a.Attempts))
	}
	if a.Hits > 0 {
		perHit, largest = amount(a.Damage/a.Hits), Value(a.LargestHit)
		if a.LargestIsSeen {
			largest.Text += "+"
		}
	}
	return []Cell{Text(a.Name), amount(a.Uses), amount(a.Wasted), hits, perHit, largest, amount(a.Damage), amount(a.Healing), amount(a.Revivals), amount(a.Arrivals)}
}
