package server

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/sse"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/workspace"
)

func (s *Server) addJobs() {
	addJob(s, s.quick, "eval", "A formula's exact distribution", instant((*app.Session).Eval))
	addJob(s, s.quick, "spawn", "A creature's stat block, or one rolled individual", instant((*app.Session).Spawn))
	addJob(s, s.quick, "scale", "What an ability becomes on its ladder", (*app.Session).Scale)
	addJob(s, s.quick, "resolve", "Play one action of a fight", instant((*app.Session).Resolve))
	addJob(s, s.quick, "curve", "A function along one of its arguments", (*app.Session).Curve)
	addJob(s, s.quick, "caps", "A function as two creatures of a fight meet it", (*app.Session).Caps)
	addJob(s, s.quick, "show", "Definitions as YAML, with whatever the ruleset extends merged in", instant(show))
	addJob(s, s.quick, "bands", "What the goals expect of a fight", instant((*app.Session).Bands))

	addJob(s, s.slow, "table", "A creature's level chart", (*app.Session).Table)
	addJob(s, s.slow, "fight", "The odds of a fight or a run", (*app.Session).Fight)
	addJob(s, s.slow, "replay", "One sampled fight, event by event", (*app.Session).Replay)
	addJob(s, s.slow, "sweep", "Odds over levels, params, stats or traits", (*app.Session).Sweep)
	addJob(s, s.slow, "weights", "What each stat is worth", (*app.Session).Weights)
	addJob(s, s.slow, "tactics", "How much skill matters, better lists, and exploits; nothing is written", (*app.Session).Tactics)
	addJob(s, s.slow, "check", "Hold the ruleset to its goals", (*app.Session).Check)
	addJob(s, s.slow, "audit", "Every creature of the bestiary against its level", (*app.Session).Audit)
	addJob(s, s.slow, "relevel", "The diff that would restat creatures; nothing is written", (*app.Session).Relevel)
	addJob(s, s.slow, "diff", "What the drafts, or another setup, change from the saved rules", s.diff)
	addJob(s, s.slow, "report", "The results that a report shows", (*app.Session).Report)
	s.addTune()

	huma.Register(s.api, operation(http.MethodGet, "ruleset", "What the ruleset defines"),
		func(context.Context, *struct{}) (*output[app.Description], error) {
			session, err := sessionOf(s.workspace.Refresh(), false)
			if err != nil {
				return nil, err
			}
			return &output[app.Description]{session.Describe()}, nil
		})
}

type jobInput[Request any] struct {
	Saved  bool `query:"saved" doc:"Use the rules as they are on disk, without the editor's drafts."`
	Params bool `query:"params" doc:"Also say which params the job read."`
	Body   Request
}

type output[Result any] struct{ Body *Result }

type jobOutput[Result any] struct {
	Params string `header:"Steelyard-Params" doc:"With ?params=true, the params that the job read, percent-encoded, with commas between. No other one bears on its result."`
	Body   *Result
}

// A job is a method of app.Session.
type job[Request, Result any] = func(*app.Session, context.Context, Request) (*Result, error)

// instant adapts a job that has no context, because the limits on formulas already keep it short.
func instant[Request, Result any](run func(*app.Session, Request) (*Result, error)) job[Request, Result] {
	return func(session *app.Session, _ context.Context, request Request) (*Result, error) {
		return run(session, request)
	}
}

func operation(method, name, summary string) huma.Operation {
	id := strings.ReplaceAll(name, "/", "-")
	if method != http.MethodPost {
		id = strings.ToLower(method) + "-" + id
	}
	return huma.Operation{OperationID: id, Method: method, Path: "/api/" + name, Summary: summary, MaxBodyBytes: maxBody, BodyReadTimeout: readTimeout}
}

func addJob[Request, Result any](s *Server, lane *lane, name, summary string, run job[Request, Result]) {
	huma.Register(s.api, operation(http.MethodPost, name, summary), func(ctx context.Context, in *jobInput[Request]) (*jobOutput[Result], error) {
		if err := s.admit(&in.Body); err != nil {
			return nil, err
		}
		out, timeout := &jobOutput[Result]{}, s.timeout()
		if name == "tune" {
			timeout *= tuneTimeouts
		}
		return out, lane.run(ctx, timeout, func(ctx context.Context) error {
			session, err := sessionOf(s.workspace.Refresh(), in.Saved)
			if err != nil {
				return err
			}
			if in.Params {
				read := noteParams(session)
				defer func() { out.Params = read() }()
			}
			out.Body, err = run(session, ctx, in.Body)
			return err
		})
	})
}

// admit fills in the server's defaults, and refuses a request for too much work.
func (s *Server) admit(request any) error {
	if r, ok := request.(interface{ DefaultSetup(app.Setup) }); ok {
		r.DefaultSetup(s.options.Setup)
	}
	if r, ok := request.(interface{ DefaultSeed(*uint64) }); ok {
		r.DefaultSeed(s.options.Seed)
	}
	return checkWork(request)
}

// sessionOf fails while a file is broken, as a command would: an answer from older rules would pass for a current one.
func sessionOf(state *workspace.State, saved bool) (*app.Session, error) {
	session, problem := &app.Session{Rules: state.Rules, Bestiary: state.Bestiary}, state.Problem
	if saved {
		session.Rules, problem = state.Saved, state.SavedProblem
	}
	if err := cmp.Or(problem, state.BestiaryProblem); err != nil {
		return nil, failureOf(err)
	}
	return session, nil
}

// noteParams makes a session note each param that a formula reads. read lists them, in ASCII for a header.
func noteParams(session *app.Session) (read func() string) {
	var seen sync.Map
	noting, globals := *session.Rules, *session.Rules.Globals
	globals.OnParam = func(name string) { seen.LoadOrStore(name, true) }
	noting.Globals, session.Rules = &globals, &noting
	return func() string {
		var names []string
		for name := range seen.Range {
			names = append(names, url.PathEscape(name.(string)))
		}
		slices.Sort(names)
		return strings.Join(names, ",")
	}
}

// A ShowRequest asks for some of a ruleset as text. Its setup changes none of that.
type ShowRequest struct {
	app.Setup
	Names []string `json:"names,omitempty" doc:"Definitions or sections. The default is all."`
}

func show(session *app.Session, request ShowRequest) (*app.ShowResult, error) {
	return session.Show(request.Names)
}

// diff names no files, unlike the command: the old version is always the one on disk.
func (s *Server) diff(session *app.Session, ctx context.Context, request app.DiffRequest) (*app.DiffResult, error) {
	old, err := sessionOf(s.workspace.State(), true)
	if err != nil {
		return nil, err
	}
	return session.Diff(ctx, old, request)
}

// Progress is how much of a job is done.
type Progress struct {
	Done     int64 `json:"done"`
	Expected int64 `json:"expected"`
}

func (s *Server) addTune() {
	addJob(s, s.slow, "tune", "Numbers that meet the goals; nothing is written", (*app.Session).Tune)

	stream := operation(http.MethodPost, "tune/stream", "The same as tune, as server-sent events: progress, and then a result or a failure")
	events := map[string]any{"progress": Progress{}, "result": app.TuneResult{}, "failure": Failure{}}
	sse.Register(s.api, stream, events, func(ctx context.Context, in *jobInput[app.TuneRequest], send sse.Sender) {
		var sending sync.Mutex
		// A send fails only if the client has gone, and that ends ctx too.
		emit := func(event any) {
			sending.Lock()
			defer sending.Unlock()
			_ = send.Data(event)
		}
		in.Body.Progress = func(done, expected int64) { emit(Progress{done, expected}) }
		var result *app.TuneResult
		err := s.admit(&in.Body)
		if err == nil {
			err = s.slow.run(ctx, tuneTimeouts*s.timeout(), func(ctx context.Context) error {
				session, err := sessionOf(s.workspace.Refresh(), in.Saved)
				if err == nil {
					result, err = session.Tune(ctx, in.Body)
				}
				return err
			})
		}
		if err != nil {
			emit(failureOf(err))
			return
		}
		emit(result)
	})
}
