package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/audit"
)

// auditAgainst says what a side can beat: the hardest creatures, and the zones in the order that it can take them on.
func auditAgainst(p *Page, r *app.AuditResult, v AuditView) {
	if r.Against == nil || len(r.Creatures) == 0 {
		return
	}
	creatures, beaten := slices.Clone(r.Creatures), 0
	for _, c := range creatures {
		if c.Win != nil && *c.Win >= r.Against.Share {
			beaten++
		}
	}
	share := Number(100*r.Against.Share) + "%"
	p.Heading("%s wins at least %s of its fights against %s of %s.", r.Against.Side, share, tally(beaten), Count(float64(len(creatures)), "creature"))
	played(p, r.Against.Played)
	if unheld := slices.DeleteFunc(slices.Clone(creatures), func(c app.AuditedCreature) bool { return c.WinNote == "" }); len(unheld) > 0 {
		p.Say(Warning, "  It could not fight %s, such as %s: %s", Count(float64(len(unheld)), "creature"), labelOf(unheld[0].ID, unheld[0].Name), unheld[0].WinNote)
	}
	creatures = slices.DeleteFunc(creatures, func(c app.AuditedCreature) bool { return c.AllowReason != "" && !v.All })
	slices.SortStableFunc(creatures, func(a, b app.AuditedCreature) int {
		return cmp.Or(cmp.Compare(orInfinity(a.Win), orInfinity(b.Win)), cmp.Compare(a.Level, b.Level))
	})
	sheet := &Sheet{Columns: []string{"hardest first", "level", "win", "wins " + share + " from level"}}
	for _, c := range creatures[:v.most(len(creatures))] {
		sheet.Add(Text(shortened(labelOf(c.ID, c.Name), 40)), Value(c.Level), chanceIfAny(c.Win), winLevelCell(r.Against, c.WinLevel))
	}
	p.Table(sheet.WithoutEmptyColumns())
	sayMore(p, len(creatures)-len(sheet.Rows))

	zones := slices.DeleteFunc(slices.Clone(r.Zones), func(z app.AuditZone) bool { return z.ZoneShowing == app.ZoneShowing{} })
	if len(zones) == 0 {
		return
	}
	slices.SortStableFunc(zones, func(a, b app.AuditZone) int {
		return cmp.Or(cmp.Compare(orInfinity(a.WinLevel), orInfinity(b.WinLevel)), cmp.Compare(orInfinity(a.ClearLevel), orInfinity(b.ClearLevel)))
	})
	sheet = &Sheet{Columns: []string{"zone", "easiest first", "median win", "beats half from level", "all from level", "unbeaten"}}
	for _, z := range zones[:v.most(len(zones))] {
		sheet.Add(Value(float64(z.Number)), Text(shortened(z.Name, 26)), chanceIfAny(z.Win),
			winLevelCell(r.Against, z.WinLevel), winLevelCell(r.Against, z.ClearLevel), either(z.Unbeaten > 0, Value(float64(z.Unbeaten)), Cell{}))
	}
	p.Gap()
	p.Table(sheet.WithoutEmptyColumns())
	sayMore(p, len(zones)-len(sheet.Rows))
}

// sayShowing says how the side does against one creature.
func sayShowing(p *Page, side *app.AuditAgainst, s app.Showing) {
	if side == nil {
		return
	}
	if s.Win != nil {
		p.Line("  %s beats it %s of the time.", side.Side, Percent(*s.Win))
	}
	switch share := Number(100 * side.Share); {
	case s.WinLevel != nil:
		p.Line("  That side first wins %s%% at level %s.", share, Number(*s.WinLevel))
	case side.MaxLevel != nil && s.WinNote == "":
		p.Line("  That side wins %s%% at none of the levels %s%s.", share, Range(*side.MinLevel, *side.MaxLevel),
			either(*side.MaxLevel-*side.MinLevel >= audit.MostStrides, " that were tried", ""))
	}
	if s.WinNote != "" {
		p.Say(Warning, "  %s could not fight it: %s", side.Side, s.WinNote)
	}
}

// addShowings adds a side's columns to the sheets of an audit's creatures and zones.
func addShowings(r *app.AuditResult, creatures, zones *Sheet) {
	if r.Against == nil {
		return
	}
	creatures.Columns, zones.Columns = append(creatures.Columns, "win", "win_level"), append(zones.Columns, "win", "win_level", "clear_level", "unbeaten")
	for i, c := range r.Creatures {
		creatures.Rows[i] = append(creatures.Rows[i], chanceIfAny(c.Win), valueIfAny(c.WinLevel))
	}
	for i, z := range r.Zones {
		zones.Rows[i] = append(zones.Rows[i], chanceIfAny(z.Win), valueIfAny(z.WinLevel), valueIfAny(z.ClearLevel), Value(float64(z.Unbeaten)))
	}
}

func winLevelCell(side *app.AuditAgainst, level *float64) Cell {
	if level == nil && side.MaxLevel != nil {
		return Figure("not by " + Number(*side.MaxLevel))
	}
	return valueIfAny(level)
}

func orInfinity(x *float64) float64 { return *cmp.Or(x, new(math.Inf(1))) }

func valueIfAny(x *float64) Cell {
	if x == nil {
		return Cell{}
	}
	return Value(*x)
}

func chanceIfAny(p *float64) Cell {
	if p == nil {
		return Cell{}
	}
	return Chance(*p)
}
