package app

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/play"
)

// A ReplayRequest asks for one of the fights that sampling with the same setup and seed counts.
type ReplayRequest struct {
	Setup
	Solving
	Sides
	Replay string `json:"replay" doc:"A fight's number, counted from 1, or best, worst or median, from the left side's view."`
}

// A ReplayResult is one fight or run, event by event.
type ReplayResult struct {
	Names
	Played
	Caveats
	Number  int64     `json:"number"`
	Seed    uint64    `json:"seed"`
	Rank    string    `json:"rank,omitempty" enum:"best,worst,median"`
	Among   int64     `json:"among,omitempty" doc:"How many fights it was ranked among."`
	Outcome string    `json:"outcome" enum:"win,loss,both_out,out_of_rounds,failed" doc:"For the left side."`
	Rounds  int       `json:"rounds" doc:"In a run, summed over its fights."`
	Stages  []string  `json:"stages" doc:"The names of a run's fights, reached or not."`
	Events  []Event   `json:"events"`
	Errors  []Problem `json:"errors,omitempty" doc:"What stopped a failed fight."`

	Lists     []PriorityList `json:"lists,omitempty" doc:"With at_least, those that best play follows in place of the ruleset's."`
	Decisions []Decision     `json:"decisions,omitempty" doc:"Under exact best play, each choice and what the others were worth. Absent where best play changes as max_rounds nears."`

	err error
}

// Err returns what stopped a failed fight, or nil.
func (r *ReplayResult) Err() error { return r.err }

// An Event is one thing that happened in a fight.
type Event struct {
	Kind      string  `json:"kind" enum:"entered,rested,initiative,changed,skipped,passed,waited,used,wasted,paid,hit,healed,applied,ended,fell,declared,revived,left,became,pushed,cancelled,lessened,redirected,reduced,rolled"`
	Stage     int     `json:"stage" doc:"Counted from 1."`
	Round     int     `json:"round" doc:"0 before the first."`
	Tick      int     `json:"tick,omitempty" doc:"On a timeline."`
	Actor     string  `json:"actor" doc:"A creature's label, which is unique within the stage."`
	Side      string  `json:"side" enum:"left,right" doc:"The actor's."`
	Target    string  `json:"target,omitempty"`
	Cause     string  `json:"cause,omitempty" doc:"The action, status or rest at work."`
	CauseKind string  `json:"cause_kind,omitempty" enum:"action,reaction,status,each_turn,rest,hook,while_fallen"`
	Named     string  `json:"named,omitempty" doc:"The ability that a ladder swapped for the cause."`
	Name      string  `json:"name,omitempty" doc:"The resource or status concerned, or the creature that the actor became."`
	Reason    string  `json:"reason,omitempty" doc:"Why an action was passed over or wasted."`
	Amount    float64 `json:"amount" doc:"Of damage, healing, a resource, stacks, initiative or ticks."`
	Absorbed  float64 `json:"absorbed,omitempty" doc:"The part of the damage that shields took."`
	Left      float64 `json:"left" doc:"The hit points, resource or turns left afterwards. A status with turns below 0 does not run out."`
	Rolls     []Roll  `json:"rolls" doc:"Those made since the event before."`
}

// A Roll is one piece of chance as it fell or, without a formula, the value that a let came to.
type Roll struct {
	formula.Roll
	Symbol string `json:"symbol,omitempty" doc:"The name of the value, if it is one of a kind."`
}

// The outcomes of a replay.
const (
	OutcomeWin         = "win"
	OutcomeLoss        = "loss"
	OutcomeBothOut     = "both_out"
	OutcomeOutOfRounds = "out_of_rounds"
	OutcomeFailed      = "failed"
)

var outcomeNames = map[combat.Outcome]string{
	combat.Win: OutcomeWin, combat.Loss: OutcomeLoss, combat.BothOut: OutcomeBothOut,
	combat.OutOfRounds: OutcomeOutOfRounds, combat.Failed: OutcomeFailed,
}

// Replay plays one fight again. A fight that fails part-way is a result, with what led up to it, and not an error.
func (s *Session) Replay(ctx context.Context, request ReplayRequest) (*ReplayResult, error) {
	s = s.noting()
	plan, options, names, err := s.prepare(request.Setup, request.Solving, request.Sides)
	if err != nil {
		return nil, err
	}
	if plan, err = play.Apply(ctx, plan, options); err != nil {
		return nil, err
	}
	result := &ReplayResult{Names: names, Played: playedOf(plan.Play), Lists: priorityListsOf(play.ListsOf(plan)), Caveats: s.caveats(), Seed: options.Seed, Events: []Event{}}
	if err := result.choose(ctx, plan, options, strings.ToLower(strings.TrimSpace(request.Replay))); err != nil {
		return nil, err
	}
	var decisions []play.Decision
	replay, err := odds.Play(ctx, play.Explained(plan, func(d play.Decision) { decisions = append(decisions, d) }), options.Seed, result.Number)
	if err != nil {
		return nil, err
	}
	if result.Outcome, result.Rounds, result.err = outcomeNames[replay.Outcome], replay.Rounds, replay.Err; replay.Err != nil {
		result.Errors = Problems(replay.Err)
	}
	labels := make([][]string, len(plan.Stages))
	for i, stage := range plan.Stages {
		labels[i], result.Stages = labelsOf(stage), append(result.Stages, stage.Name)
	}
	for _, e := range replay.Events {
		result.Events = append(result.Events, eventOf(e, labels[e.Stage], plan.Rules.Globals.Symbols))
	}
	for _, d := range decisions {
		result.Decisions = append(result.Decisions, decisionOf(d, labels[d.Stage]))
	}
	return result, nil
}

// choose finds the number of the fight to replay.
func (r *ReplayResult) choose(ctx context.Context, plan *compile.Plan, o odds.Options, which string) (err error) {
	if which != odds.Best && which != odds.Worst && which != odds.Median {
		if r.Number, err = strconv.ParseInt(which, 10, 64); err != nil || r.Number < 1 {
			return fmt.Errorf("cannot replay %q: give a fight's number, counted from 1, or best, worst or median", which)
		}
		return nil
	}
	// How many fights reach a margin is known only by sampling them.
	if o.Method = odds.Sampled; o.Fights == 0 {
		bulk, err := odds.Solve(ctx, plan, o)
		if err != nil {
			return err
		}
		o.Fights = bulk.Fights
	}
	r.Rank, r.Among = which, o.Fights
	r.Number, err = odds.Find(ctx, plan, o, which)
	return err
}

func eventOf(from combat.Event, labels []string, symbols *formula.Symbols) Event {
	e := Event{
		Kind: from.Kind.String(), Stage: from.Stage + 1, Round: from.Round, Tick: from.Tick,
		Actor: labels[from.Actor.Index], Side: sideNames[from.Actor.Side], Name: from.Name, Reason: from.Reason.String(),
		Amount: from.Amount, Absorbed: from.Absorbed, Left: from.Left, Rolls: make([]Roll, len(from.Rolls)),
	}
	if from.Target != nil {
		e.Target = labels[from.Target.Index]
	}
	if from.Cause != nil {
		e.Cause, e.CauseKind = from.Cause.Name, from.Cause.Kind
	}
	if from.Named != nil {
		e.Named = from.Named.Name
	}
	for i, roll := range from.Rolls {
		e.Rolls[i].Roll = roll
		e.Rolls[i].Symbol, _ = symbols.Name(roll.Value)
	}
	return e
}
