package app

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/textfile"
	"github.com/steelyard/steelyard/internal/tune"
)

// A TuneRequest asks for numbers that meet the goals. A varied param that Setup sets starts from that value.
type TuneRequest struct {
	Setup
	Solving
	Vary       []string `json:"vary" doc:"What may change: param, mode.param, creature.stat, trait.stat, table.column, table.a+b, or table.column[5..30]; each may end in =low..high."`
	Goals      []string `json:"goals,omitempty" doc:"The goals to meet; all by default."`
	Separately bool     `json:"separately,omitempty" doc:"Solve each column of a table by itself. By default they are scaled by one factor a row."`
	NoMonotone bool     `json:"no_monotone,omitempty" doc:"Let a rising column fall, and a falling one rise."`
}

// A TuneResult is the numbers that meet the goals, or else come closest. Nothing is written until [TuneResult.Write].
type TuneResult struct {
	OK        bool               `json:"ok" doc:"Whether no goal is missed with these numbers."`
	Outcome   string             `json:"outcome" enum:"met,not_found,impossible" doc:"impossible only if an obstacle is proved. not_found says nothing of whether an answer exists."`
	Params    map[string]float64 `json:"params" doc:"The value of each varied param, changed or not."`
	Changes   []TunedNumber      `json:"changes" doc:"Each number that differs from what the files have."`
	Files     []TunedFile        `json:"files" doc:"Each file that holds one of those."`
	Before    []CheckedGoal      `json:"before" doc:"The goals at the start."`
	Goals     []CheckedGoal      `json:"goals" doc:"The goals with the new numbers, as check would find them."`
	Obstacles []Obstacle         `json:"obstacles" doc:"Why goals are still missed."`
	Notes     []string           `json:"notes"`
	Written   bool               `json:"written" doc:"Whether the files were saved."`

	BeforeWriting string `json:"before_writing,omitempty" doc:"What to know before the files of a game's project are saved."`

	Trials     int     `json:"trials" doc:"How many fights and values the search worked out."`
	SearchSeed *uint64 `json:"search_seed,omitempty" doc:"Present if the search sampled. The goals were then confirmed on the request's seed, which is another."`

	Caveats

	rewrites []rules.Rewrite
}

// A TunedNumber is a param or a cell, and what it becomes.
type TunedNumber struct {
	Name    string  `json:"name" doc:"A param, or table.column."`
	Row     string  `json:"row,omitempty" doc:"For a cell, its row: level 12."`
	Old     float64 `json:"old" doc:"Of dice, the mean."`
	New     float64 `json:"new"`
	OldText string  `json:"old_text" doc:"As it is written."`
	NewText string  `json:"new_text"`
	File    string  `json:"file"`
	Line    int     `json:"line"`
	Column  int     `json:"column"`
}

// A TunedFile is a file of the ruleset with the new numbers in it.
type TunedFile struct {
	File    string `json:"file"`
	Builtin bool   `json:"builtin" doc:"If so it cannot be written: copy the ruleset with init first."`
	Diff    string `json:"diff" doc:"A unified diff."`
	Text    string `json:"text" doc:"All of its new text."`
}

func tunedFile(w rules.Rewrite) TunedFile {
	source := w.File.Source
	return TunedFile{source.Name, w.File.Builtin, textfile.Diff(source.Name, source.Text, w.Text), w.Text}
}

// The outcomes of tuning.
const (
	TuneMet        = "met"
	TuneNotFound   = "not_found"
	TuneImpossible = "impossible"
)

// An Obstacle is why a goal is still missed.
type Obstacle struct {
	Kind     string   `json:"kind" enum:"conflict,monotone,limit,step,unaffected,out_of_reach"`
	Goals    []string `json:"goals"`
	Message  string   `json:"message"`
	Proved   bool     `json:"proved" doc:"Whether it was shown that no allowed numbers meet the goals, and not only that none were found."`
	Evidence []string `json:"evidence" doc:"The proof, or what was tried."`
}

// Tune searches for numbers that meet the goals.
func (s *Session) Tune(ctx context.Context, request TuneRequest) (*TuneResult, error) {
	s = s.noting()
	goals, o, err := s.goalsToJudge(request.Goals, request.Solving)
	if err != nil {
		return nil, err
	}
	found, err := tune.Solve(ctx, tune.Request{
		Rules: s.Rules, Modes: request.Modes, Settings: request.Settings(), Goals: goals, Casting: s.Casting(nil),
		Vary: request.Vary, Separately: request.Separately, NoMonotone: request.NoMonotone, Options: o,
	})
	if err != nil {
		return nil, err
	}
	result := &TuneResult{
		Params: found.Params, Changes: []TunedNumber{}, Files: []TunedFile{}, Obstacles: []Obstacle{}, Notes: append([]string{}, found.Notes...),
		Before: checkedGoals(found.Before, false), Goals: checkedGoals(found.After, false), Trials: found.Trials, rewrites: found.Rewrites,
		Caveats: s.caveats(),
	}
	if result.OK = allOK(result.Goals); found.Sampled {
		result.SearchSeed = &found.SearchSeed
	}
	if len(goals) < len(s.Rules.Goals.All()) && len(found.Changes) > 0 {
		result.Notes = append(result.Notes, "the other goals were left out, so run check after writing")
	}
	for _, c := range found.Changes {
		at := c.Span.Position()
		result.Changes = append(result.Changes, TunedNumber{c.Name, c.Row, c.From, c.To, c.Old, c.New, at.File, at.Line, at.Column})
	}
	for _, w := range found.Rewrites {
		result.Files = append(result.Files, tunedFile(w))
	}
	if result.Outcome = TuneNotFound; result.OK {
		result.Outcome = TuneMet
	}
	if slices.ContainsFunc(found.Rewrites, func(w rules.Rewrite) bool { return w.File.InProject }) {
		result.BeforeWriting = s.Rules.Project.BeforeWriting
	}
	for _, obstacle := range found.Obstacles {
		if obstacle.Proved {
			result.Outcome = TuneImpossible
		}
		result.Obstacles = append(result.Obstacles, Obstacle(obstacle))
	}
	return result, nil
}

// Write saves the new numbers, each file atomically. It writes nothing if any of the files is built in,
// cannot be written, or has changed since it was read, in which case the error is [textfile.ErrChanged].
func (r *TuneResult) Write() error {
	var files []textfile.Replacement
	for _, w := range r.rewrites {
		if w.File.Builtin {
			name := path.Dir(filepath.ToSlash(w.File.Path))
			return diag.Note(fmt.Errorf("cannot write %s: it is built in", w.File.Source.Name),
				"make a copy with steelyard init %s and tune that; or, in a ruleset that extends it, give the param or table a definition of its own", name)
		}
		files = append(files, textfile.Replacement{Path: w.File.Path, Old: w.File.Data, New: w.Data})
	}
	if err := textfile.ReplaceAll(files); err != nil {
		return err
	}
	r.Written = len(r.rewrites) > 0
	return nil
}
