package app

import (
	"context"
	"errors"
	"strings"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/textfile"
)

// A RelevelRequest asks for new stats for some of the bestiary's creatures.
// With neither level nor by, each is reset to the standard of the level that it has.
type RelevelRequest struct {
	Setup
	Solving
	Selection
	Kinds       []string `json:"kinds,omitempty" doc:"Only creatures with one of these kinds of finding."`
	All         bool     `json:"all,omitempty" doc:"Needed if nothing else selects creatures."`
	Level       *float64 `json:"level,omitempty" doc:"The new level."`
	By          *float64 `json:"by,omitempty" doc:"Levels to add to each one's own."`
	KeepOffsets bool     `json:"keep_offsets,omitempty" doc:"Keep each field as far from the standard as it is now."`
}

// A RelevelResult is what changes. Nothing is written until [RelevelResult.Write].
type RelevelResult struct {
	Creatures []RelevelledCreature `json:"creatures"`
	Skipped   []SkippedCreature    `json:"skipped"`
	Files     []string             `json:"files" doc:"Those that change."`
	Diff      string               `json:"diff" doc:"The change as a unified diff."`
	Written   bool                 `json:"written"`

	rewritten []bestiary.Rewritten
}

// A RelevelledCreature is one creature's new stats.
type RelevelledCreature struct {
	ID       string        `json:"id"`
	Name     string        `json:"name"`
	File     string        `json:"file"`
	Line     int           `json:"line"`
	OldLevel float64       `json:"old_level"`
	Level    float64       `json:"level"`
	Changes  []FieldChange `json:"changes" doc:"Empty if it is right already."`
}

// A FieldChange is one field's old and new value: a number or dice.
type FieldChange struct {
	Field string `json:"field"`
	Old   string `json:"old"`
	New   string `json:"new"`
}

// A SkippedCreature was selected along with others, and is left as it is.
type SkippedCreature struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// Relevel works out new stats from the standard.
func (s *Session) Relevel(ctx context.Context, request RelevelRequest) (*RelevelResult, error) {
	r, options, err := s.auditOptions(request.Setup, request.Selection, request.Solving)
	switch {
	case err != nil:
		return nil, err
	case request.Level != nil && request.By != nil:
		return nil, errors.New("level and by both give the new level: give only one of them")
	case !request.All && len(request.IDs)+len(request.Zones)+len(request.Kinds)+len(request.Levels) == 0:
		return nil, errors.New("say which creatures: give their ids, or --zone, --levels, --kind or --all")
	}
	o := audit.RelevelOptions{Options: options, Level: request.Level, KeepOffsets: request.KeepOffsets}
	if request.By != nil {
		o.By = *request.By
	}
	if o.Kinds, err = parseKinds(request.Kinds); err != nil {
		return nil, err
	}
	plan, err := audit.Relevel(ctx, r, s.Bestiary, o)
	if err != nil {
		return nil, s.withFit(r, err)
	}
	result := &RelevelResult{Creatures: []RelevelledCreature{}, Skipped: []SkippedCreature{}, Files: []string{}, rewritten: plan.Files}
	for _, c := range plan.Creatures {
		at, changes := c.Record.Span.Position(), make([]FieldChange, len(c.Edits))
		for i, edit := range c.Edits {
			changes[i] = FieldChange(edit)
		}
		result.Creatures = append(result.Creatures, RelevelledCreature{c.Record.ID, c.Record.Name, at.File, at.Line, c.From, c.To, changes})
	}
	for _, c := range plan.Skipped {
		at := c.Record.Span.Position()
		result.Skipped = append(result.Skipped, SkippedCreature{c.Record.ID, c.Record.Name, at.File, at.Line, c.Reason})
	}
	var diff strings.Builder
	for _, file := range plan.Files {
		result.Files = append(result.Files, file.Path)
		diff.WriteString(file.Diff())
	}
	result.Diff = diff.String()
	return result, nil
}

// Write replaces each changed file atomically. If one cannot be written, or has changed since
// it was read, they all stay as they were.
func (r *RelevelResult) Write() error {
	var files []textfile.Replacement
	for _, file := range r.rewritten {
		files = append(files, textfile.Replacement{Path: file.Path, Old: file.Old, New: file.New})
	}
	if err := textfile.ReplaceAll(files); err != nil {
		return err
	}
	r.Written = true
	return nil
}
