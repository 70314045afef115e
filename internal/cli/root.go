// Package cli is the steelyard command.
//
// Each command has a file, which holds its flags and help, fills in a request of package app
// and hands the result to package render. What commands share is a [program]: root.go has its
// common flags and exit statuses, flags.go the flags that several commands have, output.go the
// ways to print a result, progress.go the progress bar and complete.go shell completion.
//
// The tests are the scripts in testdata/script, and the console blocks of the docs.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/textfile"
)

// The exit statuses.
const (
	statusDone        = 0
	statusCheckFailed = 1
	statusBadInput    = 2
	statusInterrupted = 130
)

// errCheckFailed ends a command with status 1, after its result has been printed.
var errCheckFailed = errors.New("a check failed")

// A program is one run of steelyard: its streams, and the flags that every command has.
type program struct {
	stdout, stderr io.Writer

	options app.Options
	setup   app.Setup
	seed    uint64
	json    bool

	bar         *progressBar
	inputs      *textfile.Inputs // the files that were read, which no output may replace
	ownWarnings bool             // the command warns of the ruleset's mistakes itself
}

// Main runs the command that the process was started with, and exits.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// Run runs one command and returns its exit status.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	p := &program{stdout: stdout, stderr: stderr, inputs: textfile.TrackInputs()}
	defer p.inputs.Stop()
	root := p.rootCommand()
	root.SetArgs(withFormulasMarked(root, args))
	err := root.ExecuteContext(ctx)
	p.endProgress()
	switch {
	case err == nil:
		return statusDone
	case errors.Is(err, errCheckFailed):
		return statusCheckFailed
	case errors.Is(err, context.Canceled):
		p.warn("stopped")
		return statusInterrupted
	}
	_, _ = fmt.Fprintln(stderr, errorText(err))
	return statusBadInput
}

func errorText(err error) string {
	list := diag.Flatten(err)
	if list[0].Span.Source == nil {
		return "steelyard: " + list.Error()
	}
	return list.Error()
}

func (p *program) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "steelyard",
		Short: "Scale RPG enemies by level, and learn exactly how the fights go",
		Long: `Steelyard scales RPG enemies by level and tells you exactly how the fights go.

A game's combat rules are one file, its ruleset. Commands use ./steelyard.yaml if there is one,
then an RPG Maker project in this folder, and else the built-in starter.
A creature is written name@level+trait:stat=value.`,
		Example: `  steelyard eval 4d6kh3
  steelyard -r diku fight warrior@10 vs mob@10
  steelyard init`,
		Version:       version(),
		Args:          unknownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(p.stdout)
	root.SetErr(p.stderr)
	root.SetFlagErrorFunc(flagError)

	flags := root.PersistentFlags()
	flags.StringVarP(&p.options.Rules, "rules", "r", "", "a built-in ruleset's `NAME`, or a path (default ./steelyard.yaml, else starter)")
	flags.StringSliceVar(&p.setup.Modes, "mode", nil, "apply the ruleset's `MODES`, from left to right: pvp,team")
	flags.Var((*settingsValue)(&p.setup.Set), "set", "change a param, after any modes (may be repeated)")
	flags.StringVar(&p.options.Bestiary, "bestiary", "", "`PATH` of a world or spreadsheet whose records are creatures too")
	flags.StringVar(&p.options.Encoding, "encoding", "", "`NAME` of the encoding of files that are not UTF-8: windows-1252")
	p.seed = odds.DefaultSeed
	flags.Var((*seedValue)(&p.seed), "seed", "seed `N` for whatever is rolled or sampled")
	flags.BoolVar(&p.json, "json", false, "print the result as JSON")
	p.completeCommonFlags(root)

	// One command a line, in the order that help lists them.
	cobra.EnableCommandSorting = false
	root.AddCommand(
		p.evalCommand(),
		// Creatures
		p.spawnCommand(),
		p.tableCommand(),
		p.scaleCommand(),

		// Fights
		p.fightCommand(),
		p.sweepCommand(),
		p.weightsCommand(),
		p.tacticsCommand(),
		p.diffCommand(),

		// Goals
		p.checkCommand(),
		p.tuneCommand(),

		// Worlds
		p.auditCommand(),
		p.relevelCommand(),

		// The workbench
		p.serveCommand(),
		p.reportCommand(),

		// Starting out
		p.initCommand(),
		p.exportCommand(),
		p.showCommand(),
		p.schemaCommand(),
	)
	return root
}

func unknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			names = append(names, cmd.Name())
		}
	}
	return fmt.Errorf("no command %q%s", args[0], diag.Choices(args[0], names))
}

// open loads the ruleset and the bestiary that the common flags name, and warns of records that were left out.
func (p *program) open() (*app.Session, error) {
	session, err := p.noteInputs(app.Open(p.options))
	if err == nil && session.Bestiary != nil {
		p.warnOfProblems(session)
	}
	return session, err
}

func (p *program) warnOfProblems(session *app.Session) {
	const shown = 5
	// A reference to nothing loses no record, and a part of a world has many.
	problems := slices.DeleteFunc(slices.Clone(session.Bestiary.Problems), func(p bestiary.Problem) bool { return p.Kind == bestiary.Dangling })
	for _, problem := range problems[:min(len(problems), shown)] {
		p.warn("warning: %s: %s", problem.Span.Position(), problem.Message)
	}
	if len(problems) > shown {
		p.warn("warning: … and %d more problems, which steelyard audit lists", len(problems)-shown)
	}
}

// warn writes one line to standard error.
func (p *program) warn(format string, args ...any) {
	p.endProgress()
	_, _ = fmt.Fprintln(p.stderr, diag.Printable(fmt.Sprintf(format, args...)))
}
