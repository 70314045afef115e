package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path/filepath"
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
	Started  int64            `json:"started" doc:"The first revision of this run of the server. Drafts do not outlast a run."`
	ReadOnly bool             `json:"read_only"`
	Setup    app.Setup        `json:"setup" doc:"The server's own --mode and --set, for requests that give none."`
	Ruleset  *app.Description `json:"ruleset" doc:"The last good ruleset, drafts included."`
	Saved    SavedParams      `json:"saved"`
	Files    []FileState      `json:"files"`
	Tables   []string         `json:"tables" doc:"The names of the ruleset's tables."`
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
	ID         string `json:"id" doc:"Names the file from one run of the server to the next."`
	Version    string `json:"version" doc:"Names its text, with any draft."`
	Builtin    bool   `json:"builtin" doc:"It can have a draft, but cannot be saved."`
	InProject  bool   `json:"in_project,omitempty" doc:"It is one of a game's project, and no YAML."`
	Drafted    bool   `json:"drafted"`
	Conflicted bool   `json:"conflicted" doc:"The disk has changed where its draft has, which therefore cannot be saved."`

	Draft     *Draft               `json:"draft,omitempty"`
	Conflicts []workspace.Conflict `json:"conflicts,omitempty" doc:"Mine is the draft's side, and theirs the disk's."`
}

// A Draft is all that it takes to make a file's draft again.
type Draft struct {
	Base string `json:"base" doc:"The text that it is an edit of."`
	Text string `json:"text"`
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

// A DraftRequest is an edit of a file. It is merged with whatever else has changed since the text that it was made from.
type DraftRequest struct {
	Path    string         `json:"path"`
	Text    string         `json:"text"`
	Version string         `json:"version,omitempty" doc:"The version that came with the text that you edited."`
	Base    *string        `json:"base,omitempty" doc:"Or that text itself, which serves however long ago it was."`
	Keep    workspace.Keep `json:"keep,omitempty" enum:"mine,theirs" doc:"Whose side counts where they overlap. Without it, an edit that overlaps a draft is refused."`
}

// A SettleRequest ends the conflicts between a file's draft and the disk.
type SettleRequest struct {
	Revision
	Path string         `json:"path"`
	Keep workspace.Keep `json:"keep" enum:"mine,theirs" doc:"Mine is the draft's side, and theirs the disk's."`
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
	discardQuery struct {
		Path     string `query:"path" doc:"One of the workspace's files."`
		Revision int64  `query:"revision" doc:"Refuse if this is no longer the latest."`
	}
)

func (s *Server) addFiles() {
	addRoute(s, operation(http.MethodGet, "revision", "A number that changes with the files"), func(*struct{}) (*Revision, error) {
		return &Revision{s.workspace.Refresh().Revision}, nil
	})
	addRoute(s, operation(http.MethodGet, "workspace", "The files, their errors and what they define"), func(*struct{}) (*Workspace, error) {
		return s.describe(s.workspace.Refresh()), nil
	})
	addRoute(s, operation(http.MethodGet, "file", "A file's text"), s.file)
	addRoute(s, operation(http.MethodPost, "changes", "What save would write"), s.changes)

	draft := operation(http.MethodPut, "draft", "Edit a file's text in memory, for every later job")
	draft.MaxBodyBytes = maxDraft
	addEdit(s, draft, s.draft)
	addEdit(s, operation(http.MethodDelete, "draft", "Discard a file's draft, or without a path, all of them"), func(in *discardQuery) error {
		return s.workspace.Discard(in.Revision, in.Path)
	})
	addEdit(s, operation(http.MethodPost, "settle", "End a draft's conflicts with the disk"), func(in *body[SettleRequest]) error {
		return s.workspace.Settle(in.Body.Revision.Revision, in.Body.Path, in.Body.Keep)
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
		return s.describe(s.workspace.State()), nil
	})
}

func (s *Server) describe(state *workspace.State) *Workspace {
	ruleset, saved := (&app.Session{Rules: state.Rules, Bestiary: state.Bestiary}).Describe(), (&app.Session{Rules: state.Saved}).Describe()
	w := &Workspace{
		Revision: Revision{state.Revision}, Started: state.Started, ReadOnly: s.options.ReadOnly, Setup: s.options.Setup,
		Ruleset: ruleset, Saved: SavedParams{saved.Params, saved.Modes}, Marks: []Mark{},
		Tables: append([]string{}, state.Rules.Tables.Names()...),
	}
	for _, f := range state.Files {
		file := FileState{f.Path, f.ID(), f.Version(), f.Builtin, f.InProject, f.Drafted(), len(f.Conflicts()) > 0, nil, f.Conflicts()}
		if f.Drafted() {
			file.Draft = &Draft{f.Base(), f.Text()}
		}
		w.Files = append(w.Files, file)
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

func fileAt(state *workspace.State, path string) (workspace.File, bool) {
	if i := slices.IndexFunc(state.Files, func(f workspace.File) bool { return filepath.Clean(f.Path) == filepath.Clean(path) }); i >= 0 {
		return state.Files[i], true
	}
	return workspace.File{}, false
}

// file answers even for one that has gone: that is the workspace's failure, and its last text is still of use.
func (s *Server) file(in *pathQuery) (*FileText, error) {
	f, ok := fileAt(s.workspace.Refresh(), in.Path)
	if !ok {
		return nil, failf(http.StatusNotFound, "%q is not one of the ruleset's files", in.Path)
	}
	return &FileText{in.Path, f.Text(), f.Version()}, nil
}

func (s *Server) draft(in *body[DraftRequest]) error {
	request, state := in.Body, s.workspace.State()
	f, ok := fileAt(state, request.Path)
	if !ok || request.Base == nil && request.Version == "" {
		return fmt.Errorf("a draft needs the path and version of one of the ruleset's files, such as %s", state.Files[0].Path)
	}
	if request.Base == nil {
		base, known := f.TextAt(request.Version)
		if !known {
			return workspace.ErrStale
		}
		request.Base = &base
	}
	return s.workspace.Draft(f.Path, *request.Base, request.Text, request.Keep)
}

// edited returns the files with their drafts and a setup's params in them.
func edited(state *workspace.State, setup app.Setup) ([]workspace.File, error) {
	rewrites, err := tune.Rewrites(state.Rules, setup.Modes, setup.Settings())
	if err != nil {
		return nil, err
	}
	return state.Edited(rewrites)
}

// changes lists the drafts even while they have an error, so that nobody has to discard them unseen.
func (s *Server) changes(in *body[app.Setup]) (*Changes, error) {
	state := s.workspace.Refresh()
	files, obstacle := edited(state, in.Body)
	if obstacle != nil && state.Problem == nil {
		return nil, obstacle
	} else if obstacle != nil {
		files = state.Files
	}
	changes := &Changes{Revision: Revision{state.Revision}, Files: []FileText{}}
	if err := cmp.Or(obstacle, workspace.CanSave(files)); err != nil {
		changes.Obstacle = err.Error()
	}
	for i, f := range files {
		if f.Drafted() {
			changes.Diff += textfile.Diff(f.Path, f.Disk(), f.Text())
			changes.Files = append(changes.Files, FileText{f.Path, f.Text(), state.Files[i].Version()})
		}
	}
	return changes, nil
}
