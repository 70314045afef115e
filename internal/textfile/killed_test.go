//go:build unix

package textfile

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The test runs itself as the writer, and kills that at the first sign of a write.
func TestAKilledWriteLeavesAWholeFile(t *testing.T) {
	const variable = "STEELYARD_TEST_REWRITE"
	old, updated := []byte("old"), bytes.Repeat([]byte("new "), 8<<20)
	if path := os.Getenv(variable); path != "" {
		must(t, Replace(path, old, updated))
		return
	}
	for range 3 {
		folder := t.TempDir()
		path := filepath.Join(folder, "world.mob")
		must(t, os.WriteFile(path, old, 0o600))
		must(t, os.Chmod(path, 0o640))
		writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), variable+"="+path)
		must(t, writer.Start())
		ended := make(chan error, 1)
		go func() { ended <- writer.Wait() }()
		for len(ended) == 0 {
			files, _ := os.ReadDir(folder)
			if info, err := os.Stat(path); err != nil || info.Size() != int64(len(old)) || len(files) > 2 { // one is the lock
				_ = writer.Process.Kill() // it may have just finished
			}
		}
		if err := <-ended; writer.ProcessState.ExitCode() > 0 {
			t.Fatalf("the writer failed by itself: %v", err)
		}

		data, err := os.ReadFile(path)
		must(t, err)
		info, err := os.Stat(path)
		must(t, err)
		if !bytes.Equal(data, old) && !bytes.Equal(data, updated) || info.Mode().Perm() != 0o640 {
			t.Fatalf("it left %d bytes with mode %v", len(data), info.Mode())
		}
		if len(data) == len(old) {
			must(t, Replace(path, old, []byte("next"))) // the lock died with the writer
		}
	}
}
