package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/render"
	"github.com/steelyard/steelyard/internal/rules"
)

func (p *program) scaleCommand() *cobra.Command {
	var request app.ScaleRequest
	cmd := &cobra.Command{
		Use:   "scale ABILITY",
		Short: "Show what an ability becomes on its ladder",
		Long: `Show the exact chances of what an ability becomes on its ladder. With --levels, or with no level
at all, draw the ladder and say at which level each ability can first appear.
Names match regardless of case, spaces and punctuation.`,
		Example: `  steelyard scale ember --level 12
  steelyard scale ember --levels 1..30
  steelyard -r collide scale Fire 2 --level 30 --modifier -1`,
		Args:              arguments(1, -1, "an ability"),
		ValidArgsFunction: firstArgument(p.fromRuleset(func(r *rules.Ruleset) []string { return r.Actions.Names() })),
	}
	flags := cmd.Flags()
	flags.Var(optionalValue{&request.Level}, "level", "the level of the ability's user")
	flags.StringVar(&request.Levels, "levels", "", "draw the ladder over a `RANGE` of levels: 1..50")
	flags.Var(optionalValue{&request.Modifier}, "modifier", "a tier modifier in place of the ability's own")
	flags.StringVar(&request.Ladder, "ladder", "", "the ladder's `NAME`, if several have the ability")
	completeFlag(cmd, "ladder", p.fromRuleset(func(r *rules.Ruleset) []string { return r.Ladders.Names() }))
	output := p.exportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if request.Level != nil && request.Levels != "" {
			return errors.New("--level shows one level and --levels a range: give only one of them")
		}
		session, err := p.open()
		if err != nil {
			return err
		}
		request.Setup, request.Ability = p.setup, strings.Join(args, " ")
		result, err := session.Scale(cmd.Context(), request)
		if err != nil {
			return err
		}
		return p.export(output, result,
			func(page *render.Page) { render.Scale(page, result) },
			func() []*render.Sheet { return []*render.Sheet{render.ScaleSheet(result)} })
	}
	return cmd
}
