package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/render"
	"github.com/steelyard/steelyard/internal/rules"
)

func (p *program) fightCommand() *cobra.Command {
	var request app.FightRequest
	var replay string
	cmd := &cobra.Command{
		Use:   "fight A… vs B… [then C…]",
		Short: "Find the odds of a fight or a run, or replay one",
		Long: `Find how a fight goes: the chance to win, how long it takes, what each action does and who falls.
Each side is creatures and groups. Fights joined by "then" are a run, on one set of hit points.

The odds are exact where the fight is small enough, and sampled otherwise. Ctrl-C prints what is
known so far. --replay shows one of the very fights that sampling counts, with its rolls.`,
		Example: `  steelyard fight knight@10 vs brute@10
  steelyard fight party vs boss+elite --level 12
  steelyard fight party vs nest then warband then boss --level 10 --rest breather
  steelyard fight party@10 vs boss@10 --replay worst
  steelyard fight party@10 vs boss@10 --play best
  steelyard -r diku --bestiary lib/world fight mob@12 vs 3060`,
		Args:              arguments(1, -1, "two sides, with vs between them"),
		ValidArgsFunction: p.completeFight,
		RunE: func(cmd *cobra.Command, args []string) error {
			session, err := p.open()
			if err != nil {
				return err
			}
			request.Setup, request.Fight = p.setup, rules.JoinWords(args)
			if cmd.Flags().Changed("replay") {
				return p.replay(cmd.Context(), session, app.ReplayRequest{Setup: p.setup, Solving: request.Solving, Sides: request.Sides, Replay: replay})
			}
			return p.fight(cmd.Context(), session, request)
		},
	}
	levelFlag(cmd, &request.Level)
	p.solvingFlags(cmd, &request.Solving)
	playFlag(cmd, &request.Solving)
	flags := cmd.Flags()
	flags.StringVar(&request.Rest, "rest", "", "the `REST` to take between the fights of a run: full, or one of the ruleset's")
	flags.BoolVar(&request.Brief, "brief", false, "give only the odds, which is faster")
	flags.StringVar(&replay, "replay", "", "show fight number `N` as a log, or the best, worst or median fight")
	completeFlag(cmd, "rest", p.fromRuleset(func(r *rules.Ruleset) []string { return r.Rests.Names() }))
	completeFlag(cmd, "replay", oneOf(odds.Best, odds.Worst, odds.Median))
	return cmd
}

func (p *program) fight(ctx context.Context, session *app.Session, request app.FightRequest) error {
	result, stopped := session.Fight(ctx, request)
	if result == nil {
		return stopped
	}
	for _, problem := range result.Warnings {
		p.warn("warning: %s", problem)
	}
	return cmp.Or(p.print(result, func(page *render.Page) { render.Fight(page, result) }), stopped)
}

func (p *program) replay(ctx context.Context, session *app.Session, request app.ReplayRequest) error {
	result, err := session.Replay(ctx, request)
	if err != nil {
		return err
	}
	return cmp.Or(p.print(result, func(page *render.Page) { render.Replay(page, result) }), result.Err())
}
