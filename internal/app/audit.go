package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// An AuditRequest asks how the session's bestiary measures up to the ruleset's standard.
type AuditRequest struct {
	Setup
	Solving
	Selection
	Challenge
	Kinds  []string `json:"kinds,omitempty" doc:"Keep only these kinds of finding and problem, and the creatures that have them."`
	FailOn []string `json:"fail_on,omitempty" doc:"Kinds, or a least severity (note, warning or error), that make ok false."`
}

// An AuditResult is every selected creature against its level.
type AuditResult struct {
	OK        bool              `json:"ok" doc:"False if anything that is not allowed meets fail_on."`
	Failures  int               `json:"failures" doc:"How many findings and problems do."`
	Ruleset   string            `json:"ruleset"`
	Method    string            `json:"method" enum:"exact,sampled" doc:"sampled if any fight was."`
	MinLevel  float64           `json:"min_level" doc:"The standard's lowest level."`
	MaxLevel  float64           `json:"max_level" doc:"The standard's highest level."`
	Against   *AuditAgainst     `json:"against,omitempty" doc:"The side that was set against each creature, if any."`
	Summary   AuditSummary      `json:"summary" doc:"Of the selected creatures, whatever the kinds asked for."`
	Zones     []AuditZone       `json:"zones"`
	Creatures []AuditedCreature `json:"creatures" doc:"Worst first."`
	Problems  []AuditProblem    `json:"problems" doc:"What is wrong with the files, worst first."`
	Project   *AuditedProject   `json:"project,omitempty" doc:"For a game's project, its troops and maps, in place of creatures and zones."`
	Caveats
}

// An AuditSummary counts creatures.
type AuditSummary struct {
	Creatures int            `json:"creatures"`
	Matching  int            `json:"matching" doc:"Those whose compared fields are all within the standard."`
	Allowed   int            `json:"allowed" doc:"Those on the allow list."`
	Unpriced  int            `json:"unpriced" doc:"Those with something that their fights leave out."`
	Findings  map[string]int `json:"findings" doc:"By kind, those with such a finding that is not allowed."`
	Fits      []RulesetFit   `json:"fits" doc:"If most creatures miss the standard, the built-ins that can read them, best first."`
}

// A RulesetFit is how many of a bestiary's creatures match a built-in's standard.
type RulesetFit struct {
	Ruleset  string `json:"ruleset"`
	Matching int    `json:"matching"`
}

// An AuditZone sums up one zone's creatures.
type AuditZone struct {
	Number         int            `json:"number"`
	Name           string         `json:"name"`
	MinLevel       int            `json:"min_level,omitempty" doc:"The range that the zone gives, if any."`
	MaxLevel       int            `json:"max_level,omitempty"`
	Creatures      int            `json:"creatures"`
	Level          float64        `json:"level" doc:"The median."`
	EffectiveLevel float64        `json:"effective_level" doc:"The median."`
	Findings       map[string]int `json:"findings" doc:"By kind, the creatures with such a finding that is not allowed."`
	ZoneShowing
}

// An AuditedCreature is one record against its level.
type AuditedCreature struct {
	ID             string          `json:"id"`
	Name           string          `json:"name"`
	File           string          `json:"file"`
	Line           int             `json:"line"`
	Zone           *int            `json:"zone,omitempty" doc:"Its zone's number."`
	Level          float64         `json:"level"`
	EffectiveLevel float64         `json:"effective_level" doc:"The level at which the standard is an even match, or the end of the chart that it is beyond."`
	Beyond         string          `json:"beyond,omitempty" enum:"above,below" doc:"It beats the highest standard, or loses to the lowest."`
	Standard       string          `json:"standard" doc:"The creature that it is held to, with its roles, as a fight would name it."`
	Matches        bool            `json:"matches" doc:"Every compared field is within the standard."`
	Fields         []AuditedField  `json:"fields" doc:"Empty if the standard has no such level."`
	Extras         []string        `json:"extras" doc:"What else its fights count that the standard lacks, such as a weapon."`
	Unpriced       []string        `json:"unpriced" doc:"What its fights leave out."`
	Gear           []AuditedOutfit `json:"gear,omitempty" doc:"What the copies of a mob wear once the zones have reset, if any wears something. It is measured with the first."`
	AllowReason    string          `json:"allow_reason,omitempty" doc:"Why it is on the allow list, if it is."`
	Findings       []AuditFinding  `json:"findings" doc:"Worst first."`
	Showing
}

// An AuditedOutfit is what some copies of a mob wear.
type AuditedOutfit struct {
	Copies int        `json:"copies" doc:"0 for an outfit that only chance brings about."`
	Items  []WornItem `json:"items"`
}

// A WornItem is one object of an outfit.
type WornItem struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Slot int64  `json:"slot"`
}

// An AuditedField is one field of a record beside the standard's.
type AuditedField struct {
	Name         string  `json:"name"`
	Value        string  `json:"value" doc:"A number or dice."`
	Standard     string  `json:"standard"`
	Mean         float64 `json:"mean"`
	StandardMean float64 `json:"standard_mean"`
	Min          float64 `json:"min" doc:"The least mean that conforms."`
	Max          float64 `json:"max"`
	Departs      bool    `json:"departs" doc:"Always false for a field that the ruleset does not compare."`
}

// An AuditFinding is one thing to know about a creature.
type AuditFinding struct {
	Kind     string `json:"kind" doc:"too_strong, too_weak, reward_high, reward_low, outside_zone, beyond_chart, off_standard, outlier, doubtful, varied_gear, or the kind of a problem in its record."`
	Severity string `json:"severity" enum:"note,warning,error"`
	Message  string `json:"message"`
	Advice   string `json:"advice,omitempty"`
	Allowed  bool   `json:"allowed,omitempty"`
	Problem  bool   `json:"problem,omitempty" doc:"It is under problems too."`
}

// An AuditProblem is something wrong with the files.
type AuditProblem struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	Kind      string `json:"kind"`
	Severity  string `json:"severity" enum:"note,warning,error"`
	Message   string `json:"message"`
	StopsBoot bool   `json:"stops_boot" doc:"The stock server would not start."`
	ID        string `json:"id,omitempty" doc:"Of the record that it is in."`
	Group     int    `json:"group" doc:"From 1. Problems of one group differ only in their places and values."`
}

// Audit measures the bestiary's creatures against the ruleset's standard.
func (s *Session) Audit(ctx context.Context, request AuditRequest) (*AuditResult, error) {
	if s.Bestiary == nil && s.Rules.Project != nil {
		return s.auditProject(ctx, request)
	}
	s = s.noting()
	r, options, err := s.auditOptions(request.Setup, request.Selection, request.Solving)
	if err != nil {
		return nil, err
	}
	kinds, kindErr := parseKinds(request.Kinds)
	fails, failErr := parseFailOn(request.FailOn, kinds)
	if kindErr != nil || failErr != nil {
		return nil, cmp.Or(kindErr, failErr)
	}
	challenger, err := s.challenger(r, request.Challenge, request.Ties, options.Solving)
	if err != nil {
		return nil, err
	}
	report, err := audit.Run(ctx, r, s.Bestiary, options)
	if err != nil {
		return nil, s.withFit(r, err)
	}
	result := &AuditResult{
		Ruleset: r.Name, Method: odds.Exact, MinLevel: report.Lowest, MaxLevel: report.Highest,
		Summary: summarise(report.Creatures), Creatures: []AuditedCreature{}, Problems: []AuditProblem{},
	}
	fought, err := result.challenge(ctx, request.Against, challenger, report.Creatures)
	if err != nil {
		return nil, err
	}
	result.Zones = s.auditZones(report.Creatures, fought)
	if report.Sampled {
		result.Method = odds.Sampled
	}
	if len(kinds) > 0 {
		report.Keep(kinds)
	}
	for _, c := range report.Creatures {
		result.Creatures = append(result.Creatures, auditedCreature(c, fought))
		for _, f := range c.Findings {
			if !f.Allowed && !f.InFile && fails(f.Kind, f.Severity) {
				result.Failures++
			}
		}
	}
	for _, p := range report.Problems {
		at := p.Span.Position()
		result.Problems = append(result.Problems, AuditProblem{at.File, at.Line, at.Column, string(p.Kind), p.Severity.String(), p.Message, p.StopsBoot, p.ID, p.Group})
		if fails(audit.Kind(p.Kind), p.Severity) {
			result.Failures++
		}
	}
	err = r.NoteLeftOut(s.omissions)
	result.OK, result.Caveats = result.Failures == 0, s.caveats()
	return result, err
}

func (s *Session) auditOptions(setup Setup, selection Selection, solving Solving) (r *rules.Ruleset, o audit.Options, err error) {
	if s.Bestiary == nil {
		return nil, o, errNoBestiary
	}
	if o.Solving, err = solving.Options(); err != nil {
		return nil, o, err
	}
	if o.Selection, o.Allow, err = selection.parse(); err != nil {
		return nil, o, err
	}
	r, err = s.Ruleset(setup)
	return r, o, err
}

func parseKinds(names []string) (kinds []audit.Kind, err error) {
	for _, name := range names {
		kind, err := audit.ParseKind(name)
		if err != nil {
			return nil, err
		}
		kinds = append(kinds, kind)
	}
	return kinds, nil
}

// parseFailOn refuses a kind that is not among those shown, since it could never fail the audit.
func parseFailOn(words []string, shown []audit.Kind) (fails func(audit.Kind, audit.Severity) bool, err error) {
	var kinds []audit.Kind
	least := audit.Error + 1
	for _, word := range words {
		kind, err := audit.ParseKind(word, audit.Severities...)
		if err != nil {
			return nil, err
		}
		if severity := slices.Index(audit.Severities, string(kind)); severity >= 0 {
			least = min(least, audit.Severity(severity))
		} else if len(shown) > 0 && !slices.Contains(shown, kind) {
			return nil, fmt.Errorf("the audit could never fail on %s, which --kind leaves out: add it there too", kind)
		}
		kinds = append(kinds, kind)
	}
	return func(kind audit.Kind, severity audit.Severity) bool {
		return severity >= least || slices.Contains(kinds, kind)
	}, nil
}

func summarise(creatures []*audit.Creature) AuditSummary {
	summary := AuditSummary{Creatures: len(creatures), Findings: countFindings(creatures), Fits: []RulesetFit{}}
	for _, c := range creatures {
		if c.Matches() {
			summary.Matching++
		}
		if c.Allowed != "" {
			summary.Allowed++
		}
		if c.Unpriced != nil {
			summary.Unpriced++
		}
	}
	if 2*summary.Matching < summary.Creatures {
		records := make([]*bestiary.Record, len(creatures))
		for i, c := range creatures {
			records[i] = c.Record
		}
		for _, fit := range audit.Fits(records) {
			summary.Fits = append(summary.Fits, RulesetFit{fit.Ruleset, fit.Matching})
		}
	}
	return summary
}

func countFindings(creatures []*audit.Creature) map[string]int {
	counts := map[string]int{}
	for _, c := range creatures {
		for i, f := range c.Findings {
			if !f.Allowed && !slices.ContainsFunc(c.Findings[:i], func(earlier audit.Finding) bool { return earlier.Kind == f.Kind }) {
				counts[string(f.Kind)]++
			}
		}
	}
	return counts
}

func (s *Session) auditZones(creatures []*audit.Creature, fought showings) []AuditZone {
	zones, byZone := []AuditZone{}, map[*bestiary.Zone][]*audit.Creature{}
	for _, c := range creatures {
		byZone[c.Record.Zone] = append(byZone[c.Record.Zone], c)
	}
	for _, zone := range s.Bestiary.Zones {
		var levels, effective []float64
		for _, c := range byZone[zone] {
			levels, effective = append(levels, c.Level), append(effective, c.Effective)
		}
		if levels != nil {
			zones = append(zones, AuditZone{
				zone.Number, strings.TrimSpace(zone.Name), zone.MinLevel, zone.MaxLevel, len(levels),
				audit.Median(levels), audit.Median(effective), countFindings(byZone[zone]), fought.zone(byZone[zone]),
			})
		}
	}
	return zones
}

func auditedCreature(c *audit.Creature, fought showings) AuditedCreature {
	at := c.Record.Span.Position()
	made := AuditedCreature{
		ID: c.Record.ID, Name: c.Record.Name, File: at.File, Line: at.Line,
		Level: c.Level, EffectiveLevel: c.Effective, Beyond: c.Beyond, Standard: c.Standard, Matches: c.Matches(), AllowReason: c.Allowed,
		Extras: append([]string{}, c.Extras...), Unpriced: append([]string{}, c.Unpriced...),
		Fields: make([]AuditedField, len(c.Fields)), Findings: make([]AuditFinding, len(c.Findings)), Showing: fought.creature(c),
	}
	if zone := c.Record.Zone; zone != nil {
		made.Zone = &zone.Number
	}
	if outfits := c.Record.Outfits; len(outfits) > 1 || len(outfits) == 1 && len(outfits[0].Items) > 0 {
		for _, outfit := range outfits {
			items := make([]WornItem, len(outfit.Items))
			for i, item := range outfit.Items {
				items[i] = WornItem(item)
			}
			made.Gear = append(made.Gear, AuditedOutfit{outfit.Copies, items})
		}
	}
	for i, f := range c.Fields {
		made.Fields[i] = AuditedField(f)
	}
	for i, f := range c.Findings {
		made.Findings[i] = AuditFinding{string(f.Kind), f.Severity.String(), f.Message, f.Advice, f.Allowed, f.InFile}
	}
	return made
}
