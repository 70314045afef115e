package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestReplaceAllPutsBackWhatItWroteBeforeAFailure(t *testing.T) {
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
