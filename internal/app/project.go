package app

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/pool"
	"github.com/steelyard/steelyard/internal/project"
	"github.com/steelyard/steelyard/internal/rules"
)

// The defaults of a project's audit.
const (
	projectShare  = 0.9
	projectMargin = 0.01
)

// AuditedProject is the part of an audit that only a game's project has.
type AuditedProject struct {
	Maker   string         `json:"maker" doc:"The program that it is made in."`
	Members []string       `json:"members" doc:"Who is in the side that fought."`
	Troops  []AuditedTroop `json:"troops" doc:"In the project's order."`
	Maps    []AuditedMap   `json:"maps" doc:"Those with random encounters."`
}

// An AuditedTroop is a group of enemies against the party.
type AuditedTroop struct {
	ID          string             `json:"id"`
	Name        string             `json:"name"`
	File        string             `json:"file"`
	Line        int                `json:"line"`
	Maps        []string           `json:"maps" doc:"The ids of those where it is met at random."`
	WinLevel    *float64           `json:"win_level,omitempty" doc:"The lowest level at which the party wins its share. Absent if there is none."`
	Win         float64            `json:"win" doc:"At win_level or, without one, at the highest level. A side with levels of its own keeps them."`
	WinMargin   *float64           `json:"win_margin,omitempty" doc:"Sampled only: half the 95% Wilson interval on win."`
	Rounds      float64            `json:"rounds" doc:"The mean length of that fight."`
	Rewards     map[string]float64 `json:"rewards" doc:"What a victory pays."`
	WinNote     string             `json:"win_note,omitempty" doc:"Why the fight could not be held."`
	AllowReason string             `json:"allow_reason,omitempty" doc:"Why it is on the allow list, if it is."`
	Findings    []AuditFinding     `json:"findings" doc:"Worst first."`
	LeftOut     []Omission         `json:"left_out,omitempty" doc:"What that fight leaves out of the game."`
}

// An AuditedMap sums up the troops of one map.
type AuditedMap struct {
	ID         string   `json:"id"`
	Name       string   `json:"name"`
	Troops     []string `json:"troops" doc:"Their ids."`
	WinLevel   *float64 `json:"win_level,omitempty" doc:"The lowest level by which the party has won its share against half of them."`
	ClearLevel *float64 `json:"clear_level,omitempty" doc:"Likewise, against all of them."`
}

// auditProject sets the party against every troop, and lists what is wrong with the database.
func (s *Session) auditProject(ctx context.Context, request AuditRequest) (*AuditResult, error) {
	about := s.Rules.Project
	r, err := s.Ruleset(request.Setup)
	if err != nil {
		return nil, err
	}
	request.Against, request.Share = cmp.Or(request.Against, about.Party), cmp.Or(request.Share, projectShare)
	if request.Fights == 0 && request.Method != odds.Exact {
		request.Margin = cmp.Or(request.Margin, projectMargin)
	}
	shown, err := s.newProjectView(request)
	if err != nil {
		return nil, err
	}
	solving, err := request.Options()
	if err != nil {
		return nil, err
	}
	alone := solving
	alone.Workers, alone.Progress = 1, nil
	challenger, err := s.challenger(r, request.Challenge, request.Ties, alone)
	if err != nil {
		return nil, err
	}
	if challenger.Levels == nil {
		return nil, fmt.Errorf("%s cannot change level, so no troop has a level at which it is won: name some of the project's actors with --against", request.Against)
	}
	top := challenger.Levels[len(challenger.Levels)-1]
	result := &AuditResult{
		Ruleset: r.Name, Method: odds.Exact, MinLevel: challenger.Levels[0], MaxLevel: top,
		Against: &AuditAgainst{Side: request.Against, Share: request.Share, MinLevel: &challenger.Levels[0], MaxLevel: &top},
		Summary: AuditSummary{Findings: map[string]int{}, Fits: []RulesetFit{}}, Zones: []AuditZone{}, Creatures: []AuditedCreature{}, Problems: []AuditProblem{},
		Project: &AuditedProject{Maker: about.Maker, Members: s.membersOf(r, request.Against), Troops: []AuditedTroop{}, Maps: []AuditedMap{}},
	}
	// Every troop fights, whichever are shown, since each is judged by the others.
	var troops []AuditedTroop
	for _, key := range about.Encounters {
		if group, ok := r.Groups.Get(key); ok {
			at := group.Span.Position()
			troops = append(troops, AuditedTroop{ID: key, Name: group.Name, File: at.File, Line: at.Line, Maps: []string{}, Rewards: map[string]float64{}, Findings: []AuditFinding{}})
		}
	}
	finished := pool.Counter(len(troops), solving.Progress)
	err = pool.Each(ctx, solving.Workers, len(troops), func(_, i int) error {
		defer finished()
		if err := s.fightTroop(ctx, r, challenger, request, &troops[i]); err != nil {
			troops[i].WinNote = diag.Flatten(err)[0].Message
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	result.Project.Maps = judgeTroops(r, troops, top)
	seen := map[Omission]bool{}
	for _, troop := range troops {
		for _, o := range troop.LeftOut {
			if !seen[o] && shown.shows(&troop) {
				seen[o], result.LeftOut = true, append(result.LeftOut, o)
			}
		}
	}
	shown.fill(result, troops, about.Findings())
	return result, nil
}

func (s *Session) membersOf(r *rules.Ruleset, side string) (names []string) {
	specs, _ := rules.ParseSide(diag.NewSource("against", side).All()) // the challenger has read it
	if lineups, err := r.Lineups(specs, s.Casting(nil)); err == nil {
		for _, c := range lineups[0].Creatures {
			names = append(names, c.Name)
		}
	}
	return names
}

func (s *Session) fightTroop(ctx context.Context, r *rules.Ruleset, c *audit.Challenger, request AuditRequest, troop *AuditedTroop) error {
	foes, err := r.Lineups([]rules.Spec{{Name: troop.ID}}, s.Casting(nil))
	if err != nil {
		return err
	}
	level, found, err := c.FirstWin(ctx, foes)
	if err != nil {
		return err
	}
	if found {
		troop.WinLevel = new(level)
	} else {
		level = c.Levels[len(c.Levels)-1]
	}
	request.Workers, request.Progress = 1, nil
	fight, err := s.Fight(ctx, FightRequest{Setup: request.Setup, Solving: request.Solving, Sides: Sides{Fight: request.Against + " vs " + troop.ID, Level: &level}, Brief: true})
	if err != nil {
		return err
	}
	troop.Win, troop.WinMargin, troop.Rounds, troop.LeftOut = fight.Win, fight.Margin, fight.Rounds.Mean, fight.Omissions()
	for _, reward := range fight.Rewards {
		troop.Rewards[reward.Name] = reward.PerVictory
	}
	return nil
}

// judgeTroops gives the troops their maps and their findings, and returns the maps.
func judgeTroops(r *rules.Ruleset, troops []AuditedTroop, top float64) []AuditedMap {
	encounters, byID := map[string]*audit.Encounter{}, map[string]*AuditedTroop{}
	for i, troop := range troops {
		if byID[troop.ID] = &troops[i]; troop.WinNote == "" {
			e := &audit.Encounter{Level: *cmp.Or(troop.WinLevel, new(math.Inf(1))), Pays: map[string]float64{}}
			for _, reward := range r.Project.Earnings {
				e.Pays[reward] = troop.Rewards[reward]
			}
			encounters[troop.ID] = e
		}
	}
	maps, areas := []AuditedMap{}, map[string][]project.Meeting{}
	for _, area := range r.Project.Areas {
		group, ok := r.Groups.Get(area.Group)
		if !ok {
			continue
		}
		m := AuditedMap{ID: area.Group, Name: group.Name, Troops: []string{}}
		var levels []float64
		for _, meeting := range area.Encounters {
			if e := encounters[meeting.Group]; e != nil && !slices.Contains(m.Troops, meeting.Group) {
				m.Troops, levels = append(m.Troops, meeting.Group), append(levels, e.Level)
				byID[meeting.Group].Maps = append(byID[meeting.Group].Maps, m.ID)
			}
		}
		if levels != nil {
			m.WinLevel, m.ClearLevel = levelIfAny(audit.Median(levels)), levelIfAny(slices.Max(levels))
		}
		maps, areas[m.Name] = append(maps, m), area.Encounters
	}
	audit.JudgeEncounters(encounters, areas, top)
	for id, e := range encounters {
		for _, f := range e.Findings {
			byID[id].Findings = append(byID[id].Findings, AuditFinding{Kind: string(f.Kind), Severity: f.Severity.String(), Message: f.Message})
		}
	}
	return maps
}

// A projectView is which of a project's troops and findings a request asks for, and which fail it.
type projectView struct {
	troops, maps map[string]bool // by id; nil for all
	levels       rules.Ranges
	allow        []rules.Exception
	kinds        []audit.Kind
	fails        func(audit.Kind, audit.Severity) bool
}

func (s *Session) newProjectView(request AuditRequest) (v projectView, err error) {
	picked, allow, selectionErr := request.parse()
	kinds, kindErr := parseKinds(request.Kinds)
	fails, failErr := parseFailOn(request.FailOn, kinds)
	errs := []error{selectionErr, kindErr, failErr}
	ids := func(what string, names []string) (ids map[string]bool) {
		for _, name := range names {
			group, ok := s.Rules.Groups.Get(what + name) // by its number
			if !ok {
				group, err = s.Rules.Groups.Find(what, name, diag.Span{})
				errs = append(errs, err)
			}
			if ids == nil {
				ids = map[string]bool{}
			}
			if group != nil {
				ids[group.Key] = true
			}
		}
		return ids
	}
	v = projectView{ids("troop", picked.IDs), ids("map", picked.Zones), picked.Levels, allow, kinds, fails}
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return v, errs[i]
	}
	return v, nil
}

func (v projectView) reasonFor(id, name string) string {
	for _, exception := range v.allow {
		if who := rules.LooseName(exception.Who); who == id || who != "" && who == rules.LooseName(name) {
			return exception.Reason
		}
	}
	return ""
}

func (v projectView) wants(kind string) bool {
	return len(v.kinds) == 0 || slices.Contains(v.kinds, audit.Kind(kind))
}

func (v projectView) shows(troop *AuditedTroop) bool {
	inMap := slices.ContainsFunc(troop.Maps, func(id string) bool { return v.maps[id] })
	return (v.troops == nil || v.troops[troop.ID] || slices.ContainsFunc(troop.Maps, func(id string) bool { return v.troops[id] })) &&
		(v.maps == nil || inMap) && (v.levels == nil || troop.WinLevel != nil && v.levels.Contain(*troop.WinLevel))
}

// fill gives the result what is asked for, and its verdict.
func (v projectView) fill(result *AuditResult, troops []AuditedTroop, problems []project.Finding) {
	count := func(kind, severity string) {
		result.Summary.Findings[kind]++
		if v.fails(audit.Kind(kind), audit.Severity(slices.Index(audit.Severities, severity))) {
			result.Failures++
		}
	}
	for _, troop := range troops {
		if troop.WinMargin != nil {
			result.Method = odds.Sampled
		}
		if troop.WinNote != "" {
			troop.Findings = append(troop.Findings, AuditFinding{Kind: string(audit.Unmeasured), Severity: audit.Error.String(), Message: "it could not be fought: " + troop.WinNote})
		}
		troop.AllowReason = v.reasonFor(troop.ID, troop.Name)
		troop.Findings = slices.DeleteFunc(troop.Findings, func(f AuditFinding) bool { return !v.wants(f.Kind) })
		if !v.shows(&troop) || len(v.kinds) > 0 && len(troop.Findings) == 0 {
			continue
		}
		for i, f := range troop.Findings {
			if troop.Findings[i].Allowed = troop.AllowReason != ""; troop.AllowReason == "" {
				count(f.Kind, f.Severity)
			}
		}
		result.Project.Troops = append(result.Project.Troops, troop)
	}
	slices.SortStableFunc(problems, func(a, b project.Finding) int {
		return slices.Index(project.Kinds, a.Kind) - slices.Index(project.Kinds, b.Kind)
	})
	for _, p := range problems {
		narrowed := v.troops != nil || v.maps != nil || v.levels != nil
		if !v.wants(p.Kind) || v.reasonFor(p.ID, p.Name) != "" || narrowed && !v.troops[p.ID] && !v.maps[p.ID] {
			continue
		}
		severity, at, who := audit.Warning, p.Span.Position(), p.ID
		if p.Kind == project.NotTranslated || p.Kind == project.GearOutclassed {
			severity = audit.Note
		}
		if p.Name != "" {
			who = p.Name + " (" + p.ID + ")"
		}
		count(p.Kind, severity.String())
		result.Problems = append(result.Problems, AuditProblem{
			File: at.File, Line: at.Line, Column: at.Column, Kind: p.Kind, Severity: severity.String(), Message: who + ": " + p.Message, ID: p.ID,
		})
	}
	result.OK = result.Failures == 0
}
