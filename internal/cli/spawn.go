package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/render"
	"github.com/steelyard/steelyard/internal/rules"
)

func (p *program) spawnCommand() *cobra.Command {
	request := app.SpawnRequest{Seed: &p.seed}
	cmd := &cobra.Command{
		Use:   "spawn CREATURE",
		Short: "Show a creature's stats and abilities",
		Long: `Show a creature's stat block: the range of each stat, and its abilities with their chances.
A creature is written name@level+trait:stat=value, of which only the name is needed.`,
		Example: `  steelyard spawn caster@12
  steelyard spawn brute@10+elite --explain hp
  steelyard -r diku spawn mob@20:hp=300:ac=0
  steelyard -r diku spawn mob@20 --roll --seed 7`,
		Args:              arguments(1, 1, "one creature, in quotes if its name has spaces"),
		ValidArgsFunction: firstArgument(p.completeCreature),
		RunE: func(_ *cobra.Command, args []string) error {
			session, err := p.open()
			if err != nil {
				return err
			}
			request.Setup, request.Creature = p.setup, args[0]
			result, err := session.Spawn(request)
			if err != nil {
				return err
			}
			return p.print(result, func(page *render.Page) { render.Spawn(page, result) })
		},
	}
	levelFlag(cmd, &request.Level)
	cmd.Flags().BoolVar(&request.Roll, "roll", false, "roll one individual; another --seed gives another")
	cmd.Flags().StringVar(&request.Explain, "explain", "", "show how a `STAT` is derived, down to table rows and params")
	completeFlag(cmd, "explain", p.completeStat)
	return cmd
}

// completeStat completes the stats of the creature that has been named.
func (p *program) completeStat(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	return p.fromRuleset(func(r *rules.Ruleset) []string {
		c, err := (&app.Session{Rules: r}).Creature(r, strings.Join(args, " "), nil)
		if err != nil {
			return nil
		}
		return c.StatNames()
	})(cmd, args, typed)
}
