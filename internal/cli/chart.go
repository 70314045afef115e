package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/render"
)

// chartFlags are those of table --from.
type chartFlags struct {
	from    string
	request app.ChartRequest
	world   *worldFlags
}

func (p *program) chartFlags(cmd *cobra.Command) *chartFlags {
	c := &chartFlags{}
	cmd.Flags().StringVar(&c.from, "from", "", "fit a chart to the world or spreadsheet at `PATH`")
	cmd.Flags().StringVar(&c.request.LevelColumn, "level-column", "", "with --from, the `COLUMN` that holds levels (default the ruleset's, else level)")
	cmd.Flags().StringVar(&c.request.RankColumn, "rank-column", "", "with --from, the `COLUMN` of ranks that each get a curve, or none (default one that plainly is)")
	c.world = p.worldFlags(cmd, &c.request.Selection)
	for _, name := range []string{"zone", "allow"} {
		flag := cmd.Flags().Lookup(name)
		flag.Usage = "with --from, " + flag.Usage
	}
	return c
}

// arguments requires none with --from, and the usual ones without.
func (c *chartFlags) arguments(usual cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if c.from != "" {
			return arguments(0, 0, "either a creature or --from, and not both")(cmd, args)
		}
		for _, name := range []string{"level-column", "rank-column", "zone", "allow"} {
			if cmd.Flags().Changed(name) {
				return fmt.Errorf("--%s needs --from, with the path of a world or a spreadsheet", name)
			}
		}
		return usual(cmd, args)
	}
}

func (p *program) fitChart(c *chartFlags, levels string, output *exportFlags) error {
	p.options.Bestiary, c.request.Levels = c.from, levels
	session, err := p.openWorld(c.world, nil)
	if err != nil {
		return err
	}
	p.warnOfProblems(session)
	result, err := session.Chart(c.request)
	if err != nil {
		return err
	}
	return p.export(output, result,
		func(page *render.Page) { render.Chart(page, result) },
		func() []*render.Sheet { return []*render.Sheet{render.ChartSheet(result)} })
}
