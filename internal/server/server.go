// Package server is the HTTP API and the workbench behind steelyard serve.
//
// jobs.go has a route for each job of package app, with the same JSON as its command, and files.go
// and tables.go those that edit and save the ruleset. They run against a [workspace.Workspace], which alone
// touches the disk. Every request passes guard.go, which turns away other sites, and every job
// passes limits.go, which bounds its size, work and time. Errors all have the shape in failure.go.
package server

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/page"
	"github.com/steelyard/steelyard/internal/workspace"
)

// Options say how a server behaves. The zero value suits loopback.
type Options struct {
	ReadOnly bool          // refuse drafts and saves
	Hosts    []string      // names to answer to, besides localhost and the server's own addresses
	Timeout  time.Duration // for one job; 0 for DefaultTimeout

	Setup app.Setup // for requests that give none
	Seed  *uint64   // likewise
}

// A Server answers for one workspace.
type Server struct {
	workspace *workspace.Workspace
	options   Options
	api       huma.API
	handler   http.Handler

	quick, slow *lane
}

// Huma takes these two settings only as globals.
var configureHuma = sync.OnceFunc(func() {
	huma.DefaultArrayNullable = false
	huma.NewError = newFailure
})

// jsonFormat does not mind a client that has left, as the page does at each move of a slider. Huma would log it.
var jsonFormat = huma.Format{
	Unmarshal: huma.DefaultJSONFormat.Unmarshal,
	Marshal: func(w io.Writer, v any) error {
		err := huma.DefaultJSONFormat.Marshal(w, v)
		if _, gone := errors.AsType[*net.OpError](err); gone {
			return nil
		}
		return err
	},
}

// New returns the server of a workspace.
func New(w *workspace.Workspace, options Options) *Server {
	configureHuma()
	config := huma.DefaultConfig("Steelyard", "1")
	config.Info.Description = "The jobs of the steelyard command, on the ruleset that the server was started on."
	config.DocsPath, config.SchemasPath = "", "" // the docs page would load its script from a CDN
	config.CreateHooks = nil                     // they would add a $schema field that the commands' JSON lacks
	config.Formats = map[string]huma.Format{"application/json": jsonFormat, "json": jsonFormat}

	mux := http.NewServeMux()
	s := &Server{workspace: w, options: options, api: humago.New(mux, config), quick: newLane(), slow: newLane()}
	s.addJobs()
	s.addFiles()
	s.addTables()
	for _, path := range []string{"/{$}", "/icon.svg", "/dist/{file}"} {
		mux.Handle("GET "+path, page.Handler())
	}
	mux.HandleFunc("/api/", s.noRoute)
	s.handler = s.guard(mux)
	return s
}

func (s *Server) noRoute(w http.ResponseWriter, r *http.Request) {
	switch route := s.api.OpenAPI().Paths[r.URL.Path]; {
	case route == nil:
		failf(http.StatusNotFound, "there is no such route; /openapi.json lists them").write(w)
	case route.Post != nil:
		failf(http.StatusMethodNotAllowed, "this route takes a POST, with a JSON body").write(w)
	default:
		failf(http.StatusMethodNotAllowed, "this route does not take a %s; /openapi.json says what it does take", r.Method).write(w)
	}
}

// OpenAPI returns what a server gives at /openapi.json.
func OpenAPI() any { return New(nil, Options{}).api.OpenAPI() }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.handler.ServeHTTP(w, r) }

// IsLoopback reports whether only this machine can reach a listener.
func IsLoopback(listener net.Listener) bool {
	address, ok := listener.Addr().(*net.TCPAddr)
	return ok && address.IP.IsLoopback()
}

// Serve answers requests until ctx ends. Beyond loopback it is always read-only.
func Serve(ctx context.Context, listener net.Listener, w *workspace.Workspace, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	options.ReadOnly = options.ReadOnly || !IsLoopback(listener)
	s := New(w, options)
	server := &http.Server{
		Handler:           s,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: readTimeout,
		WriteTimeout:      s.timeout()*tuneTimeouts + readTimeout,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeader,
	}
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		<-ctx.Done()
		// Jobs end with ctx. This leaves a save that is under way the time to finish.
		grace, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		if server.Shutdown(grace) != nil {
			_ = server.Close()
		}
	}()
	err := server.Serve(listener)
	stop()
	if <-closed; errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}
