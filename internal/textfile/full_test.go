//go:build unix

package textfile

import (
	"bytes"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// A limit on file size makes a write fail halfway, as a full disk does.
func TestAWriteThatRunsOutOfRoomLeavesTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path, large := filepath.Join(folder, "world.mob"), bytes.Repeat([]byte("new "), 1<<20)
	must(t, os.WriteFile(path, []byte("old"), 0o640))

	var before syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: before.Max}))
	replaceErr, createErr := Replace(path, []byte("old"), large), Create(filepath.Join(folder, "other"), large)
	first := filepath.Join(t.TempDir(), "first")
	must(t, Create(first, []byte("old")))
	bothErr := ReplaceAll([]Replacement{{first, []byte("old"), []byte("new")}, {path, []byte("old"), large}})
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before))

	if data, _ := os.ReadFile(first); bothErr == nil || string(data) != "old" {
		t.Errorf("two files together gave %v, and left %q in the first", bothErr, data)
	}

	data, _ := os.ReadFile(path)
	left, _ := os.ReadDir(folder)
	if replaceErr == nil || createErr == nil || string(data) != "old" || len(left) != 1 {
		t.Errorf("the writes gave %v and %v, and left %.20q among %v", replaceErr, createErr, data, left)
	}
}
