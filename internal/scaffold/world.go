package scaffold

import (
	"fmt"
	"slices"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/rulesets"
)

// fromWorld extends the built-in that a world follows best. If most mobs miss its standard, it adds a chart of their own.
func fromWorld(path string, b *bestiary.Bestiary, o Options) (*Draft, error) {
	fits := audit.Fits(b.Records)
	var names []string
	for _, fit := range fits {
		names = append(names, fit.Ruleset)
	}
	at := slices.Index(names, o.Base)
	if len(fits) == 0 || o.Base != "" && at < 0 {
		return nil, fmt.Errorf("that world needs a built-in that can read its mobs%s", diag.Choices(o.Base, names))
	}
	fit := fits[max(at, 0)]
	d := &Draft{Kind: "world", Name: nameOf(path), Creatures: len(b.Records)}
	if o.Base == "" {
		d.guess("extends", fit.Ruleset, "of the built-ins it fits best, with the stats of %d of %d mobs", fit.Matching, len(b.Records))
	}
	base, err := rules.Load(fit.Ruleset, rules.Options{})
	if err != nil {
		return nil, err
	}
	if b, err = bestiary.Read(path, bestiary.OptionsFor(base, o.Encoding)); err != nil {
		return nil, err
	}
	for _, p := range b.Problems {
		if p.Kind == bestiary.Broken || p.Kind == bestiary.Layout {
			d.skip(p.ID, p.Span, p.Message)
		}
	}
	var t text
	t.comment("The rules of %s. What is not here is as in the built-in %s.", d.Name, fit.Ruleset)
	t.comment("To read that: steelyard init %s --dir %[1]s", fit.Ruleset)
	t.line("format: 1\nname: %q\nextends: %s%s", d.Name, fit.Ruleset, d.mark("extends"))
	d.Files = []File{{Name: rulesets.Main}}
	if 2*fit.Matching < len(b.Records) {
		if chart := ownChart(base, b); chart != nil {
			d.guess("chart", chartFile, "most mobs miss the chart of %s, so they are held to their own medians; delete this to use it after all", fit.Ruleset)
			d.Files = append(d.Files, File{chartFile, chart})
			t.line("\ntables:\n  chart:%s\n    file: %s", d.mark("chart"), chartFile)
		}
	}
	if params := base.Params.All(); len(params) > 0 {
		t.line("\n# Where your server differs from the stock one, say so here.\n# params:")
		for _, p := range params {
			t.line("#   %s: %s", p.Name, formula.Format(p.Value))
		}
	}
	d.Files[0].Data = []byte(t.String())
	t.line("\n# Name the mobs that are meant to be unfair by vnum, range or name. A fork's layout goes here too.")
	t.line("bestiary:\n  allow: {} # such as {3000..3006: Shopkeepers}")
	if len(d.Files) > 1 {
		if err := d.writeBands(&t, b); err != nil {
			return nil, err
		}
	}
	d.Files[0].Data = []byte(t.String())
	_, err = d.load()
	return d, err
}

// writeBands lets a world's fields stray from its own chart as far as they usually do.
func (d *Draft) writeBands(t *text, b *bestiary.Bestiary) error {
	r, err := d.load()
	if err != nil {
		return err
	}
	compared, err := audit.Compare(r, b.Records)
	if err != nil {
		return err
	}
	d.guessBands()
	t.line("  fields:%s", d.mark("bands"))
	for _, field := range r.Bestiary.Fields {
		if field.Compare != rules.CompareMean {
			continue
		}
		usual := band{adds: field.Offset == rules.Add}
		for _, c := range compared {
			if c.Name == field.Name {
				usual.note(c.Mean, c.StandardMean)
			}
		}
		form := "    %s: {min: floor(mean(%s) / %s), max: ceil(mean(%[2]s) * %[3]s)}"
		if usual.adds {
			form = "    %s: {min: %s - %s, max: %[2]s + %[3]s}"
		}
		t.line(form, field.Name, field.Standard, formula.Format(usual.width()))
	}
	return nil
}

// ownChart returns a built-in's chart with a world's medians in the columns that are named for its fields, or nil if there are none.
func ownChart(r *rules.Ruleset, b *bestiary.Bestiary) []byte {
	stock, ok := r.Tables.Get("chart")
	if !ok || len(stock.Keys) != 1 {
		return nil
	}
	var levels rules.Ranges
	for _, keys := range stock.Rows {
		levels = append(levels, rules.Range{Low: keys[0], High: keys[0]})
	}
	chart, err := audit.FitChart(r, b, audit.ChartOptions{Selection: audit.Selection{Levels: levels}, RankField: audit.NoRank})
	if err != nil {
		return nil
	}
	rows, fitted := [][]string{stock.Data.Names()}, false
	for i, keys := range stock.Rows {
		var row []string
		for _, cell := range stock.Data.Rows[i].Cells {
			row = append(row, cell.Text)
		}
		set := func(column, value string) {
			if at := stock.Data.Index(column); at >= 0 {
				row[at], fitted = value, true
			}
		}
		// Where the world has no mobs to go by, the built-in knows better.
		if own := chart.Rows[slices.IndexFunc(chart.Rows, func(row audit.ChartRow) bool { return row.Level == keys[0] })]; own.Beyond == "" {
			for j, cell := range own.Cells {
				if set(chart.Fields[j], cell.Text); cell.Banded {
					set(chart.Fields[j]+"_min", formula.Format(cell.Min))
					set(chart.Fields[j]+"_max", formula.Format(cell.Max))
				}
			}
		}
		rows = append(rows, row)
	}
	if !fitted {
		return nil
	}
	return csvOf(rows)
}
