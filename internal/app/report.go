package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/rules"
)

// What a report takes in unless it is told, which keeps it quick to make and short enough to read.
const (
	reportFights       = 4
	reportCreatures    = 14
	reportAbilities    = 3
	reportLevels       = 40
	reportMatrixLevels = 10
	reportMargin       = 0.01
)

// A ReportRequest asks for all that a report shows.
type ReportRequest struct {
	Setup
	Solving
	Challenge
	Compare []string `json:"compare,omitempty" doc:"The fights to show. The default is the first few of the goals'."`
	Audit   bool     `json:"audit,omitempty" doc:"Report on the bestiary, and not on the ruleset."`
}

// A ReportResult is the results of other jobs: an audit, or else all the rest.
type ReportResult struct {
	Ruleset   *Description       `json:"ruleset"`
	Modes     []string           `json:"modes"`
	Params    map[string]float64 `json:"params" doc:"Their values under the request's setup."`
	Bestiary  string             `json:"bestiary,omitempty" doc:"The path of what was audited."`
	Audit     *AuditResult       `json:"audit,omitempty"`
	Check     *CheckResult       `json:"check,omitempty"`
	Fights    []ReportedFight    `json:"fights"`
	Tables    []*TableResult     `json:"tables"`
	Abilities []*ScaleResult     `json:"abilities"`
	Problems  []Problem          `json:"problems" doc:"Why a part that nobody asked for by name was left out."`
}

// A ReportedFight is one fight at its middle level, and over all its levels if it has several.
type ReportedFight struct {
	Fight  *FightResult `json:"fight"`
	Levels *SweepResult `json:"levels,omitempty"`
	Matrix *SweepResult `json:"matrix,omitempty"`
	Bands  []LevelBand  `json:"bands"`
}

// Report runs the jobs behind a report.
func (s *Session) Report(ctx context.Context, request ReportRequest) (*ReportResult, error) {
	r, err := s.Ruleset(request.Setup)
	if err != nil {
		return nil, err
	}
	result := &ReportResult{
		Ruleset: s.Describe(), Modes: append([]string{}, request.Modes...), Params: r.Globals.Params,
		Fights: []ReportedFight{}, Tables: []*TableResult{}, Abilities: []*ScaleResult{}, Problems: []Problem{},
	}
	if request.Audit {
		result.Audit, err = s.Audit(ctx, AuditRequest{Setup: request.Setup, Solving: request.Solving, Challenge: request.Challenge})
		return result, err
	}
	if request.Against != "" {
		return nil, errors.New("against is for an audit: name a world or bestiary to set the side against")
	}
	judging := request.Solving
	judging.Play = "" // a goal has its own
	judging.Ties = "" // each goal has its own
	if result.Check, err = s.Check(ctx, CheckRequest{Setup: request.Setup, Solving: judging}); err != nil {
		return nil, err
	}
	for _, about := range s.reportedFights(result.Ruleset, request.Compare) {
		fight, err := s.reportFight(ctx, request, about)
		if err != nil && len(request.Compare) > 0 {
			return nil, err
		}
		if result.keeps(err) {
			result.Fights = append(result.Fights, fight)
		}
	}
	s.reportCreatures(ctx, request.Setup, result)
	return result, ctx.Err()
}

// keeps notes an error, and reports whether there was none.
func (r *ReportResult) keeps(err error) bool {
	r.Problems = append(r.Problems, Problems(err)...)
	return err == nil
}

func (s *Session) reportedFights(d *Description, named []string) []AboutFight {
	if len(named) == 0 {
		return d.Fights[:min(len(d.Fights), reportFights)]
	}
	return describeEach(named, func(text string) AboutFight {
		if i := slices.IndexFunc(d.Fights, func(f AboutFight) bool { return f.Fight == text }); i >= 0 {
			return d.Fights[i]
		}
		about := AboutFight{Fight: text, Levels: d.Levels}
		if fight, err := ParseFight(text, ""); err == nil { // solving it reports the error
			cast := newCaster(s.Rules).ofFight(fight)
			about.Levels, about.HasLevel = cast.Levels, cast.HasLevel
		}
		return about
	})
}

func (s *Session) reportFight(ctx context.Context, request ReportRequest, about AboutFight) (fight ReportedFight, err error) {
	solving := request.Solving
	solving.Ties, solving.Play = cmp.Or(solving.Ties, about.Ties), cmp.Or(solving.Play, about.Play)
	sides := Sides{Fight: about.Fight, Rest: about.Rest}
	if !about.HasLevel {
		sides.Level = new(about.Levels.middle())
	}
	if fight.Fight, err = s.Fight(ctx, FightRequest{Setup: request.Setup, Solving: solving, Sides: sides}); err != nil {
		return fight, err
	}
	bands, err := s.Bands(BandsRequest{request.Setup, about.Fight, solving.Play})
	if err != nil {
		return fight, err
	}
	if fight.Bands = bands.Bands; about.Levels.Low >= about.Levels.High || !followsLevel(about.Fight) {
		return fight, nil
	}
	if solving.Fights == 0 {
		solving.Margin = cmp.Or(solving.Margin, reportMargin)
	}
	sweep := SweepRequest{Setup: request.Setup, Solving: solving, Fight: about.Fight, Rest: about.Rest, Levels: about.Levels.thinned(reportLevels)}
	if fight.Levels, err = s.Sweep(ctx, sweep); err != nil {
		return fight, err
	}
	sweep.Matrix, sweep.Levels = true, about.Levels.thinned(reportMatrixLevels)
	fight.Matrix, _ = s.Sweep(ctx, sweep) // a fight with one side's level fixed has none
	return fight, nil
}

// followsLevel reports whether anyone in a fight takes its level from outside.
func followsLevel(text string) bool {
	fight, err := ParseFight(text, "")
	return err == nil && slices.ContainsFunc(slices.Concat(fight.Left, slices.Concat(fight.Stages...)), func(spec rules.Spec) bool {
		return spec.Level == nil || strings.Contains(spec.Level.String(), rules.Level)
	})
}

func (s *Session) reportCreatures(ctx context.Context, setup Setup, result *ReportResult) {
	var abilities []string
	for i, c := range result.Ruleset.Creatures {
		abilities = append(abilities, c.Abilities...)
		if i >= reportCreatures {
			continue
		}
		table, err := s.Table(ctx, TableRequest{Setup: setup, Creature: rules.JoinWords([]string{c.Name}), Levels: c.Levels.thinned(reportLevels)})
		if result.keeps(err) {
			result.Tables = append(result.Tables, table)
		}
	}
	for i, ability := range abilities {
		if len(result.Abilities) == reportAbilities || slices.Contains(abilities[:i], ability) {
			continue
		}
		scale, err := s.Scale(ctx, ScaleRequest{Setup: setup, Ability: ability, Levels: result.Ruleset.Levels.thinned(3 * reportLevels)})
		if result.keeps(err) {
			result.Abilities = append(result.Abilities, scale)
		}
	}
}
