// Package app is each of Steelyard's jobs as a request and a result, shared by the command
// line and the server.
//
// A [Session] is a loaded ruleset and perhaps a bestiary. Each job is one of its methods, in a
// file of its own with its request and result. Requests embed a [Setup] (modes and params) and,
// if they solve fights, a [Solving]. Results are the JSON that Steelyard promises: they hold no
// NaN or infinity, and their lists are never null. Nothing here prints.
package app

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/textfile"
	"github.com/steelyard/steelyard/rulesets"
)

// DefaultRuleset is the built-in that is used when none is named and the current folder has none.
const DefaultRuleset = "starter"

// Options say what a session loads.
type Options struct {
	Rules    string // a built-in's name or a path; "" for ./steelyard.yaml, one beside the bestiary, a project here, or else the default
	Bestiary string // the path of a world or a spreadsheet; "" for none
	Encoding string // of files that are neither UTF-8 nor marked with a BOM
	// Read, if set, supplies the ruleset's files in place of the disk.
	Read func(path string) ([]byte, error)
}

// A Session is what jobs run against. It is immutable and safe for concurrent use.
// One can be written as a literal around a ruleset that is already loaded.
type Session struct {
	Rules    *rules.Ruleset     // as its files have it, before any Setup
	Bestiary *bestiary.Bestiary // may be nil

	omissions *rules.Omissions // of one job
}

// Open loads a session. What is wrong with single records is left in the bestiary's Problems.
func Open(o Options) (*Session, error) {
	if _, err := textfile.Encoding(o.Encoding); err != nil {
		return nil, err
	}
	r, err := rules.Load(o.RulesetName(), rules.Options{Read: o.Read, Encoding: o.Encoding})
	if err != nil {
		return nil, err
	}
	s := &Session{Rules: r}
	if o.Bestiary != "" {
		if s.Bestiary, err = bestiary.Read(o.Bestiary, bestiary.OptionsFor(r, o.Encoding)); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// RulesetName returns the name or path of the ruleset that [Open] loads.
func (o Options) RulesetName() string {
	if o.Rules != "" {
		return o.Rules
	}
	if o.Read != nil {
		if _, err := o.Read(rulesets.Main); err != nil {
			return o.projectHere()
		}
	} else if _, err := os.Lstat(rulesets.Main); errors.Is(err, fs.ErrNotExist) {
		beside := filepath.Join(folderBeside(o.Bestiary), rulesets.Main)
		if _, err := os.Lstat(beside); err != nil {
			return o.projectHere()
		}
		return beside
	}
	return rulesets.Main
}

// projectHere returns the current folder if it is a game's project, and otherwise the default ruleset.
func (o Options) projectHere() string {
	if o.Bestiary == "" && rules.IsProject(".", o.Read) {
		return "."
	}
	return DefaultRuleset
}

// A Setup is a choice of params.
type Setup struct {
	Modes []string           `json:"modes,omitempty" doc:"Modes to apply, from left to right."`
	Set   map[string]float64 `json:"set,omitempty" doc:"Values for params, applied after the modes."`
}

// Settings returns the values that the setup gives to params by name, in alphabetical order.
func (s Setup) Settings() []rules.Setting {
	var settings []rules.Setting
	for _, name := range slices.Sorted(maps.Keys(s.Set)) {
		settings = append(settings, rules.Setting{Name: name, Value: s.Set[name]})
	}
	return settings
}

// Ruleset returns the session's ruleset under a setup.
func (s *Session) Ruleset(setup Setup) (*rules.Ruleset, error) {
	return s.Rules.With(setup.Modes, setup.Settings())
}

// Casting returns what creatures' names are read against: the bestiary, if there is one, and
// the level of those written without @, if it is not nil.
func (s *Session) Casting(level *float64) rules.Casting {
	casting := rules.Casting{LeftOut: s.omissions}
	if s.Bestiary != nil {
		casting.Find = s.findRecord
	}
	if level != nil {
		return casting.AtLevel(*level)
	}
	return casting
}

// Creature makes one creature from its text, such as mob@20+elite. r is from [Session.Ruleset].
func (s *Session) Creature(r *rules.Ruleset, text string, level *float64) (*rules.Creature, error) {
	spec, err := rules.ParseSpec(diag.NewSource("creature", text).All())
	if err != nil {
		return nil, err
	}
	return r.Creature(spec, s.Casting(level))
}

// findRecord also explains a record that is missing because it could not be read.
func (s *Session) findRecord(name string, at diag.Span) (*rules.Record, error) {
	record, err := s.Bestiary.Finder()(name, at)
	if record != nil || err != nil {
		return record, err
	}
	for _, problem := range s.Bestiary.Problems {
		if problem.ID == name {
			return nil, diag.Note(problem.Err(), "so record %s was left out of the bestiary", name)
		}
	}
	return nil, nil
}
