package server

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/textfile"
	"github.com/steelyard/steelyard/internal/tune"
	"github.com/steelyard/steelyard/internal/workspace"
)

// A Revision names one state of the server's files.
type Revision struct {
	Revision int64 `json:"revision" doc:"It grows whenever a file or a draft changes."`
}

// A Workspace is what the server was started on, as it stands.
type Workspace struct {
	Revision
	ReadOnly bool             `json:"read_only"`
	Setup    app.Setup        `json:"setup" doc:"The server's own --mode and --set, for requests that give none."`
	Ruleset  *app.Description `json:"ruleset" doc:"The last good ruleset, drafts included."`
	Saved    SavedParams      `json:"saved"`
	Files    []FileState      `json:"files"`
	Failure  *Failure         `json:"failure,omitempty" doc:"What is wrong with the files now."`
	Marks    []Mark           `json:"marks" doc:"The same, as stretches of text."`
	Bestiary *BestiaryState   `json:"bestiary,omitempty"`
}

// SavedParams are the params and modes as the disk has them.
type SavedParams struct {
	Params []app.AboutParam `json:"params"`
	Modes  []app.AboutMode  `json:"modes"`
}

// A FileState is one of the ruleset's files.
type FileState struct {
	Path       string `json:"path"`
	Version    string `json:"version" doc:"Names the content on disk that its text derives from."`
	Builtin    bool   `json:"builtin" doc:"It can have a draft, but cannot be saved."`
	Drafted    bool   `json:"drafted"`
	Conflicted bool   `json:"conflicted" doc:"The disk has changed under its draft, which therefore cannot be saved."`
}

// A Mark is an error and the text that it is about.
type Mark struct {
	diag.Position
	Length  int    `json:"length" doc:"In characters."`
	Message string `json:"message"`
}

// A BestiaryState is the bestiary that the server was started with.
type BestiaryState struct {
	Path    string   `json:"path"`
	Failure *Failure `json:"failure,omitempty" doc:"Why it cannot be read now."`
}

// A FileText is a file's draft, or else what the disk holds.
type FileText struct {
	Path    string `json:"path"`
	Text    string `json:"text"`
	Version string `json:"version" doc:"In a draft, give back the version that came with the text that you edited."`
}

// Changes are what saving would write.
type Changes struct {
	Revision
	Diff     string     `json:"diff" doc:"A unified diff."`
	Files    []FileText `json:"files" doc:"The new text of each file that changes."`
	Obstacle string     `json:"obstacle,omitempty" doc:"Why they cannot be saved."`
}

// A SaveRequest writes the drafts, and the params in set. One that a mode of the request sets is written in that mode.
type SaveRequest struct {
	app.Setup
	Revision
}

type (
	body[Request any] struct{ Body Request }
	pathQuery         struct {
		Path string `query:"path" doc:"One of the workspace's files."`
	}
)

func (s *Server) addFiles() {
	addRoute(s, operation(http.MethodGet, "revision", "A number that changes with the files"), func(*struct{}) (*Revision, error) {
		return &Revision{s.workspace.State().Revision}, nil
	})
	addRoute(s, operation(http.MethodGet, "workspace", "The files, their errors and what they define"), func(*struct{}) (*Workspace, error) {
		return s.describe(), nil
	})
	addRoute(s, operation(http.MethodGet, "file", "A file's text"), s.file)
	addRoute(s, operation(http.MethodPost, "changes", "What save would write"), s.changes)

	draft := operation(http.MethodPut, "draft", "Replace a file's text in memory, for every later job")
	draft.MaxBodyBytes = maxDraft
	addEdit(s, draft, func(in *body[FileText]) error { return s.workspace.Draft(in.Body.Path, in.Body.Text, in.Body.Version) })
	addEdit(s, operation(http.MethodDelete, "draft", "Discard a file's draft, or without a path, all of them"), func(in *pathQuery) error {
		s.workspace.Discard(in.Path)
		return nil
	})
	addEdit(s, operation(http.MethodPost, "save", "Write the drafts and params, unless the disk has changed"), func(in *body[SaveRequest]) error {
		state := s.workspace.State()
		if state.Revision != in.Body.Revision.Revision {
			return workspace.ErrStale
		}
		files, err := edited(state, in.Body.Setup)
		if err != nil {
			return err
		}
		return s.workspace.Save(state.Revision, files)
	})
}

func addRoute[Input, Result any](s *Server, op huma.Operation, handle func(*Input) (*Result, error)) {
	op.Tags = []string{"workbench"}
	huma.Register(s.api, op, func(ctx context.Context, in *Input) (*output[Result], error) {
		out := &output[Result]{}
		return out, s.quick.run(ctx, s.timeout(), func(context.Context) (err error) {
			out.Body, err = handle(in)
			return err
		})
	})
}

// addEdit adds a route that changes the workspace. Nothing else does, so this is where read-only is kept.
func addEdit[Input any](s *Server, op huma.Operation, edit func(*Input) error) {
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		if s.options.ReadOnly {
			_ = huma.WriteErr(s.api, ctx, http.StatusForbidden, "this server is read-only") // the client may have gone
			return
		}
		next(ctx)
	}}
	addRoute(s, op, func(in *Input) (*Workspace, error) {
		if err := edit(in); err != nil {
			return nil, err
		}
		return s.describe(), nil
	})
}

func (s *Server) describe() *Workspace {
	state := s.workspace.State()
	saved := sessionOf(state, true).Describe()
	w := &Workspace{
		Revision: Revision{state.Revision}, ReadOnly: s.options.ReadOnly, Setup: s.options.Setup,
		Ruleset: sessionOf(state, false).Describe(), Saved: SavedParams{saved.Params, saved.Modes}, Marks: []Mark{},
	}
	for _, f := range state.Files {
		w.Files = append(w.Files, FileState{f.Path, f.Version(), f.Builtin, f.Drafted(), f.Conflicted()})
	}
	if state.Problem != nil {
		w.Failure = failureOf(state.Problem)
	}
	for _, e := range diag.Flatten(state.Problem) {
		if e.Span.Source != nil {
			w.Marks = append(w.Marks, Mark{e.Span.Position(), utf8.RuneCountInString(e.Span.InFile().Text()), e.Message})
		}
	}
	if state.Bestiary != nil {
		w.Bestiary = &BestiaryState{Path: s.workspace.Options().Bestiary}
		if state.BestiaryProblem != nil {
			w.Bestiary.Failure = failureOf(state.BestiaryProblem)
		}
	}
	return w
}

func (s *Server) file(in *pathQuery) (*FileText, error) {
	files := s.workspace.State().Files
	i := slices.IndexFunc(files, func(f workspace.File) bool { return f.Path == in.Path })
	if i < 0 {
		return nil, failf(http.StatusNotFound, "%q is not one of the ruleset's files", in.Path)
	}
	data, _ := files[i].Data() // a file that has gone is the workspace's failure, and its last text is still of use
	text, err := s.textOf(in.Path, data)
	return &FileText{in.Path, text, files[i].Version()}, err
}

func (s *Server) textOf(path string, data []byte) (string, error) {
	source, err := textfile.Decode(path, data, s.workspace.Options().Encoding)
	if err != nil {
		return "", err
	}
	return source.Text, nil
}

// edited returns the files with their drafts and a setup's params in them.
func edited(state *workspace.State, setup app.Setup) ([]workspace.File, error) {
	rewrites, err := tune.Rewrites(state.Rules, setup.Modes, setup.Settings())
	if err != nil {
		return nil, err
	}
	return state.Edited(rewrites)
}

func (s *Server) changes(in *body[app.Setup]) (*Changes, error) {
	state := s.workspace.State()
	files, err := edited(state, in.Body)
	if err != nil {
		return nil, err
	}
	changes := &Changes{Revision: Revision{state.Revision}, Files: []FileText{}}
	if err := workspace.CanSave(files); err != nil {
		changes.Obstacle = err.Error()
	}
	for _, f := range files {
		if !f.Drafted() {
			continue
		}
		draft, _ := f.Data() // a draft has no error
		before, beforeErr := s.textOf(f.Path, f.Disk())
		after, afterErr := s.textOf(f.Path, draft)
		if err := cmp.Or(beforeErr, afterErr); err != nil {
			return nil, err
		}
		changes.Diff += textfile.Diff(f.Path, before, after)
		changes.Files = append(changes.Files, FileText{f.Path, after, f.Version()})
	}
	return changes, nil
}
