package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/render"
	"github.com/steelyard/steelyard/internal/tune"
)

func (p *program) tuneCommand() *cobra.Command {
	var request app.TuneRequest
	var write, force bool
	cmd := &cobra.Command{
		Use:   "tune --vary NAME…",
		Short: "Find numbers that meet the goals",
		Long: `Find numbers that meet the ruleset's goals, and show them as a diff. --write saves them, and
changes no other byte. If it finds no answer, it shows the closest result and what it tried, or
the proof that there is none, and exits with status 1.

A NAME is one of:
  boss_hp                   a param; with --mode, the value that the mode gives it
  pvp.crit_bonus            a param's value in one mode
  ogre.hp                   a plain number of a creature, trait or group: in RPG Maker, enemy3.mhp
  chart.hp                  a table's column, solved row by row and kept smooth and monotone
  chart.hp_min+hp_max       columns scaled by one factor a row, as any two of one table are
  chart.hp[5..30]           only some rows
  boss_hp=2..6              any of these, within limits`,
		Example: `  steelyard tune --vary boss_hp
  steelyard tune --vary chart.enemy_hp --goal dungeon --write
  steelyard -r diku tune --vary chart.hp_min chart.hp_max --no-monotone`,
		ValidArgsFunction: p.fromRuleset(tune.Choices),
		RunE: func(cmd *cobra.Command, args []string) error {
			if force && !write {
				return errors.New("--force only matters with --write")
			}
			session, err := p.open()
			if err != nil {
				return err
			}
			request.Setup, request.Vary = p.setup, append(request.Vary, args...)
			result, err := session.Tune(cmd.Context(), request)
			if err != nil {
				return err
			}
			if result.BeforeWriting != "" {
				p.warn("%s", result.BeforeWriting)
			}
			var writeErr error
			if write && (result.OK || force) {
				writeErr = result.Write()
			}
			if err := cmp.Or(writeErr, p.print(result, func(page *render.Page) { render.Tune(page, result) })); err != nil {
				return err
			}
			p.adviseOnWriting(result, write)
			if !result.OK {
				return errCheckFailed
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&request.Vary, "vary", nil, "the `NAMES` of what may change (may be repeated)")
	flags.StringSliceVar(&request.Goals, "goal", nil, "tune for these `GOALS` only")
	flags.BoolVar(&request.Separately, "separately", false, "solve each column of a table by itself, and not by one factor a row")
	flags.BoolVar(&request.NoMonotone, "no-monotone", false, "let a rising column fall, and a falling one rise")
	flags.BoolVar(&write, "write", false, "save the numbers, if they meet the goals")
	flags.BoolVar(&force, "force", false, "with --write, save the closest numbers even if they do not")
	p.goalSolvingFlags(cmd, &request.Solving)
	completeFlag(cmd, "vary", p.fromRuleset(tune.Choices))
	completeFlag(cmd, "goal", p.fromRuleset(goalNames))
	return cmd
}

func (p *program) adviseOnWriting(result *app.TuneResult, asked bool) {
	switch {
	case result.Written:
		for _, file := range result.Files {
			p.warn("Wrote %s.", file.File)
		}
	case len(result.Files) == 0 || p.json && !asked:
	case slices.ContainsFunc(result.Files, func(f app.TunedFile) bool { return f.Builtin }):
		p.warn("These numbers are in a built-in ruleset. To keep them, copy it with steelyard init, and tune the copy.")
	case result.OK:
		p.warn("Nothing was written: add --write to save these numbers.")
	default:
		p.warn("Nothing was written, since a goal is missed: --write --force saves these numbers anyway.")
	}
}
