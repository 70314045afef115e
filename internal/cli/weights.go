package cli

import (
	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/render"
	"github.com/steelyard/steelyard/internal/rules"
)

func (p *program) weightsCommand() *cobra.Command {
	var request app.WeightsRequest
	cmd := &cobra.Command{
		Use:   "weights A… vs B…",
		Short: "Show what each stat is worth, and where it stops mattering",
		Long: `Show what a step of each stat is worth to the first creature, in win chance, rounds and hit points
left, and the value at which more stops mattering. --stat shows one stat's whole curve.
The first strike is shared, and sampled fights are compared on the same seeds.`,
		Example: `  steelyard weights knight vs brute+elite --level 10
  steelyard weights party vs boss --level 10 --of mage
  steelyard -r wizard --mode legacy weights ice@150 vs storm@160 --stat resist
  steelyard weights knight@10 vs brute@12 --stat block=0..400:20`,
		Args:              arguments(1, -1, "a fight"),
		ValidArgsFunction: p.completeFight,
	}
	export := p.exportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		session, err := p.open()
		if err != nil {
			return err
		}
		request.Setup, request.Fight = p.setup, rules.JoinWords(args)
		result, err := session.Weights(cmd.Context(), request)
		if err != nil {
			return err
		}
		return p.export(export, result, func(page *render.Page) { render.Weights(page, result, len(request.Stats) > 0) },
			func() []*render.Sheet { return render.WeightsSheets(result, p.hasTabs(export)) })
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Of, "of", "", "`NAME` of the creature whose stats are weighed (default the first)")
	flags.StringArrayVar(&request.Stats, "stat", nil, "a `STAT`, or STAT=RANGE, to show in full (may be repeated)")
	flags.StringVar(&request.Rest, "rest", "", "the `REST` to take between the fights of a run")
	levelFlag(cmd, &request.Level)
	p.solvingFlags(cmd, &request.Solving)
	playFlag(cmd, &request.Solving)
	defaultMargin(cmd, "1%")
	completeFlag(cmd, "of", p.completeCreature)
	return cmd
}
