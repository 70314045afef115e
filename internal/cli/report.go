package cli

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/page"
)

func (p *program) reportCommand() *cobra.Command {
	var (
		request app.ReportRequest
		output  string
	)
	cmd := &cobra.Command{
		Use:   "report [PATH]",
		Short: "Write the workbench's charts as one HTML file",
		Long: `Write one HTML file that opens offline. For a ruleset it has the goals, its fights over their
levels, stat curves and ladders. Given the PATH of a world, bestiary or project, it has its audit.`,
		Example: `  steelyard report
  steelyard report --mode pvp --compare 'knight vs mage' -o pvp.html
  steelyard -r diku report lib/world -o audit.html`,
		Args: arguments(0, 1, "at most one path, of a world, bestiary or project to audit"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if extension := strings.ToLower(filepath.Ext(output)); output != "-" && extension != ".html" && extension != ".htm" {
				return errors.New("a report is a web page: end the name after --output with .html, or give - for standard output")
			}
			if len(args) > 0 {
				p.options.Bestiary = args[0]
			}
			// With fights to compare, --bestiary only supplies their creatures.
			request.Setup, request.Audit = p.setup, len(args) > 0 || p.options.Bestiary != "" && len(request.Compare) == 0
			open := app.Open
			if request.Audit {
				open = p.openFitting
			}
			session, err := p.noteInputs(open(p.options))
			if err != nil {
				return err
			}
			result, err := session.Report(cmd.Context(), request)
			if err != nil {
				return err
			}
			if request.Audit {
				result.Bestiary = p.options.Bestiary
			}
			if p.json {
				return p.print(result, nil)
			}
			return p.writeReport(result, output)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "report.html", "the `FILE` to write, or - for standard output")
	cmd.Flags().StringArrayVar(&request.Compare, "compare", nil, "a `FIGHT` to show in place of the goals' (may be repeated)")
	cmd.Flags().StringVar(&request.Against, "against", "", "in an audit, set a `SIDE` against each creature, as audit does")
	cmd.Flags().Var((*shareValue)(&request.Share), "share", "with --against, find the level at which the side first wins this share (default 50%, and in a project 90%)")
	completeFlag(cmd, "against", p.completeCreature)
	p.solvingFlags(cmd, &request.Solving)
	return cmd
}

func (p *program) writeReport(result *app.ReportResult, output string) error {
	for _, problem := range result.Problems {
		p.warn("warning: a part is left out: %s", problem.Message)
	}
	var html bytes.Buffer
	if err := page.WriteReport(&html, result.Ruleset.Name, result); err != nil {
		return err
	}
	if p.endProgress(); output == "-" {
		_, err := html.WriteTo(p.stdout)
		return err
	}
	if err := p.writeFile(output, html.Bytes()); err != nil {
		return err
	}
	p.warn("Wrote %s.", output)
	return nil
}
