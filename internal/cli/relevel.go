package cli

import (
	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/render"
)

func (p *program) relevelCommand() *cobra.Command {
	var request app.RelevelRequest
	var world *worldFlags
	var write bool
	cmd := &cobra.Command{
		Use:   "relevel PATH [ID…]",
		Short: "Restat creatures from the standard, changing only their numbers",
		Long: `Give creatures a new level and the standard's stats for it, or with neither --level nor --by, the
standard's stats for the level that they have. It prints a diff, and changes no file without --write.

Select them by id, range of ids or name, or with --zone, --levels, --kind or --all. Creatures on
the allow list are left alone unless you name them.`,
		Example: `  steelyard -r diku relevel lib/world 3060 --level 15
  steelyard -r diku relevel lib/world --zone 30 --by +3 --keep-offsets
  steelyard -r tba relevel lib/world --kind off_standard --write`,
		Args: p.worldArguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			session, err := p.openWorld(world, args)
			if err != nil {
				return err
			}
			p.warnOfProblems(session)
			request.Setup, request.Seed, request.Progress = p.setup, &p.seed, p.progress()
			result, err := session.Relevel(cmd.Context(), request)
			if err == nil && write {
				err = result.Write()
			}
			if err != nil {
				return err
			}
			return p.print(result, func(page *render.Page) { render.Relevel(page, result) })
		},
	}
	cmd.Flags().Var(optionalValue{&request.Level}, "level", "the new level")
	cmd.Flags().Var(optionalValue{&request.By}, "by", "levels to add to each one's own: +3 or -2")
	cmd.Flags().BoolVar(&request.KeepOffsets, "keep-offsets", false, "keep each field as far from the standard as it is now")
	cmd.Flags().BoolVar(&request.All, "all", false, "select every creature")
	world = p.worldFlags(cmd, &request.Selection)
	kindFlag(cmd, &request.Kinds, "only creatures with one of these `KINDS` of finding: too_strong,too_weak")
	cmd.Flags().BoolVar(&write, "write", false, "change the files")
	return cmd
}
