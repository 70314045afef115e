package cli

import (
	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/render"
)

func (p *program) tableCommand() *cobra.Command {
	var request app.TableRequest
	cmd := &cobra.Command{
		Use:   "table CREATURE",
		Short: "Chart a creature's stats by level",
		Long: `Chart a creature's stats by level. In CSV, Markdown and XLSX a stat that is rolled has columns
for its min, max and mean.

With --from it fits a chart to the creatures of a world or a spreadsheet, for a game that has none.`,
		Example: `  steelyard table brute
  steelyard -r diku table mob --levels 0..39
  steelyard table boss+elite --levels 5..30:5 --format markdown
  steelyard -r tba table mob -o mobs.xlsx
  steelyard table --from lib/world -o chart.csv`,
		ValidArgsFunction: firstArgument(p.completeCreature),
	}
	cmd.Flags().StringVar(&request.Levels, "levels", "", "a `RANGE`: 0..39, or with a step, 10..160:10 (default the creature's levels)")
	output := p.exportFlags(cmd)
	chart := p.chartFlags(cmd)
	cmd.Args = chart.arguments(arguments(1, 1, "one creature, in quotes if its name has spaces"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if chart.from != "" {
			return p.fitChart(chart, request.Levels, output)
		}
		session, err := p.open()
		if err != nil {
			return err
		}
		request.Setup, request.Creature = p.setup, args[0]
		result, err := session.Table(cmd.Context(), request)
		if err != nil {
			return err
		}
		return p.export(output, result,
			func(page *render.Page) { render.Table(page, result) },
			func() []*render.Sheet { return []*render.Sheet{render.TableSheet(result)} })
	}
	return cmd
}
