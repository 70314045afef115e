package textfile

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestReplaceAllChangesNoneIfOneHasChanged(t *testing.T) {
	folder := t.TempDir()
	first, second := filepath.Join(folder, "1"), filepath.Join(folder, "2")
	if err := errors.Join(Create(first, []byte("old")), Create(second, []byte("edited"))); err != nil {
		t.Fatal(err)
	}
	err := ReplaceAll([]Replacement{{first, []byte("old"), []byte("new")}, {second, []byte("old"), []byte("new")}})
	if !errors.Is(err, ErrChanged) {
		t.Errorf("got %v, want ErrChanged", err)
	}
	for path, want := range map[string]string{first: "old", second: "edited"} {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
}

// Each writer adds its own letter to two files in two folders, which half of them name in the other order and through a link.
func TestWritersAtOnceLoseNoEdit(t *testing.T) {
	const writers, edits = 12, 3
	first, second, link := filepath.Join(t.TempDir(), "1"), filepath.Join(t.TempDir(), "2"), filepath.Join(t.TempDir(), "link")
	must(t, errors.Join(Create(first, nil), Create(second, nil), os.Symlink(second, link)))
	var running sync.WaitGroup
	for writer := range byte(writers) {
		paths := [][]string{{first, second}, {link, first}}[writer%2]
		running.Go(func() {
			for done := 0; done < edits; {
				var files []Replacement
				for _, path := range paths {
					old, _ := Read(path)
					files = append(files, Replacement{path, old, append(bytes.Clone(old), 'a'+writer)})
				}
				if err := ReplaceAll(files); err == nil {
					done++
				} else if !errors.Is(err, ErrChanged) {
					t.Error(err)
					return
				}
			}
		})
	}
	running.Wait()
	one, _ := Read(first)
	other, _ := Read(second)
	left, _ := os.ReadDir(filepath.Dir(first))
	if len(one) != writers*edits || !bytes.Equal(one, other) || len(left) != 1 {
		t.Errorf("the files hold %q and %q, among %v", one, other, left)
	}
}

func TestAWriterGivesUpOnALockThatIsKept(t *testing.T) {
	paths := []string{filepath.Join(t.TempDir(), "1")}
	held, err := lockFolders(t.Context(), append(paths, paths[0]+"0"))
	must(t, err)
	defer held.release()
	ctx, cancel := context.WithTimeout(t.Context(), 4*lockRetry)
	defer cancel()
	if _, err := lockFolders(ctx, paths); err == nil || !strings.Contains(err.Error(), "another steelyard") {
		t.Errorf("got %v", err)
	}
}

func TestReplaceAllRefusesOneFileUnderTwoNames(t *testing.T) {
	path := filepath.Join(t.TempDir(), "1")
	must(t, errors.Join(Create(path, nil), os.Symlink(path, path+"link")))
	if err := ReplaceAll([]Replacement{{path, nil, []byte("a")}, {path + "link", nil, []byte("b")}}); err == nil {
		t.Error("one edit replaced the other")
	}
}
