package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/render"
	"github.com/steelyard/steelyard/internal/rules"
)

func (p *program) tacticsCommand() *cobra.Command {
	var request app.TacticsRequest
	var write bool
	cmd := &cobra.Command{
		Use:   "tactics [A… vs B… [then C…]]",
		Short: "Find how much skill matters, a better list, and exploits",
		Long: `Play a fight at random, by its lists and as well as it can be played. Then suggest priority
lists that come near the best, and look for what a player who tries will find:

  lock       an action that keeps the enemy from acting
  stall      a way to go on without end and without risk
  dominant   an action that is all a creature needs
  trap       an action that the list does better without
  needless   an action that best play can do without

With no fight, it goes through those of the goals. Ctrl-C prints what is known so far.`,
		Example: `  steelyard tactics party vs boss --level 10
  steelyard tactics party vs crypt --level 10 --write
  steelyard tactics`,
		ValidArgsFunction: p.completeFight,
		RunE: func(cmd *cobra.Command, args []string) error {
			if write && len(args) == 0 {
				return errors.New("--write needs a fight, since each has lists of its own: name the one to play for")
			}
			session, err := p.open()
			if err != nil {
				return err
			}
			request.Setup, request.Fight = p.setup, rules.JoinWords(args)
			result, stopped := session.Tactics(cmd.Context(), request)
			if result == nil {
				return stopped
			}
			var writeErr error
			if write && stopped == nil {
				writeErr = result.Write()
			}
			err = p.print(result, func(page *render.Page) { render.Tactics(page, result) })
			switch s := result.Suggested; {
			case result.Written:
				p.warn("Wrote %s.", s.Files[0].File)
			case write && s == nil:
				p.warn("Nothing was written, since no better lists were found.")
			case !write && !p.json && s != nil && len(s.Files) > 0 && !s.Files[0].Builtin:
				p.warn("Nothing was written: add --write to save the suggested lists.")
			}
			return cmp.Or(err, writeErr, stopped)
		},
	}
	levelFlag(cmd, &request.Level)
	p.solvingFlags(cmd, &request.Solving)
	cmd.Flags().StringVar(&request.Rest, "rest", "", "the `REST` to take between the fights of a run: full, or one of the ruleset's")
	cmd.Flags().BoolVar(&write, "write", false, "save the suggested lists in the ruleset")
	completeFlag(cmd, "rest", p.fromRuleset(func(r *rules.Ruleset) []string { return r.Rests.Names() }))
	return cmd
}
