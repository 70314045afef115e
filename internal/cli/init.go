package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/render"
	"github.com/steelyard/steelyard/rulesets"
)

func (p *program) initCommand() *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use:   "init [RULESET] [FOLDER]",
		Short: "Write a built-in ruleset as files to edit",
		Long: `Write a built-in ruleset as files to edit: starter, unless you name another. They go in the
current folder, where every command then uses them. If any file is in the way, nothing is written.

The built-ins are ` + render.List(rulesets.Names()) + ".",
		Example: `  steelyard init
  steelyard init diku mymud
  steelyard init --dir mygame`,
		Args: arguments(0, 2, "at most a built-in ruleset and a folder"),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return oneOf(rulesets.Names()...)(cmd, args, typed)
		},
		RunE: func(_ *cobra.Command, args []string) error {
			// A first argument that is plainly a path is the folder.
			if len(args) == 1 && strings.ContainsAny(args[0], `./\`) {
				args = []string{"", args[0]}
			}
			args = append(args, "", "")
			if args[1] != "" && folder != "" {
				return errors.New("the folder is given twice: leave out --dir")
			}
			name := cmp.Or(args[0], p.options.Rules, app.DefaultRuleset)
			result, err := app.Init(name, cmp.Or(args[1], folder, "."))
			if err != nil && args[1]+folder == "" && !slices.Contains(rulesets.Names(), name) {
				return diag.Note(err, "if that is the folder to write in: steelyard init --dir %s", name)
			} else if err != nil {
				return err
			}
			return p.print(result, func(page *render.Page) { render.Init(page, result) })
		},
	}
	cmd.Flags().StringVar(&folder, "dir", "", "the `FOLDER` to write in, which is made if need be (default the current one)")
	completeFlag(cmd, "dir", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	return cmd
}
