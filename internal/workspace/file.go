package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"

	"github.com/steelyard/steelyard/internal/textfile"
)

// A File is one file of the ruleset: what the disk holds, and perhaps a draft.
type File struct {
	Path      string
	Builtin   bool // it can have a draft, but there is nowhere to save it
	InProject bool // it is one of a game's project, and no YAML

	encoding string
	disk     []byte
	diskText string
	diskErr  error // why disk is out of date
	draft    *draft
	past     []string // its last few texts, which a late edit may have been made from
}

// A draft is kept as it was made, and merged with the disk anew whenever that changes.
// So a file that another editor has only half written leaves no trace in it.
type draft struct {
	base, text string
	merged
	data []byte // merged.mine, in the file's encoding
	err  error  // why there is none
}

const mostPastTexts = 16

// ID names the file from one run of the server to the next, wherever that is started.
func (f File) ID() string {
	path, err := filepath.Abs(f.Path)
	if err != nil || f.Builtin {
		path = f.Path
	}
	return version(path)
}

// Drafted reports whether the file has an edit that is not saved.
func (f File) Drafted() bool { return f.draft != nil }

// Conflicts lists where the draft and the disk have changed the same place. Until they are settled, the draft's side counts.
func (f File) Conflicts() []Conflict {
	if f.draft == nil {
		return nil
	}
	return f.draft.conflicts
}

// Text returns what the disk last held, with any draft.
func (f File) Text() string {
	if f.draft == nil {
		return f.diskText
	}
	return f.draft.mine
}

// Version names [File.Text].
func (f File) Version() string { return version(f.Text()) }

// Disk returns the text that was last read from disk.
func (f File) Disk() string { return f.diskText }

// Base returns the text that [File.Text] is an edit of: the disk's, unless they conflict.
func (f File) Base() string {
	if len(f.Conflicts()) > 0 {
		return f.draft.base
	}
	return f.diskText
}

// TextAt returns the text of a recent version.
func (f File) TextAt(wanted string) (text string, ok bool) {
	for _, text := range append([]string{f.Text(), f.diskText}, f.past...) {
		if version(text) == wanted {
			return text, true
		}
	}
	return "", false
}

func version(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

func (f File) data() ([]byte, error) {
	if f.draft == nil || f.diskErr != nil {
		return f.disk, f.diskErr
	}
	return f.draft.data, f.draft.err
}

// withDraft returns the file with text, an edit of base, as its draft. One that adds nothing to the disk is dropped.
func (f File) withDraft(base, text string) File {
	f = f.withoutDraft()
	d := &draft{base: base, text: text, merged: merge(base, text, f.diskText)}
	if d.mine == f.diskText {
		return f
	}
	source, err := textfile.Decode(f.Path, f.disk, f.encoding)
	if d.err = err; err == nil {
		d.data, d.err = textfile.Apply(f.disk, f.encoding, []textfile.Edit{{Span: source.All(), Text: d.mine}})
	}
	f.draft = d
	return f
}

func (f File) withoutDraft() File {
	if text := f.Text(); !slices.Contains(f.past, text) {
		f.past = append([]string{text}, f.past[:min(len(f.past), mostPastTexts-1)]...)
	}
	f.draft = nil
	return f
}

// withDisk returns the file after a reading of the disk.
func (f File) withDisk(data []byte, err error) File {
	if f.diskErr = err; err != nil {
		return f
	}
	source, err := textfile.Decode(f.Path, data, f.encoding)
	if f.diskErr = err; err != nil {
		return f
	}
	d := f.draft
	f = f.withoutDraft()
	if f.disk, f.diskText = data, source.Text; d != nil {
		return f.withDraft(d.base, d.text)
	}
	return f
}
