package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/render"
	"github.com/steelyard/steelyard/rulesets"
)

func (p *program) diffCommand() *cobra.Command {
	var request app.DiffRequest
	var all bool
	cmd := &cobra.Command{
		Use:   "diff OLD [NEW]",
		Short: "Show what a change to the rules does",
		Long: `Show what changed between two rulesets, and what that does to their goals and fights, largest first.

Each is a built-in's name or a path, perhaps with modes and params after a colon: wizard:pvp,team
or game.yaml:boss_hp=4. A mode alone means the current ruleset in that mode, and without NEW the
current ruleset is the new one. Unless modes are named, fights are compared in every mode.`,
		Example: `  steelyard diff old.yaml steelyard.yaml
  steelyard diff starter starter:boss_hp=4.5
  steelyard -r wizard diff pve pvp
  steelyard diff old/ new/ --format markdown`,
		Args:              arguments(1, 2, "an old ruleset and a new one"),
		ValidArgsFunction: completeRuleset,
	}
	export := p.exportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		old, err := p.openVersion(args[0], &request.Old)
		if err != nil {
			return err
		}
		session, err := p.openVersion(strings.Join(args[1:], ""), &request.New)
		if err != nil {
			return err
		}
		request.Setup = p.setup
		result, err := session.Diff(cmd.Context(), old, request)
		if err != nil {
			return err
		}
		if format, _ := p.formatOf(export); format == render.Markdown {
			return p.export(&exportFlags{formatText, export.path}, result, func(page *render.Page) { render.DiffMarkdown(page, result, all) }, nil)
		}
		return p.export(export, result, func(page *render.Page) { render.Diff(page, result, all) },
			func() []*render.Sheet { return render.DiffSheets(result, p.hasTabs(export)) })
	}
	flags := cmd.Flags()
	flags.SetNormalizeFunc(levelMeansLevels)
	flags.StringArrayVar(&request.Compare, "compare", nil, "a `FIGHT` to compare in place of the goals': 'knight vs brute' (may be repeated)")
	flags.StringVar(&request.Levels, "levels", "", "`RANGE` of levels to compare fights at (default each goal's own)")
	flags.BoolVar(&all, "all", false, "list every change and every fight that it touched")
	p.solvingFlags(cmd, &request.Solving)
	playFlag(cmd, &request.Solving)
	defaultMargin(cmd, "1%")
	return cmd
}

// openVersion loads RULESET, RULESET:SETUP or, for the current ruleset, SETUP alone, and fills in setup.
func (p *program) openVersion(text string, setup *app.Setup) (*app.Session, error) {
	isRuleset := func(name string) bool {
		_, err := os.Stat(name)
		return err == nil || slices.Contains(rulesets.Names(), name)
	}
	options, words := p.options, ""
	colon := strings.LastIndexByte(text, ':')
	switch {
	case isRuleset(text):
		options.Rules = text
	case colon > 0:
		options.Rules, words = text[:colon], text[colon+1:]
	case colon == 0 || text == "" || strings.Contains(text, "=") || p.isMode(text):
		words = text[colon+1:]
	default:
		options.Rules = text
	}
	for _, word := range strings.FieldsFunc(words, func(r rune) bool { return r == ',' }) {
		if !strings.Contains(word, "=") {
			setup.Modes = append(setup.Modes, strings.TrimSpace(word))
		} else if err := (*settingsValue)(&setup.Set).Set(word); err != nil {
			return nil, fmt.Errorf("%s: %w", diag.Printable(word), err)
		}
	}
	return p.noteInputs(app.Open(options))
}

// isMode reports whether a list of words starts with a mode of the current ruleset.
func (p *program) isMode(words string) bool {
	session, err := app.Open(app.Options{Rules: p.options.Rules, Encoding: p.options.Encoding})
	if err != nil {
		return false
	}
	first, _, _ := strings.Cut(words, ",")
	_, ok := session.Rules.Modes.Get(first)
	return ok
}
