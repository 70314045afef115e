package server

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"math"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/workspace"
)

// A site is a server on loopback.
type site struct {
	t         testing.TB
	url       string
	folder    string // holds its files
	workspace *workspace.Workspace
	options   Options
	stop      func()
}

// serveArena serves a copy of testdata/arena, whose odds can be worked out by hand.
func serveArena(t testing.TB, options Options) *site {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("testdata/arena")))
	s := serve(t, workspace.Options{Rules: folder, Bestiary: filepath.Join(folder, "mobs.csv")}, options)
	s.folder = folder
	return s
}

// serveCopy serves a copy of a ruleset's one file, or of a project's folder.
func serveCopy(t testing.TB, path string) *site {
	folder := t.TempDir()
	if text, err := os.ReadFile(path); err == nil {
		must(t, os.WriteFile(filepath.Join(folder, mainFile), text, 0o644))
	} else {
		must(t, os.CopyFS(folder, os.DirFS(path)))
	}
	s := serve(t, workspace.Options{Rules: folder}, Options{})
	s.folder = folder
	return s
}

func serve(t testing.TB, files workspace.Options, options Options) *site {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return serveOn(t, listener, listener.Addr().String(), files, options)
}

func serveOn(t testing.TB, listener net.Listener, address string, files workspace.Options, options Options) *site {
	w, err := workspace.Open(files)
	must(t, err)
	options.Timeout = cmp.Or(options.Timeout, time.Hour) // a busy machine must not fail a job
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- Serve(ctx, listener, w, options) }()
	s := &site{t: t, url: "http://" + address, workspace: w, options: options}
	s.stop = sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections()
		stop()
		must(t, <-done)
	})
	t.Cleanup(s.stop)
	return s
}

// start runs a new server at the address of one that has been stopped.
func (s *site) start() {
	address := strings.TrimPrefix(s.url, "http://")
	listener, err := net.Listen("tcp", address)
	must(s.t, err)
	next := serveOn(s.t, listener, address, s.workspace.Options(), s.options)
	s.workspace, s.stop = next.workspace, next.stop
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *site) path(name string) string { return filepath.Join(s.folder, name) }

func (s *site) read(name string) string {
	data, err := os.ReadFile(s.path(name))
	must(s.t, err)
	return string(data)
}

// edit changes a file on disk, as another editor would.
func (s *site) edit(name, old, updated string) {
	s.t.Helper()
	must(s.t, os.WriteFile(s.path(name), []byte(replaced(s.t, s.read(name), old, updated)), 0o644))
}

func replaced(t testing.TB, text, old, updated string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("no %q in:\n%s", old, text)
	}
	return strings.Replace(text, old, updated, 1)
}

// send makes a request such as "POST /api/eval". headers are names and values in turn.
func (s *site) send(route, body string, headers ...string) (status int, answer string) {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	must(s.t, err)
	request.Header.Set("Content-Type", "application/json")
	for pair := range slices.Chunk(headers, 2) {
		if request.Header.Set(pair[0], pair[1]); pair[0] == "Host" {
			request.Host = pair[1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	must(s.t, err)
	data, err := io.ReadAll(response.Body)
	must(s.t, err)
	must(s.t, response.Body.Close())
	return response.StatusCode, string(data)
}

func ask[Result any](s *site, route, body string) (result Result) {
	s.t.Helper()
	status, answer := s.send(route, body)
	if status != http.StatusOK {
		s.t.Fatalf("%s %s: %d %s", route, body, status, answer)
	}
	must(s.t, json.Unmarshal([]byte(answer), &result))
	return result
}

func (s *site) refuses(wantStatus int, wantMessage, route, body string, headers ...string) Failure {
	s.t.Helper()
	status, answer := s.send(route, body, headers...)
	var failure Failure
	if err := json.Unmarshal([]byte(answer), &failure); err != nil || status != wantStatus || !strings.Contains(failure.Message, wantMessage) {
		s.t.Errorf("%s %.80s %v: got %d %.300s, want %d with %q", route, body, headers, status, answer, wantStatus, wantMessage)
	}
	return failure
}

const duel = `"fight": "hero vs goblin", "level": 2`

func (s *site) wantWin(route, body string, want float64) {
	s.t.Helper()
	if got := ask[app.FightResult](s, route, body).Win; math.Abs(got-want) > 1e-9 {
		s.t.Errorf("%s %s: win is %v, want %v", route, body, got, want)
	}
}

func toJSON(t testing.TB, value any) string {
	data, err := json.Marshal(value)
	must(t, err)
	return string(data)
}

func TestEveryJobHasItsRoute(t *testing.T) {
	s := serveArena(t, Options{})
	jobs := map[string]struct{ body, want string }{
		"eval":        {`{"formula": "2d6"}`, `"min":2,"max":12`},
		"spawn":       {`{"creature": "goblin@3"}`, `"block":{"mean":300,`},
		"table":       {`{"creature": "goblin"}`, `"block":{"mean":200,`},
		"scale":       {`{"ability": "spark", "level": 1}`, `{"name":"spark","p":0.75},{"name":"blaze","p":0.25}`},
		"resolve":     {`{"left": [{"spawn": "hero+keen"}], "right": [{"spawn": "goblin"}], "actor": 0, "action": "strike"}`, `"outcome":"win"`},
		"curve":       {`{"function": "crit_chance", "vary": "crit", "values": [0, 100], "against": [{"block": 100}]}`, `"means":[0,0.4]`},
		"caps":        {`{` + duel + `, "function": "crit_chance", "vary": "crit", "given": {"crit": 200}}`, `{"name":"block","value":200,"source":"target.block"}],"mean":0.4,`},
		"grid":        {`{"table": "chart"}`, `{"name":"2","cells":[{"text":"2","mean":2},{"text":"50%","mean":0.5}]}`},
		"bands":       {`{"fight": "hero  vs goblin"}`, `{"goal":"favoured","measure":"win","level":3,"low":0.65,"high":0.97}`},
		"fight":       {`{"fight": "hero vs goblin@3"}`, `"win":0.5,`},
		"replay":      {`{"fight": "hero+keen vs goblin", "replay": "7"}`, `"outcome":"win","rounds":1`},
		"sweep":       {`{"fight": "hero vs goblin", "levels": "3..3"}`, `"win":0.5,`},
		"weights":     {`{"fight": "hero vs goblin@3", "ties": "left"}`, `"base":{"win":0.5,`},
		"tactics":     {`{"fight": "hero vs goblin@3"}`, `"best":{"play":"best","method":"exact","win":0.5,`},
		"show":        {`{"names": ["keen"]}`, `"yaml":"traits:\n  keen:\n`},
		"check":       {`{}`, `"verdict":"missed"`},
		"diff":        {`{"new": {"set": {"aim": 0.8}}}`, `"old":"missed","new":"met"`},
		"tune":        {`{"vary": ["aim"]}`, `"ok":true`},
		"tune/stream": {`{"vary": ["aim"]}`, "event: result\ndata: {\"ok\":true"},
		"audit":       {`{"ids": ["3"]}`, `"level":3,"effective_level":2,`},
		"relevel":     {`{"ids": ["1"], "level": 2}`, `"written":false`},
		"report":      {`{}`, `"fight":"hero vs goblin"`},
	}
	for name, job := range jobs {
		if status, answer := s.send("POST /api/"+name, job.body); status != http.StatusOK || !strings.Contains(answer, job.want) {
			t.Errorf("%s: got %d %.600s, want %s", name, status, answer, job.want)
		}
	}
	description := ask[struct{ Paths map[string]any }](s, "GET /openapi.json", "")
	for name := range jobs {
		if description.Paths["/api/"+name] == nil {
			t.Errorf("/openapi.json lacks %s", name)
		}
	}
	if original, _ := os.ReadFile("testdata/arena/mobs.csv"); s.read("mobs.csv") != string(original) || !strings.Contains(s.read("steelyard.yaml"), "value: 50%") {
		t.Error("a job wrote a file")
	}
}

func TestJSONIsTheCommands(t *testing.T) {
	s := serveArena(t, Options{})
	session := &app.Session{Rules: s.workspace.State().Rules}
	want, err := session.Fight(t.Context(), app.FightRequest{Sides: app.Sides{Fight: "hero vs witch"}, Solving: app.Solving{Fights: 500}})
	must(t, err)
	if _, got := s.send("POST /api/fight", `{"fight": "hero vs witch", "fights": 500}`); strings.TrimSpace(got) != toJSON(t, want) {
		t.Errorf("got %s\nwant %s", got, toJSON(t, want))
	}
}

func TestTheServersSetupIsTheDefault(t *testing.T) {
	s := serveArena(t, Options{Setup: app.Setup{Modes: []string{"hard"}}})
	s.wantWin("POST /api/fight", `{`+duel+`}`, 1.0/3)
	s.wantWin("POST /api/fight", `{`+duel+`, "modes": []}`, 2.0/3)
	s.wantWin("POST /api/fight", `{`+duel+`, "set": {"aim": 0.8}}`, 8.0/9)
}

func TestBadRequestsSayWhere(t *testing.T) {
	s := serveArena(t, Options{})
	failure := s.refuses(422, `did you mean "goblin"`, "POST /api/fight", `{"fight": "hero vs gobln"}`)
	if p := failure.Problems[0]; p.File != "fight" || p.Column != 9 {
		t.Errorf("the problem is at %+v", p)
	}
	s.refuses(422, "body.levvel: unexpected property", "POST /api/fight", `{"fight": "hero vs goblin", "levvel": 2}`)
	s.refuses(422, "body.formula: expected string", "POST /api/eval", `{"formula": 3}`)
	s.refuses(422, "body.most_levels", "POST /api/check", `{"most_levels": -1}`)
	s.refuses(400, "body", "POST /api/eval", `{"formula`)
	s.refuses(404, "/openapi.json", "POST /api/fihgt", `{}`)
	s.refuses(405, "POST", "GET /api/fight", ``)
	s.refuses(422, "needs a value for crit_chance's argument block", "POST /api/curve", `{"function": "crit_chance", "vary": "crit", "values": [1]}`)
}

func TestAJobSaysWhichParamsItRead(t *testing.T) {
	collide, ranks := serve(t, workspace.Options{Rules: "collide"}, Options{}), serveCopy(t, ranks)
	for _, test := range []struct {
		site            *site
		job, body, want string
	}{
		{collide, "scale", `{"ability": "fire", "level": 10, "modes": ["element"]}`, "ability_factor,random_abilities,scale_abilities"},
		{collide, "scale", `{"ability": "fire", "level": 10, "modes": ["vanilla"]}`, "scale_abilities"},
		{ranks, "fight", `{"fight": "hero@10 vs ogre"}`, "rank"},
		{ranks, "eval", `{"formula": "accuracy_at(rank, spare)"}`, "rank"},
		{ranks, "eval", `{"formula": "accuracy_at(10, rank) + spare"}`, "spare"},
	} {
		response, err := http.Post(test.site.url+"/api/"+test.job+"?params=true", "application/json", strings.NewReader(test.body))
		must(t, err)
		must(t, response.Body.Close())
		if got := response.Header.Get("Steelyard-Params"); got != test.want {
			t.Errorf("%s read %q, want %q", test.body, got, test.want)
		}
	}
}

func TestCapsAreTheFightsOwn(t *testing.T) {
	s := serve(t, workspace.Options{Rules: "wizard"}, Options{})
	for function, call := range map[string]string{
		"crit_chance":  "crit_chance(self.crit, target.block, self.level)",
		"block_chance": "block_chance(self.crit, target.block, target.level)",
		"weighted":     "weighted(self.crit)",
	} {
		for _, modes := range []string{`"modes": []`, `"modes": ["pvp"]`} {
			caps := ask[app.CapsResult](s, "POST /api/caps", `{"fight": "storm vs mob@40", "level": 150, "vary": "crit", "function": "`+function+`", `+modes+`}`)
			want := ask[app.EvalResult](s, "POST /api/eval", `{"self": "storm@150", "target": "mob@40", "formula": "`+call+`", `+modes+`}`).Mean
			if got := caps.Curves[0]; math.Abs(got.Mean-want) > 1e-9 || !slices.Contains(got.Means, got.Mean) {
				t.Errorf("%s with %s: got %+v, want %v", function, modes, got, want)
			}
		}
	}
}

func TestBriefWeightsHaveTheSameCurve(t *testing.T) {
	const body = `{"fight": "hero vs goblin@3", "stats": ["accuracy"], "ties": "left", "brief": true}`
	curve := ask[app.WeightsResult](serveArena(t, Options{}), "POST /api/weights", body).Stats[0].Curve
	// Against a goblin that never misses, the hero wins just if its first blow lands.
	if len(curve) < 5 || slices.ContainsFunc(curve, func(p app.WeightPoint) bool { return math.Abs(p.Win-min(1, p.Value)) > 1e-9 }) {
		t.Errorf("the curve is %+v", curve)
	}
}
