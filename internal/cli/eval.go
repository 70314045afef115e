package cli

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/render"
)

func (p *program) evalCommand() *cobra.Command {
	var request app.EvalRequest
	cmd := &cobra.Command{
		Use:   "eval FORMULA",
		Short: "Show a formula's exact distribution",
		Long: `Show a formula's exact distribution. It may use dice, and the ruleset's params, tables and
functions. With --self and --target it sees those creatures' stats, as an action does.`,
		Example: `  steelyard eval 4d6kh3
  steelyard eval 'd20 + 5 >= 15'
  steelyard eval '(level/2)d6' --level 9
  steelyard -r diku eval 'self.thac0 - target.ac' --self mob@12 --target mob@20`,
		Args:              arguments(1, -1, "a formula"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			session, err := p.open()
			if err != nil {
				return err
			}
			request.Setup, request.Formula = p.setup, strings.TrimSpace(strings.Join(args, " "))
			result, err := session.Eval(request)
			if err != nil {
				return err
			}
			return p.print(result, func(page *render.Page) { render.Eval(page, result) })
		},
	}
	cmd.Flags().Var(optionalValue{&request.Level}, "level", "what level means in the formula, and the level of --self and --target")
	cmd.Flags().StringVar(&request.Self, "self", "", "the `CREATURE` whose stats the formula sees, bare or as self.x")
	cmd.Flags().StringVar(&request.Target, "target", "", "the `CREATURE` whose stats the formula sees as target.x")
	completeFlag(cmd, "self", p.completeCreature)
	completeFlag(cmd, "target", p.completeCreature)
	return cmd
}

// withFormulasMarked puts a space before each of eval's arguments that would be taken for a flag, as -2^2 would.
func withFormulasMarked(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil || cmd.Name() != "eval" {
		return args
	}
	args = slices.Clone(args)
	for i := slices.Index(args, cmd.Name()) + 1; i < len(args); i++ {
		if strings.HasPrefix(args[i], "-") && !flagPattern.MatchString(args[i]) {
			args[i] = " " + args[i]
		}
	}
	return args
}

// flagPattern matches long flags, --, and the short flags that eval has.
var flagPattern = regexp.MustCompile(`^(--([a-zA-Z].*)?|-[hr](=.*)?)$`)
