package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/steelyard/steelyard/internal/diag"
)

// An Edit replaces a span with text. An empty span inserts.
type Edit struct {
	Span diag.Span
	Text string
}

// Splice returns data with the edits made. Their spans count the bytes of data itself.
func Splice(data []byte, edits []Edit) ([]byte, error) {
	result, done := make([]byte, 0, len(data)), 0
	for _, edit := range inFileOrder(edits) {
		span := edit.Span
		if span.Start < done || span.End < span.Start || span.End > len(data) {
			return nil, span.Errorf("this edit overlaps another or lies outside the file")
		}
		result = append(append(result, data[done:span.Start]...), edit.Text...)
		done = span.End
	}
	return append(result, data[done:]...), nil
}

func inFileOrder(edits []Edit) []Edit {
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Span = edits[i].Span.InFile()
	}
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End))
	})
	return edits
}

// Apply returns data with the edits made, in the file's own encoding. Their spans
// are in the text that [Decode] gives for data. Every other byte is kept.
func Apply(data []byte, encodingName string, edits []Edit) ([]byte, error) {
	source, err := Decode("", data, encodingName)
	if err != nil {
		return nil, err
	}
	wanted, err := Splice([]byte(source.Text), edits)
	if err != nil {
		return nil, err
	}
	codec, offset, err := encodingOf(data, encodingName)
	if err != nil {
		return nil, err
	}
	decoder, scratch, decoded := codec.NewDecoder(), make([]byte, len(source.Text)), 0
	offsetOf := func(inText int) int {
		// The decoder stops when its output is full, and says how much it has read.
		wrote, read, _ := decoder.Transform(scratch[decoded:inText], data[offset:], true)
		decoded, offset = decoded+wrote, offset+read
		return offset
	}
	edits = inFileOrder(edits)
	for i, edit := range edits {
		if codec == unicode.UTF8 {
			edits[i].Span = diag.Span{Start: offset + edit.Span.Start, End: offset + edit.Span.End}
			continue
		}
		if edits[i].Text, err = codec.NewEncoder().String(edit.Text); err != nil {
			return nil, edit.Span.Errorf("%q cannot be written in this file's encoding", edit.Text)
		}
		edits[i].Span = diag.Span{Start: offsetOf(edit.Span.Start), End: offsetOf(edit.Span.End)}
	}
	result, err := Splice(data, edits)
	if err != nil {
		return nil, err
	}
	if back, err := Decode("", result, encodingName); err != nil || back.Text != string(wanted) {
		return nil, errors.New("the file cannot be edited in its encoding; save it as UTF-8")
	}
	return result, nil
}

// encodingOf returns the encoding that Decode used, and the length of the byte-order mark.
func encodingOf(data []byte, name string) (encoding.Encoding, int, error) {
	for mark, codec := range map[string]encoding.Encoding{
		"\xEF\xBB\xBF": unicode.UTF8,
		"\xFF\xFE":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"\xFE\xFF":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if bytes.HasPrefix(data, []byte(mark)) {
			return codec, len(mark), nil
		}
	}
	codec, err := Encoding(name)
	return codec, 0, err
}

// Diff returns the unified diff of two versions of a file, or "" if they are equal.
// Its lines are the file's own: pass each through diag.Printable for a terminal.
func Diff(name, before, after string) string {
	_, unified, _ := strings.Cut(string(diff.Diff("", []byte(before), "", []byte(after))), "\n@@")
	if unified == "" {
		return ""
	}
	return fmt.Sprintf("--- %[1]s\n+++ %[1]s\n@@%s", diag.Printable(name), unified)
}
