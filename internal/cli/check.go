package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/render"
	"github.com/steelyard/steelyard/internal/rules"
)

func (p *program) checkCommand() *cobra.Command {
	var request app.CheckRequest
	var all bool
	var junit string
	cmd := &cobra.Command{
		Use:   "check [GOAL…]",
		Short: "Hold the ruleset to its goals",
		Long: `Hold the ruleset to its goals, or to those named, and exit with status 1 if any is missed.
A fight that is sampled goes on until its verdict is clear, or is reported as too close to call.

It also warns of what is almost always a mistake: a level or a tier that is weaker than the one
below, an ability that its caster cannot afford, a param that nothing uses, and a misspelt name.`,
		Example: `  steelyard check
  steelyard -r diku check warrior_is_even --all
  steelyard check --strict --junit goals.xml`,
		ValidArgsFunction: p.fromRuleset(goalNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			if junit == "-" && p.json {
				return errors.New("--json and --junit - both need standard output: give --junit a file")
			}
			p.ownWarnings = true
			session, err := p.open()
			if err != nil {
				return err
			}
			request.Setup, request.Goals = p.setup, args
			result, err := session.Check(cmd.Context(), request)
			if err != nil {
				return err
			}
			if junit != "-" {
				err = p.print(result, func(page *render.Page) { render.Check(page, result, all) })
			}
			for _, warning := range result.Warnings {
				p.warn("%s", render.WarningText(warning))
			}
			if err == nil && junit != "" {
				err = p.writeJUnit(junit, result, request.Strict)
			}
			if err == nil && !result.OK {
				return errCheckFailed
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&all, "all", false, "show every level, and not only those that miss")
	flags.StringVar(&junit, "junit", "", "also write a JUnit report to `FILE`; - prints only that")
	flags.BoolVar(&request.Strict, "strict", false, "fail on a warning too, and on a goal that is too close to call")
	flags.BoolVar(&request.NoWarnings, "no-warnings", false, "check only the goals")
	p.goalSolvingFlags(cmd, &request.Solving)
	return cmd
}

func goalNames(r *rules.Ruleset) []string { return r.Goals.Names() }

// goalSolvingFlags is solvingFlags for commands whose fights are goals, which have ties of their own.
func (p *program) goalSolvingFlags(cmd *cobra.Command, s *app.Solving) {
	p.solvingFlags(cmd, s)
	cmd.Flags().Lookup("ties").Hidden = true
	cmd.Flags().Lookup("margin").Usage = "give up on a clear verdict once chances are known this closely (default 0.1%)"
}

func (p *program) writeJUnit(path string, result *app.CheckResult, strict bool) error {
	p.endProgress()
	data, err := render.JUnit(result, strict)
	if err != nil {
		return err
	}
	if path == "-" {
		_, err = p.stdout.Write(data)
		return err
	}
	return p.writeFile(path, data)
}
