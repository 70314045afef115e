package cli

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/render"
)

func (p *program) auditCommand() *cobra.Command {
	var request app.AuditRequest
	var world *worldFlags
	var export *exportFlags
	view := render.AuditView{Top: render.DefaultTop}
	cmd := &cobra.Command{
		Use:   "audit PATH [ID…]",
		Short: "Measure every creature of a world, bestiary or project against its level",
		Long: `Measure every creature of a MUD's world or a spreadsheet against the ruleset's standard for its
level, and find its effective level: the one at which the standard is an even match.

With ids, ranges of ids or names, it shows those creatures in detail. Without --rules or a
./steelyard.yaml, it takes the built-in that the world follows best.

For an RPG Maker MV or MZ project, it finds the level at which the party first wins 90% against
each troop, and lists what is wrong with the database. There, ids are troops and zones are maps.`,
		Example: `  steelyard audit lib/world
  steelyard audit MyGame
  steelyard -r diku audit lib/world 3060
  steelyard -r diku audit lib/world --against warrior@10 --share 90%
  steelyard -r tba audit lib/world --zone 30 --kind too_strong --all
  steelyard -r rom audit area --allow allow.csv --fail-on warning -o audit.xlsx`,
		Args: p.worldArguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			// An audit makes much garbage and keeps little. Room that is never touched has the collector run less often.
			defer runtime.KeepAlive(make([]byte, 32<<20))
			session, err := p.openWorld(world, args)
			if err != nil {
				return err
			}
			request.Setup = p.setup
			result, err := session.Audit(cmd.Context(), request)
			if err != nil {
				return err
			}
			view.Path, view.Detail, view.Kinds, view.Checked = p.options.Bestiary, len(request.IDs) > 0, len(request.Kinds) > 0, len(request.FailOn) > 0
			view.Rules = p.options.Rules
			format, _ := p.formatOf(export) // checked before the command ran
			err = p.export(export, result, func(page *render.Page) { render.Audit(page, result, view) },
				func() []*render.Sheet { return render.AuditSheets(result, format) })
			if err == nil && !result.OK {
				return errCheckFailed
			}
			return err
		},
	}
	world = p.worldFlags(cmd, &request.Selection)
	kindFlag(cmd, &request.Kinds, "show only these `KINDS` of finding: too_strong,reward_high")
	cmd.Flags().StringSliceVar(&request.FailOn, "fail-on", nil, "exit with status 1 on these `KINDS`, or on a severity or worse: note, warning, error")
	cmd.Flags().Var(countValue[int]{&view.Top}, "top", "how many rows each list shows")
	cmd.Flags().BoolVar(&view.All, "all", false, "list every finding and every zone")
	completeFlag(cmd, "fail-on", oneOf(append(audit.Kinds(), audit.Severities...)...))
	p.solvingFlags(cmd, &request.Solving)
	playFlag(cmd, &request.Solving)
	cmd.Flags().Lookup("margin").Usage = "sample fights that need it until the chance to win is known this closely (default 1%, and for --against 0.25%)"
	cmd.Flags().Lookup("ties").Usage = "with --against, `WHO` strikes first between equal initiatives: left or random"
	cmd.Flags().StringVar(&request.Against, "against", "", "set a `SIDE` against each creature: warrior@10, or without a level, at the creature's")
	cmd.Flags().Var((*shareValue)(&request.Share), "share", "with --against, find the level at which the side first wins this share (default 50%, and in a project 90%)")
	completeFlag(cmd, "against", p.completeCreature)
	export = p.exportFlags(cmd)
	return cmd
}

// A shareValue is a flag that takes a share of fights: 0.9 or 90%.
type shareValue float64

func (v *shareValue) Type() string   { return "N" }
func (v *shareValue) String() string { return fmt.Sprint(float64(*v)) }

func (v *shareValue) Set(text string) error {
	value, err := parseNumber(text)
	if *v = shareValue(value); err == nil && (value <= 0 || value > 1) {
		return errors.New("write a share above 0 and at most 100%, such as 90% or 0.9")
	}
	return err
}

func kindFlag(cmd *cobra.Command, kinds *[]string, usage string) {
	cmd.Flags().StringSliceVar(kinds, "kind", nil, usage)
	completeFlag(cmd, "kind", oneOf(audit.Kinds()...))
}

// worldFlags are those that select a bestiary's creatures.
type worldFlags struct {
	selection *app.Selection
	allowPath string
}

func (p *program) worldFlags(cmd *cobra.Command, selection *app.Selection) *worldFlags {
	w := &worldFlags{selection: selection}
	cmd.Flags().StringSliceVar(&selection.Zones, "zone", nil, "only these `ZONES`, by number or name")
	if cmd.Flags().Lookup("levels") == nil {
		cmd.Flags().StringVar(&selection.Levels, "levels", "", "only creatures whose level is in a `RANGE`: 10..20")
	}
	cmd.Flags().StringVar(&w.allowPath, "allow", "", "a CSV `FILE` of deliberate exceptions, with the columns id and reason")
	return w
}

// worldArguments requires a path, unless --bestiary gives it.
func (p *program) worldArguments() cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if p.options.Bestiary != "" {
			return nil
		}
		return arguments(1, -1, "the path of a world, a spreadsheet or a project")(cmd, args)
	}
}

// openWorld loads the world that the first argument or --bestiary names, and selects the other arguments.
func (p *program) openWorld(w *worldFlags, args []string) (*app.Session, error) {
	if p.options.Bestiary == "" {
		p.options.Bestiary, args = args[0], args[1:]
	}
	w.selection.IDs = args
	session, err := p.noteInputs(p.openFitting(p.options))
	if err == nil && w.allowPath != "" {
		w.selection.Listed, err = app.ReadAllowList(w.allowPath, p.options.Encoding)
	}
	return session, err
}

// openFitting is [app.OpenWorld], and says which ruleset that chose.
func (p *program) openFitting(options app.Options) (*app.Session, error) {
	session, chose, err := app.OpenWorld(options)
	if chose && err == nil {
		p.warn("Using --rules %s, the built-in that fits best.", session.Rules.Name)
	}
	return session, err
}
