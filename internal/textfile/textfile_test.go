package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestApplyKeepsTheEncoding(t *testing.T) {
	for _, c := range []struct{ encoding, before, after string }{
		{"", "é 1\r\n", "é 22\r\n"},
		{"koi8-r", "\xEF\xBB\xBFé 1\r\n", "\xEF\xBB\xBFé 22\r\n"},
		{"latin1", "\xe9 1\r\n", "\xe9 22\r\n"},
		{"", "\xFF\xFE\xe9\x00 \x001\x00\r\x00\n\x00", "\xFF\xFE\xe9\x00 \x002\x002\x00\r\x00\n\x00"},
		{"utf-16be", "\x00\xe9\x00 \x001\x00\r\x00\n", "\x00\xe9\x00 \x002\x002\x00\r\x00\n"},
	} {
		source, err := Decode("f", []byte(c.before), c.encoding)
		must(t, err)
		got, err := Apply([]byte(c.before), c.encoding, []Edit{{source.Span(3, 4), "22"}})
		if source.Text != "é 1\r\n" || string(got) != c.after {
			t.Errorf("%q read as %q and became %q, %v", c.before, source.Text, got, err)
		}
	}
}

func TestDecodePlacesBadBytes(t *testing.T) {
	for _, data := range []string{"a\nbc\xe9d", "\xEF\xBB\xBFa\nbc\xe9", "a\nbc\x00"} {
		_, err := Decode("f", []byte(data), "")
		if err == nil || !strings.HasPrefix(err.Error(), "f:2:3:") || !strings.Contains(err.Error(), "--encoding") {
			t.Errorf("%q: %v", data, err)
		}
	}
}

func TestSpliceRefusesOverlaps(t *testing.T) {
	source, _ := Decode("f", []byte("abcd"), "")
	if got, err := Splice([]byte("abcd"), []Edit{{source.Span(1, 3), ""}, {source.Span(0, 2), ""}}); err == nil {
		t.Errorf("got %q", got)
	}
}

func TestReadRefusesFoldersAndHugeFiles(t *testing.T) {
	dir := t.TempDir()
	huge := filepath.Join(dir, "huge")
	must(t, Create(huge, nil))
	must(t, os.Truncate(huge, MaxSize+1))
	for path, want := range map[string]string{dir: "folder", huge: "32 MB", huge + "x": "cannot read"} {
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestWritesLoseNothing(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "f"), filepath.Join(t.TempDir(), "link")
	must(t, Write(path, []byte("old")))
	must(t, os.Chmod(path, 0o640))
	must(t, os.Symlink(path, link))
	if err := Create(path, nil); !errors.Is(err, fs.ErrExist) {
		t.Errorf("Create over a file: %v", err)
	}
	if err := Replace(link, []byte("stale"), nil); !errors.Is(err, ErrChanged) {
		t.Errorf("Replace of a changed file: %v", err)
	}
	must(t, Replace(link, []byte("old"), []byte("new")))
	data, _ := Read(path)
	if info, _ := os.Stat(path); string(data) != "new" || info.Mode().Perm() != 0o640 {
		t.Errorf("got %q with mode %v", data, info.Mode())
	}
}

func TestDiff(t *testing.T) {
	want := "--- f\n+++ f\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n"
	if got := Diff("f", "a\nb\n", "a\nc\n") + Diff("f", "a", "a"); got != want {
		t.Errorf("got %q", got)
	}
}
