package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/export"
	"github.com/steelyard/steelyard/internal/render"
)

func (p *program) exportCommand() *cobra.Command {
	var (
		options export.Options
		folder  string
		check   bool
	)
	cmd := &cobra.Command{
		Use:   "export --to LANGUAGE --dir FOLDER",
		Short: "Write the rules as C#, GDScript or C, for a game to build in",
		Long: `Write the rules as plain source code: params and modes, tables, functions, spawning, ladders,
resolving an action, and rewards. The game keeps its turn loop. What is not exported is listed.

Beside the rules goes a conformance program, which holds them to this engine's results.
--mode and --set choose the params' starting values. Only files from an earlier export are replaced.`,
		Example: `  steelyard export --to csharp --dir Assets/Rules
  steelyard -r diku export --to c --dir src/rules --prefix mud
  steelyard export --to gdscript --dir rules --check`,
		Args: arguments(0, 0, "no arguments"),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.To, "to", "", "the `LANGUAGE`: "+render.List(export.Languages()))
	flags.StringVar(&folder, "dir", "", "the `FOLDER` to write in, which is made if need be")
	flags.StringVar(&options.Prefix, "prefix", "", "the `WORD` that starts the files' names, and every name in C (default the ruleset's name)")
	flags.BoolVar(&check, "check", false, "write nothing, and exit with 1 if the files are not up to date")
	completeFlag(cmd, "to", oneOf(export.Languages()...))
	completeFlag(cmd, "dir", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if options.To == "" || folder == "" {
			return errors.New("export needs a language and a folder, as in: steelyard export --to csharp --dir Rules")
		}
		if p.options.Bestiary != "" {
			return errors.New("a bestiary's records are not exported: leave out --bestiary, and give a spawn the record's stats as overrides")
		}
		session, err := p.open()
		if err != nil {
			return err
		}
		r, err := session.Ruleset(p.setup)
		if err != nil {
			return err
		}
		result, err := export.To(cmd.Context(), r, options, folder, check)
		if err == nil {
			err = p.print(result, func(page *render.Page) { render.Source(page, result) })
		}
		if err == nil && (len(result.Differences) > 0 || check && slices.ContainsFunc(result.Files, export.Standing.Outdated)) {
			return errCheckFailed
		}
		return err
	}
	return cmd
}
