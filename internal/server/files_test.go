package server

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/workspace"
)

const mainFile = "steelyard.yaml"

func (s *site) open(name string) FileText {
	return ask[FileText](s, "GET /api/file?path="+url.QueryEscape(s.path(name)), "")
}

// draft edits a file as the Rules view does.
func (s *site) draft(file FileText, old, updated string) Workspace {
	s.t.Helper()
	file.Text = replaced(s.t, file.Text, old, updated)
	return ask[Workspace](s, "PUT /api/draft", toJSON(s.t, file))
}

func (s *site) saving(setup string) string {
	return fmt.Sprintf(`{%s"revision": %d}`, setup, s.workspace.State().Revision)
}

func TestDraftsChangeJobsAndNotTheDisk(t *testing.T) {
	s := serveArena(t, Options{})
	s.draft(s.open("chart.csv"), "2,50%", "2,25%")
	s.wantWin("POST /api/fight", `{`+duel+`}`, 0.8)
	s.wantWin("POST /api/fight?saved=true", `{`+duel+`}`, 2.0/3)
	if !strings.Contains(s.read("chart.csv"), "2,50%") {
		t.Error("a draft reached the disk")
	}

	w := s.draft(s.open(mainFile), "accuracy: aim", "accuracy: aimm")
	if mark := w.Marks[0]; mark.Line != 26 || mark.Column != 17 || mark.Length != 4 {
		t.Errorf("the error is marked at %+v", mark)
	}
	s.refuses(422, `"aimm"`, "POST /api/fight", `{`+duel+`}`)
	s.wantWin("POST /api/fight?saved=true", `{`+duel+`}`, 2.0/3)
	if c := ask[Changes](s, "POST /api/changes", "{}"); !strings.Contains(c.Diff, "+      accuracy: aimm") || !strings.Contains(c.Diff, "+2,25%") || c.Obstacle == "" {
		t.Errorf("the changes are %+v", c)
	}
	s.refuses(422, "has an error", "POST /api/save", s.saving(""))

	ask[Workspace](s, "DELETE /api/draft", "")
	s.wantWin("POST /api/fight", `{`+duel+`}`, 2.0/3)
}

func TestSaveChangesOnlyWhatWasChanged(t *testing.T) {
	s := serveArena(t, Options{})
	original := "\uFEFF" + strings.ReplaceAll(s.read(mainFile), "\n", "\r\n")
	must(t, os.WriteFile(s.path(mainFile), []byte(original), 0o644))

	s.draft(s.open(mainFile), "name: arena", "name: pit")
	ask[Workspace](s, "POST /api/save", s.saving(`"set": {"aim": 0.8}, `))
	w := ask[Workspace](s, "POST /api/save", s.saving(`"modes": ["hard"], "set": {"aim": 0.3, "cap": 0.5}, `))
	want := strings.NewReplacer("name: arena", "name: pit", "value: 50%", "value: 80%", "aim: 20%", "aim: 30%", "value: 0.8", "value: 0.5").Replace(original)
	if got := s.read(mainFile); got != want || w.Files[0].Drafted {
		t.Errorf("saved %q\nwant %q", got, want)
	}
}

func TestSaveNeverOverwritesAChangeOnDisk(t *testing.T) {
	theirs := func(s *site) { s.edit(mainFile, "name: arena", "name: ring") }
	orders := map[string]func(s *site) (request string){
		"after the preview": func(s *site) string {
			request := s.saving(`"set": {"aim": 0.8}, `)
			theirs(s)
			return request
		},
		"under a draft": func(s *site) string {
			s.draft(s.open(mainFile), "name: arena", "name: pit")
			theirs(s)
			return s.saving("")
		},
		"before the draft, but after the editor opened the file": func(s *site) string {
			file := s.open(mainFile)
			theirs(s)
			s.draft(file, "name: arena", "name: pit")
			return s.saving("")
		},
	}
	for name, order := range orders {
		t.Run(name, func(t *testing.T) {
			s := serveArena(t, Options{})
			request := order(s)
			want := s.read(mainFile)
			if s.refuses(409, "changed", "POST /api/save", request); s.read(mainFile) != want {
				t.Error("the file was overwritten")
			}
		})
	}
}

func TestOnlyItsOwnFilesAreReadOrWritten(t *testing.T) {
	s := serveArena(t, Options{})
	const private = "level,accuracy\n1,private\n"
	elsewhere := filepath.Join(t.TempDir(), "other.csv")
	relative, err := filepath.Rel(s.folder, elsewhere)
	must(t, err)
	must(t, os.WriteFile(elsewhere, []byte(private), 0o644))
	must(t, os.WriteFile(s.path("beside.csv"), []byte(private), 0o644))

	file := s.open(mainFile)
	wantRefused := func(w Workspace) {
		t.Helper()
		defer ask[Workspace](s, "DELETE /api/draft", "")
		if w.Failure == nil || !strings.Contains(w.Failure.Message, "not one of the files") || strings.Contains(toJSON(t, w), "private") {
			t.Errorf("got %+v", w.Failure)
		}
	}
	for _, path := range []string{elsewhere, relative, "beside.csv"} {
		wantRefused(s.draft(file, "file: chart.csv", "file: "+path))
		wantRefused(s.draft(file, "name: arena", "extends: "+path))
		s.refuses(404, "not one of", "GET /api/file?path="+url.QueryEscape(path), "")
		s.refuses(422, "one of the ruleset's files", "PUT /api/draft", toJSON(t, FileText{path, "x", file.Version}))
	}
	s.refuses(422, "expected object", "POST /api/diff", `{"old": "beside.csv"}`)

	s.edit(mainFile, "file: chart.csv", "file: beside.csv")
	wantRefused(ask[Workspace](s, "GET /api/workspace", ""))
}

func TestABuiltInTakesDraftsButNoSave(t *testing.T) {
	s := serve(t, workspace.Options{Rules: "tba"}, Options{})
	path := s.workspace.State().Files[0].Path
	w := s.draft(ask[FileText](s, "GET /api/file?path="+url.QueryEscape(path), ""), "name: tba", "name: fork")
	if w.Ruleset.Name != "fork" {
		t.Errorf("the ruleset is %s: %v", w.Ruleset.Name, w.Failure)
	}
	s.refuses(422, "steelyard init", "POST /api/save", s.saving(""))
}

func TestAFileThatGoesAndComesBack(t *testing.T) {
	s := serveArena(t, Options{})
	for _, name := range []string{"chart.csv", "mobs.csv"} {
		text := s.read(name)
		broken := func() bool {
			w := ask[Workspace](s, "GET /api/workspace", "")
			return w.Failure != nil || w.Bestiary.Failure != nil
		}
		if must(t, os.Remove(s.path(name))); !broken() {
			t.Errorf("nothing is said of the missing %s", name)
		}
		s.refuses(422, name, "POST /api/fight", `{"fight": "hero vs troll"}`)
		if must(t, os.WriteFile(s.path(name), []byte(text), 0o644)); broken() {
			t.Errorf("%s is back, and still an error", name)
		}
	}
	s.edit("mobs.csv", "troll,3,50%", "troll,3,100%")
	s.wantWin("POST /api/fight", `{"fight": "hero vs troll"}`, 0.5)
}

func TestTheNextAnswerFollowsTheDisk(t *testing.T) {
	s := serveArena(t, Options{})
	// Each edit keeps the file's size and time, as one within the same tick of the clock does.
	quietly := func(name, old, updated string) {
		info, err := os.Stat(s.path(name))
		must(t, err)
		s.edit(name, old, updated)
		must(t, os.Chtimes(s.path(name), info.ModTime(), info.ModTime()))
	}
	quietly(mainFile, "value: 50%", "value: 80%")
	s.wantWin("POST /api/fight", `{`+duel+`}`, 8.0/9)
	quietly("chart.csv", "2,50%", "2,25%")
	s.wantWin("POST /api/fight", `{`+duel+`}`, 16.0/17)
	s.edit("mobs.csv", "troll,3,50%", "troll,3,25%")
	s.wantWin("POST /api/fight", `{"fight": "hero vs troll"}`, 16.0/17)

	quietly(mainFile, "accuracy: aim", "accuracy: aXm")
	for _, route := range []string{"POST /api/fight", "POST /api/fight?saved=true", "GET /api/ruleset"} {
		s.refuses(422, `"aXm"`, route, `{`+duel+`}`)
	}
}

func TestTwoEditorsOfOneFile(t *testing.T) {
	s := serveArena(t, Options{})
	original, opened := s.read(mainFile), s.open(mainFile)
	s.draft(opened, "name: arena", "name: pit")
	listed := s.draft(opened, "value: 50%", "value: 80%")
	s.edit(mainFile, "block: 100", "block: 7")

	late := DraftRequest{Path: opened.Path, Version: opened.Version, Text: strings.NewReplacer("name: arena", "name: ring", "value: 0.8", "value: 0.5").Replace(original)}
	failure := s.refuses(409, "steelyard.yaml:3 has changed", "PUT /api/draft", toJSON(t, late))
	if want := []workspace.Conflict{{Line: 3, Mine: "name: ring\n", Theirs: "name: pit\n"}}; !slices.Equal(failure.Conflicts, want) {
		t.Errorf("the conflicts are %+v", failure.Conflicts)
	}
	late.Keep = workspace.Theirs
	ask[Workspace](s, "PUT /api/draft", toJSON(t, late))
	s.refuses(409, "changed", fmt.Sprint("DELETE /api/draft?revision=", listed.Revision.Revision), "")

	ask[Workspace](s, "POST /api/save", s.saving(""))
	want := strings.NewReplacer("name: arena", "name: pit", "value: 50%", "value: 80%", "block: 100", "block: 7", "value: 0.8", "value: 0.5").Replace(original)
	if got := s.read(mainFile); got != want {
		t.Errorf("saved:\n%s", got)
	}
}

func TestSettlingAConflictWithTheDisk(t *testing.T) {
	for keep, name := range map[workspace.Keep]string{workspace.Mine: "pit", workspace.Theirs: "ring"} {
		s := serveArena(t, Options{})
		original := s.read(mainFile)
		s.draft(s.open(mainFile), "name: arena", "name: pit")
		s.draft(s.open(mainFile), "value: 50%", "value: 80%")
		must(t, os.WriteFile(s.path(mainFile), nil, 0o644)) // an editor that is half way through its save
		s.workspace.Refresh()
		must(t, os.WriteFile(s.path(mainFile), []byte(strings.NewReplacer("name: arena", "name: ring", "block: 100", "block: 7").Replace(original)), 0o644))
		if w := ask[Workspace](s, "GET /api/workspace", ""); !w.Files[0].Conflicted || len(w.Files[0].Conflicts) != 1 {
			t.Fatalf("the file is %+v", w.Files[0])
		}
		ask[Workspace](s, "POST /api/settle", s.saving(fmt.Sprintf(`"path": %q, "keep": %q, `, s.path(mainFile), keep)))
		ask[Workspace](s, "POST /api/save", s.saving(""))
		if got := s.read(mainFile); got != strings.NewReplacer("name: arena", "name: "+name, "value: 50%", "value: 80%", "block: 100", "block: 7").Replace(original) {
			t.Errorf("keeping %s saved:\n%s", keep, got)
		}
	}
}

func TestSaveWritesAllOrNone(t *testing.T) {
	s := serveArena(t, Options{})
	original := s.read(mainFile)
	s.draft(s.open(mainFile), "name: arena", "name: pit")
	s.draft(s.open("chart.csv"), "2,50%", "2,25%")
	must(t, os.Chmod(s.path("chart.csv"), 0o444))
	if s.refuses(422, "read-only", "POST /api/save", s.saving("")); s.read(mainFile) != original {
		t.Error("one file of the two was written")
	}
	must(t, os.Chmod(s.path("chart.csv"), 0o644))
	if ask[Workspace](s, "POST /api/save", s.saving("")); !strings.Contains(s.read(mainFile), "pit") || !strings.Contains(s.read("chart.csv"), "2,25%") {
		t.Error("a draft was lost")
	}
}
