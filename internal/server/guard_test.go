package server

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/steelyard/steelyard/internal/workspace"
)

const roll = `{"formula": "d6"}`

func TestOtherSitesAreRefused(t *testing.T) {
	s := serveArena(t, Options{Hosts: []string{"design.example"}})
	for _, host := range []string{"other.example", "localhost.other.example:80", "127.0.0.1.other.example", "192.0.2.1"} {
		s.refuses(403, "host name", "GET /", "", "Host", host)
		s.refuses(403, "host name", "POST /api/eval", roll, "Host", host, "Origin", "http://"+host)
	}
	for _, origin := range []string{"http://other.example", "null", "http://127.0.0.1:1", s.url + ".other.example"} {
		s.refuses(403, "another origin", "POST /api/eval", roll, "Origin", origin)
		s.refuses(403, "another origin", "DELETE /api/draft", "", "Origin", origin)
	}
	for _, host := range []string{"localhost:9000", "LOCALHOST", "[::1]:9000", "design.example:8080"} {
		if status, answer := s.send("POST /api/eval", roll, "Host", host, "Origin", "http://"+host); status != http.StatusOK {
			t.Errorf("%s: %d %s", host, status, answer)
		}
	}
}

// A publicListener is on loopback, but says that it is on every interface.
type publicListener struct{ net.Listener }

func (publicListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }

func TestReadOnlyBeyondLoopback(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s := serveOn(t, publicListener{listener}, listener.Addr().String(), workspace.Options{Rules: "starter"}, Options{})
	for _, route := range []string{"PUT /api/draft", "DELETE /api/draft", "POST /api/save"} {
		s.refuses(403, "read-only", route, "{}")
	}
	if !ask[Workspace](s, "GET /api/workspace", "").ReadOnly || ask[struct{ Max int }](s, "POST /api/eval", roll).Max != 6 {
		t.Error("a read-only server should say so, and still run jobs")
	}
}

func TestSizeWorkAndTimeLimits(t *testing.T) {
	s := serve(t, workspace.Options{Rules: "starter"}, Options{Timeout: 50 * time.Millisecond})
	s.refuses(413, "too large", "POST /api/eval", `{"formula": "`+strings.Repeat("1", maxBody)+`"}`)
	for _, tooMuch := range []string{`"fights": 10000001`, `"margin": 0.0001`, `"workers": 1000`} {
		s.refuses(422, "the server's limits", "POST /api/fight", `{"fight": "party vs boss", `+tooMuch+`}`)
	}
	s.refuses(503, "limit of 50ms", "POST /api/sweep", `{"fight": "party vs boss", "levels": "1..30", "fights": 10000000}`)
}

// A goneClient counts its statuses. net/http logs a second one.
type goneClient struct {
	http.ResponseWriter
	statuses int
	leave    func()
}

func (c *goneClient) WriteHeader(int) { c.statuses++ }

func (c *goneClient) Write([]byte) (int, error) {
	c.leave()
	return 0, &net.OpError{Op: "write", Err: net.ErrClosed}
}

func TestAClientThatLeavesDuringItsAnswerIsNoError(t *testing.T) {
	w, err := workspace.Open(workspace.Options{Rules: "starter"})
	must(t, err)
	ctx, leave := context.WithCancel(t.Context())
	client := &goneClient{ResponseWriter: httptest.NewRecorder(), leave: leave}
	New(w, Options{}).ServeHTTP(client, httptest.NewRequestWithContext(ctx, http.MethodGet, "http://localhost/api/ruleset", nil))
	if client.statuses != 1 {
		t.Errorf("it was sent %d statuses", client.statuses)
	}
}

func TestAClientThatLeavesStopsItsJob(t *testing.T) {
	w, err := workspace.Open(workspace.Options{Rules: "starter"})
	must(t, err)
	s := New(w, Options{Timeout: time.Hour})
	site := httptest.NewServer(s)
	defer site.Close()
	ctx, leave := context.WithCancel(t.Context())
	go func() {
		for len(s.slow.running) == 0 {
			time.Sleep(time.Millisecond)
		}
		leave()
	}()
	endless := strings.NewReader(`{"fight": "party vs boss", "levels": "1..30", "gaps": "0..9", "fights": 10000000}`)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, site.URL+"/api/sweep", endless)
	must(t, err)
	if response, err := site.Client().Do(request); err == nil {
		t.Fatal("the job ended by itself:", response.Status, response.Body.Close())
	}
	deadline, limited := t.Deadline() // the job would take hours, so go test's own limit will do
	for ; len(s.slow.running) > 0; time.Sleep(time.Millisecond) {
		if limited && time.Until(deadline) < time.Second {
			t.Fatal("the job is still running")
		}
	}
}

func TestALaneBoundsItsJobs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, release := newLane(), make(chan struct{})
		var jobs sync.WaitGroup
		for range maxRunning + maxWaiting {
			jobs.Go(func() {
				if err := l.run(t.Context(), time.Hour, func(context.Context) error { <-release; return nil }); err != nil {
					t.Error(err)
				}
			})
		}
		synctest.Wait()
		err := l.run(t.Context(), time.Hour, nil)
		if len(l.running) != maxRunning || err == nil || failureOf(err).Status != http.StatusTooManyRequests {
			t.Errorf("%d are running, and one more got %v", len(l.running), err)
		}
		close(release)
		jobs.Wait()
	})
}
