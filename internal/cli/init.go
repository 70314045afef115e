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
	"github.com/steelyard/steelyard/internal/scaffold"
	"github.com/steelyard/steelyard/rulesets"
)

func (p *program) initCommand() *cobra.Command {
	var folder, from string
	var guessing scaffold.Options
	cmd := &cobra.Command{
		Use:   "init [RULESET] [FOLDER]",
		Short: "Start a ruleset, from a built-in or from your own sheet, world or project",
		Long: `Write a built-in ruleset as files to edit: starter, unless you name another. They go in the
current folder, where every command then uses them. If any file is in the way, nothing is written.

With --from it drafts a ruleset for a spreadsheet or a world and writes that beside it, with a
level chart fitted to its creatures. It prints each guess, and marks it in the file. For an RPG
Maker project it writes one in the project's folder that extends it, with goals to start from.

The built-ins are ` + render.List(rulesets.Names()) + ".",
		Example: `  steelyard init
  steelyard init diku mymud
  steelyard init --dir mygame
  steelyard init --from monsters.csv
  steelyard init --from foes.xlsx --column level=Area --column speed=none --model ratio`,
		Args: arguments(0, 2, "at most a built-in ruleset and a folder"),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return oneOf(rulesets.Names()...)(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			// A first argument that is plainly a path is the folder.
			if len(args) == 1 && strings.ContainsAny(args[0], `./\`) {
				args = []string{"", args[0]}
			}
			args = append(args, "", "")
			if args[1] != "" && folder != "" {
				return errors.New("the folder is given twice: leave out --dir")
			}
			if from != "" {
				guessing.Base, guessing.Folder, guessing.Encoding = cmp.Or(args[0], p.options.Rules), cmp.Or(args[1], folder), p.options.Encoding
				return p.initFrom(from, guessing)
			}
			if slices.ContainsFunc([]string{"from", "column", "model", "sheet"}, cmd.Flags().Changed) {
				return errors.New("--from needs the path of a spreadsheet or a world, and --column, --model and --sheet need --from")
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
	cmd.Flags().StringVar(&folder, "dir", "", "the `FOLDER` to write in, which is made if need be (default the current one, or beside --from)")
	completeFlag(cmd, "dir", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	cmd.Flags().StringVar(&from, "from", "", "draft a ruleset for the spreadsheet, world or project at `PATH`")
	cmd.Flags().Var((*columnsValue)(&guessing.Columns), "column", "with --from, the column for a role, or none (may be repeated): "+strings.Join(scaffold.Roles, ", "))
	cmd.Flags().StringVar(&guessing.Model, "model", "", "with --from, `HOW` a blow is settled: "+strings.Join(scaffold.Models, ", "))
	cmd.Flags().StringVar(&guessing.Sheet, "sheet", "", "with --from, the `NAME` of a workbook's sheet")
	completeFlag(cmd, "model", oneOf(scaffold.Models...))
	return cmd
}

func (p *program) initFrom(path string, o scaffold.Options) error {
	result, err := app.InitFrom(path, o)
	if err != nil {
		return err
	}
	// Would the next command find the new ruleset by itself?
	found := app.Options{Bestiary: path}.RulesetName() == result.Files[0]
	return p.print(result, func(page *render.Page) { render.InitFrom(page, result, found) })
}

// A columnsValue is a flag that collects role=column.
type columnsValue map[string]string

func (v *columnsValue) Type() string   { return "ROLE=COLUMN" }
func (v *columnsValue) String() string { return "" }

func (v *columnsValue) Set(text string) error {
	role, column, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("write a role and a header, as in level=Area")
	}
	if *v == nil {
		*v = columnsValue{}
	}
	(*v)[role] = column
	return nil
}
