package textfile

import (
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/steelyard/steelyard/internal/diag"
)

// Encoding returns the encoding with a name that browsers know. The empty name is UTF-8.
func Encoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return unicode.UTF8, nil
	}
	found, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("no encoding %q; --encoding takes names such as windows-1252, koi8-r, shift_jis and utf-16le", name)
	}
	return found, nil
}

// Decode returns the text of a file. A byte-order mark decides its encoding; without
// one it is the named encoding, or UTF-8 if none is named.
func Decode(name string, data []byte, encodingName string) (*diag.Source, error) {
	named, err := Encoding(encodingName)
	if err != nil {
		return nil, err
	}
	var decoder transform.Transformer = named.NewDecoder()
	if named == unicode.UTF8 {
		decoder = transform.Nop // its decoder would hide bad bytes
	}
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator), data)
	if err != nil {
		return nil, notText(name, string(text), "this is not UTF-8 text")
	}
	source := diag.NewSource(name, string(text))
	if at := strings.IndexByte(source.Text, 0); at >= 0 {
		return nil, notText(name, source.Text[:at], "a zero byte: this is a binary file, or UTF-16 without a byte-order mark")
	}
	return source, nil
}

func notText(name, before, cause string) error {
	source := diag.NewSource(name, before+"\uFFFD")
	return source.Span(len(before), len(source.Text)).Errorf(
		"%s; save the file as UTF-8, or name its encoding with --encoding (such as windows-1252 or utf-16le)", cause)
}
