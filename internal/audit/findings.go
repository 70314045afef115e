package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/project"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Kind is a class of finding: one of those below, or a [bestiary.Kind] of problem.
type Kind string

// The kinds of finding about balance, and of problem that only an audit meets.
const (
	TooStrong   Kind = "too_strong"
	TooWeak     Kind = "too_weak"
	RewardHigh  Kind = "reward_high"
	RewardLow   Kind = "reward_low"
	OutsideZone Kind = "outside_zone"
	BeyondChart Kind = "beyond_chart"
	OffStandard Kind = "off_standard"
	Outlier     Kind = "outlier"
	Doubtful    Kind = "doubtful"
	VariedGear  Kind = "varied_gear"

	Unmeasured  Kind = "unmeasured"   // a record that the ruleset can make no creature of
	UnusedAllow Kind = "unused_allow" // an entry of the allow list that names nobody
)

// Kinds lists every kind of finding and problem.
func Kinds() []string {
	var names []string
	for _, kind := range []Kind{TooStrong, TooWeak, RewardHigh, RewardLow, OutsideZone, BeyondChart, OffStandard, Outlier, Doubtful, VariedGear, Unaffordable, Unmeasured, UnusedAllow} {
		names = append(names, string(kind))
	}
	for _, kind := range bestiary.Kinds {
		names = append(names, string(kind))
	}
	return append(names, project.Kinds...)
}

// ParseKind reads a kind's name, with - or _ and in any case. The others are further words to offer in an error.
func ParseKind(name string, others ...string) (Kind, error) {
	plain := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
	if choices := slices.Concat(others, Kinds()); !slices.Contains(choices, plain) {
		return "", fmt.Errorf("no kind of finding %q%s; the choices are %s", name, diag.Suggest(plain, choices), strings.Join(choices, ", "))
	}
	return Kind(plain), nil
}

// A Severity says how much a finding matters.
type Severity int

// The severities, least first.
const (
	Note Severity = iota
	Warning
	Error
)

// Severities are their names, in the same order.
var Severities = []string{"note", "warning", "error"}

func (s Severity) String() string { return Severities[s] }

var warnings = []bestiary.Kind{bestiary.Unindexed, bestiary.AfterEnd, bestiary.Syntax, bestiary.Longer, bestiary.NoColumn, bestiary.Contradiction}

func severityOf(p bestiary.Problem) Severity {
	switch {
	case p.StopsBoot:
		return Error
	case Kind(p.Kind) == UnusedAllow:
		return Note
	case slices.Contains(warnings, p.Kind):
		return Warning
	}
	return Error
}

// A Finding is one thing to know about a creature.
type Finding struct {
	Kind     Kind
	Severity Severity
	Score    float64 // ranks findings of one severity: about how many tolerances it is off by
	Message  string
	Advice   string
	Allowed  bool // the creature is on the allow list
	InFile   bool // it is one of the report's problems too
}

func worseFinding(a, b Finding) int {
	return cmp.Or(compareBools(a.Allowed, b.Allowed), cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Score, a.Score))
}

func worseCreature(a, b *Creature) int {
	if len(a.Findings) == 0 || len(b.Findings) == 0 {
		return cmp.Compare(len(b.Findings), len(a.Findings))
	}
	return worseFinding(a.Findings[0], b.Findings[0])
}

// Has reports whether the creature has a finding of one of the kinds, allowed or not.
func (c *Creature) Has(kinds ...Kind) bool {
	return slices.ContainsFunc(c.Findings, func(f Finding) bool { return slices.Contains(kinds, f.Kind) })
}

// judge gives a measure its findings.
func (y *yardstick) judge(m *Measure, s *subject) error {
	tolerance, err := y.rules.ValueAt(y.Tolerance, m.Level)
	if err != nil {
		return err
	}
	tolerance = max(tolerance, 0.01)
	if off := departures(m.Fields); off != nil {
		m.add(OffStandard, Note, math.Abs(m.projected-m.Level)/tolerance, "relevel it to the standard", "%s", strings.Join(off, ", "))
	}
	if m.doubt != nil {
		m.add(Doubtful, Warning, 1, doubtAdvice, "%s, so it gets no verdict", m.doubt.Of(s.record.ForRules()))
		return nil
	}
	y.judgeStrength(m, tolerance)
	y.judgeCosts(m, s)
	if err := y.judgeReward(m, s, tolerance); err != nil {
		return err
	}
	span := formula.Format(y.levels[0]) + ".." + formula.Format(y.levels[len(y.levels)-1])
	switch {
	case !m.Charted:
		m.add(BeyondChart, Note, 1, "", "the standard has no level %s, only %s; it fights like %s", formula.Format(m.Level), span, m.likeness())
	case m.Beyond != "":
		m.add(BeyondChart, Note, 0, "", "it fights like %s, beyond the standard's levels %s", m.likeness(), span)
	}
	return nil
}

func (m *Measure) add(kind Kind, severity Severity, score float64, advice, format string, args ...any) {
	m.findings = append(m.findings, Finding{Kind: kind, Severity: severity, Score: score, Message: fmt.Sprintf(format, args...), Advice: advice})
}

func (m *Measure) likeness() string {
	switch m.Beyond {
	case Above:
		return "more than level " + formula.Format(m.Effective)
	case Below:
		return "less than level " + formula.Format(m.Effective)
	}
	return "level " + round1(m.Effective)
}

func (y *yardstick) judgeStrength(m *Measure, tolerance float64) {
	// Off the same end as its own level, nothing more is known.
	if m.Beyond == Above && m.Level > m.Effective || m.Beyond == Below && m.Level < m.Effective {
		return
	}
	// Where the standard stops growing, the last level that it has is as much as can be asked.
	expected := m.Level
	if m.Charted {
		expected = max(y.levels[0], min(y.levels[len(y.levels)-1], m.Level))
	}
	gap, kind := m.projected-expected, TooStrong
	if math.Abs(gap) <= tolerance || m.Effective == m.Level && m.Beyond == "" {
		return
	}
	if gap < 0 {
		kind = TooWeak
	}
	off, why := departures(chief(m.Fields, y.Reward)), ""
	if causes := slices.Concat(off, m.Extras); causes != nil {
		why = ": " + strings.Join(causes, ", ")
	}
	advice := "call it level " + formula.Format(y.nearestLevel(m.Effective))
	switch {
	case m.Beyond != "":
		advice = "relevel it, or allow it if it is not meant to be a fair fight"
	case off != nil:
		advice = "relevel it, or " + advice
	case m.Extras != nil && m.Charted:
		advice = "drop those extras, or " + advice
	}
	m.add(kind, Warning, math.Abs(gap)/tolerance, advice, "level %s, but fights like %s%s", formula.Format(m.Level), m.likeness(), why)
}

// chief returns the few fields that depart most, which is what a builder wants to hear first.
func chief(fields []Comparison, except string) []Comparison {
	const most, leastShare = 3, 0.2
	distance := func(c Comparison) float64 { return math.Abs(squash(c.Mean) - squash(max(c.Min, min(c.Max, c.Mean)))) }
	fields = slices.DeleteFunc(slices.Clone(fields), func(c Comparison) bool { return !c.Departs || c.Name == except })
	slices.SortStableFunc(fields, func(a, b Comparison) int { return cmp.Compare(distance(b), distance(a)) })
	for i, c := range fields {
		if i == most || distance(c) < leastShare*distance(fields[0]) {
			return fields[:i]
		}
	}
	return fields
}

// nearestLevel returns a level that a builder would write: a whole one, unless that is 0 and the standard has finer.
func (y *yardstick) nearestLevel(level float64) float64 {
	if math.Abs(level) >= 1 && y.Levels.Step < 1 {
		return math.Round(level)
	}
	return slices.MinFunc(y.levels, func(a, b float64) int { return cmp.Compare(math.Abs(a-level), math.Abs(b-level)) })
}

// judgeReward sets the reward beside what the standard pays at the effective level. It must be off
// by both a factor and some levels, since the lowest levels' rewards are several times each other.
func (y *yardstick) judgeReward(m *Measure, s *subject, tolerance float64) error {
	field := s.record.Field(y.Reward)
	if field == nil || y.Field(y.Reward).Compare == rules.ComparePeers {
		return nil
	}
	paid, err := fieldValue(field)
	if err != nil {
		return err
	}
	factor, err := y.rules.ValueAt(y.RewardTolerance, m.Level)
	if err != nil {
		return err
	}
	due := s.scale.rewardAt(m.Effective)
	kind, off := RewardHigh, 0.0
	switch {
	case paid.mean > due*factor && m.Beyond != Above:
		off = s.scale.levelsToPay(m.Effective, paid.mean, 1)
	case paid.mean*factor < due && m.Beyond != Below:
		kind, off = RewardLow, s.scale.levelsToPay(m.Effective, paid.mean, -1)
	}
	if off <= tolerance {
		return nil
	}
	if kind == RewardLow {
		off /= 2 // players pass by a mob that pays too little, but farm one that pays too much
	}
	fair := formula.Format(roundToDigits(due, 2))
	m.add(kind, Warning, off/tolerance, "set its "+y.Reward+" to about "+fair,
		"pays %s %s, but fights like %s, which pays %s", paid.text, y.Reward, m.likeness(), fair)
	return nil
}

func (s *scale) reward(rung int) float64 { return s.at(s.levels[rung]).reward }

func (s *scale) rewardAt(level float64) float64 {
	upper, _ := slices.BinarySearch(s.levels, level)
	if upper == 0 || upper == len(s.levels) {
		return s.reward(min(upper, len(s.levels)-1))
	}
	share := (level - s.levels[upper-1]) / (s.levels[upper] - s.levels[upper-1])
	return s.reward(upper-1) + share*(s.reward(upper)-s.reward(upper-1))
}

// levelsToPay returns how many levels up or down the standard first pays an amount.
// If it never pays so much, that is further than any level that it has.
func (s *scale) levelsToPay(from, amount float64, direction int) float64 {
	rung, _ := slices.BinarySearch(s.levels, from)
	last := len(s.levels) - 1
	for rung = min(rung, last); 0 <= rung && rung <= last; rung += direction {
		if (s.reward(rung)-amount)*float64(direction) >= 0 {
			return math.Abs(s.levels[rung] - from)
		}
	}
	if direction > 0 {
		return s.levels[last] - from + max(1, s.levels[last])*(1-s.reward(last)/amount)
	}
	return from - s.levels[0]
}

// variedGear says what each copy of a mob wears, if they do not all wear the same.
func variedGear(c *Creature) []Finding {
	const most = 4
	outfits := c.Record.Outfits
	if len(outfits) < 2 {
		return nil
	}
	var told []string
	for _, outfit := range outfits[:min(len(outfits), most)] {
		var names []string
		for _, item := range outfit.Items {
			names = append(names, item.ID+" "+item.Name)
		}
		who := map[int]string{0: "by chance", 1: "1 copy"}[outfit.Copies]
		told = append(told, cmp.Or(who, fmt.Sprintf("%d copies", outfit.Copies))+" with "+cmp.Or(strings.Join(names, ", "), "nothing"))
	}
	if len(outfits) > most {
		told = append(told, fmt.Sprintf("and %d more", len(outfits)-most))
	}
	return []Finding{{Kind: VariedGear, Severity: Note, Message: "it loads with different gear, and is measured with the first: " + strings.Join(told, "; ")}}
}

func outsideZone(c *Creature) []Finding {
	zone := c.Record.Zone
	if zone == nil || zone.MaxLevel <= 0 || zone.MaxLevel < zone.MinLevel {
		return nil
	}
	outside := max(float64(zone.MinLevel)-c.Level, c.Level-float64(zone.MaxLevel))
	if outside <= 0 {
		return nil
	}
	return []Finding{{
		Kind: OutsideZone, Severity: Note, Score: outside / 5, Advice: "relevel it, or widen the zone's range",
		Message: fmt.Sprintf("level %s in a zone for levels %d..%d", formula.Format(c.Level), zone.MinLevel, zone.MaxLevel),
	}}
}
