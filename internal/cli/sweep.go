package cli

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/render"
	"github.com/steelyard/steelyard/internal/rules"
)

func (p *program) sweepCommand() *cobra.Command {
	var request app.SweepRequest
	cmd := &cobra.Command{
		Use:   "sweep A… vs B…",
		Short: "Show a fight's odds over levels, params, stats or gear",
		Long: `Show a fight's odds over levels, level gaps, params, stats or traits, up to three at once, and
point out spikes and plateaus. A range is 1..30, with a step 10..160:10, or a list, 1,10,20.

--matrix sets creature against creature: those listed, or all. With one fight and several levels
it sets level against level. Ctrl-C prints the rows that are done.`,
		Example: `  steelyard sweep knight vs brute --levels 1..30
  steelyard sweep party vs boss --levels 10 --vary boss_hp=2..5
  steelyard sweep knight vs caster --levels 5..30:5 --traits plate,keen,none
  steelyard sweep --matrix --levels 10
  steelyard -r diku sweep mob vs mob --matrix --levels 0..39 -o mobs.xlsx`,
		ValidArgsFunction: p.completeFight,
	}
	export := p.exportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !request.Matrix {
			if err := arguments(1, -1, "a fight")(cmd, args); err != nil {
				return err
			}
		}
		session, err := p.open()
		if err != nil {
			return err
		}
		request.Setup, request.Fight = p.setup, rules.JoinWords(args)
		result, err := session.Sweep(cmd.Context(), request)
		if result == nil {
			return err
		}
		if format, _ := p.formatOf(export); result.Partial && format != formatText {
			p.warn("warning: this sweep is partial: it was stopped with %s done", render.Count(float64(len(result.Rows)), "fight"))
		}
		return cmp.Or(p.export(export, result, func(page *render.Page) { render.Sweep(page, result) },
			func() []*render.Sheet { return render.SweepSheets(result, p.hasTabs(export)) }), err)
	}
	flags := cmd.Flags()
	flags.SetNormalizeFunc(levelMeansLevels)
	flags.StringVar(&request.Levels, "levels", "", "`RANGE` of levels for the creatures that are written without @")
	flags.StringVar(&request.Gaps, "gaps", "", "`RANGE` to add to the right side's levels: -3..3")
	flags.StringArrayVar(&request.Vary, "vary", nil, "`NAME=RANGE` of a param, a stat of the left side, or creature.stat (may be repeated)")
	flags.StringSliceVar(&request.Traits, "traits", nil, "`TRAITS` to compare: plate,plate+keen,none")
	flags.StringVar(&request.Wearer, "wearer", "", "`WHO` wears the traits: a name in the fight, left or right (default the first named)")
	flags.BoolVar(&request.Matrix, "matrix", false, "set creature against creature, or level against level, sharing the first strike")
	flags.StringVar(&request.Rest, "rest", "", "the `REST` to take between the fights of a run")
	p.solvingFlags(cmd, &request.Solving)
	playFlag(cmd, &request.Solving)
	defaultMargin(cmd, "0.5%")
	completeFlag(cmd, "vary", p.completeParams)
	completeFlag(cmd, "traits", p.fromRuleset(func(r *rules.Ruleset) []string { return append([]string{"none"}, r.Traits.Names()...) }))
	return cmd
}

// levelMeansLevels lets --level, as other commands spell it, stand for --levels.
func levelMeansLevels(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	if name == "level" {
		name = "levels"
	}
	return pflag.NormalizedName(name)
}

// defaultMargin corrects the help of --margin, for a command that samples less closely than fight.
func defaultMargin(cmd *cobra.Command, margin string) {
	cmd.Flags().Lookup("margin").Usage = "sample until each chance to win is known this closely (default " + margin + ")"
}

// hasTabs reports whether the result goes to a format that can hold several sheets and still be read as one table each.
func (p *program) hasTabs(e *exportFlags) bool {
	format, _ := p.formatOf(e)
	return format != render.CSV
}
