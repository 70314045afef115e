// Package diag ties errors to places in users' files.
//
// A [Source] is a text, and a [Span] is a range of it. A text that was decoded from
// part of another, such as a formula in a YAML scalar or a cell of an inline table,
// is a Source too ([Span.Embed]), and its spans still print as places in the file.
package diag

import (
	"fmt"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Source is an immutable text with a name. It is safe for concurrent use.
type Source struct {
	Name string
	Text string

	origin    Span // where an embedded text was decoded from
	indexOnce sync.Once
	lines     []int // offset of each line's start

	blocksOnce sync.Once
	blocks     []int // characters before each block of blockSize bytes
}

// NewSource returns the source for a whole file or command-line argument.
func NewSource(name, text string) *Source { return &Source{Name: name, Text: text} }

// Span returns the bytes from start up to end.
func (s *Source) Span(start, end int) Span { return Span{s, start, end} }

// All returns the span of the whole text.
func (s *Source) All() Span { return Span{s, 0, len(s.Text)} }

// Line returns the span of a line, counted from 1, without its line end.
func (s *Source) Line(number int) Span {
	lines := s.lineStarts()
	index := min(max(number, 1), len(lines)) - 1
	start, end := lines[index], len(s.Text)
	if index+1 < len(lines) {
		end = lines[index+1]
	}
	return Span{s, start, start + len(strings.TrimRight(s.Text[start:end], "\r\n"))}
}

func (s *Source) lineStarts() []int {
	s.indexOnce.Do(func() {
		s.lines = []int{0}
		for i := range len(s.Text) {
			if s.Text[i] == '\n' || s.Text[i] == '\r' && !strings.HasPrefix(s.Text[i+1:], "\n") {
				s.lines = append(s.lines, i+1)
			}
		}
	})
	return s.lines
}

// A Span is a range of bytes in a Source. The zero Span is no place.
type Span struct {
	Source     *Source
	Start, End int
}

// Text returns the bytes that the span covers.
func (s Span) Text() string {
	if s.Source == nil {
		return ""
	}
	return s.Source.Text[s.Start:s.End]
}

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Source, s.Start, last.End} }

// Embed returns a source for text, which was decoded from the span by dropping
// quotes, escapes or indentation.
func (s Span) Embed(text string) *Source {
	if s.Source == nil {
		return NewSource("", text)
	}
	return &Source{Name: s.Source.Name, Text: text, origin: s}
}

// InFile returns the span's place in the outermost source.
func (s Span) InFile() Span {
	for s.Source != nil && s.Source.origin.Source != nil {
		origin := s.Source.origin
		start, end := align(s.Source.Text, origin.Text(), s.Start, s.End)
		s = Span{origin.Source, origin.Start + start, origin.Start + end}
	}
	return s
}

// align finds decoded[start:end] in raw by matching visible bytes in order.
func align(decoded, raw string, start, end int) (rawStart, rawEnd int) {
	if strings.HasPrefix(raw, decoded) {
		return start, end
	}
	rawStart = -1
	for i := range end {
		if decoded[i] <= ' ' {
			continue
		}
		if skipped := strings.IndexByte(raw[rawEnd:], decoded[i]); skipped >= 0 {
			if i >= start && rawStart < 0 {
				rawStart = rawEnd + skipped
			}
			rawEnd += skipped + 1
		}
	}
	if rawStart < 0 {
		rawStart = rawEnd
	}
	return rawStart, rawEnd
}

// A Position is a place as an editor shows it. Line and Column count from 1, columns in characters.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (p Position) String() string {
	return fmt.Sprintf("%s:%d:%d", Printable(p.File), p.Line, p.Column)
}

// Position returns where the span starts in its file.
func (s Span) Position() Position {
	s = s.InFile()
	if s.Source == nil {
		return Position{}
	}
	lines := s.Source.lineStarts()
	line := sort.SearchInts(lines, s.Start+1)
	return Position{s.Source.Name, line, 1 + s.Source.characters(lines[line-1], s.Start)}
}

const blockSize = 1024

// characters counts those in a range, in constant time even on the one long line of minified JSON.
func (s *Source) characters(start, end int) int {
	if end-start <= 2*blockSize {
		return utf8.RuneCountInString(s.Text[start:end])
	}
	count := func(text string) (n int) {
		for i := range len(text) {
			if utf8.RuneStart(text[i]) {
				n++
			}
		}
		return n
	}
	s.blocksOnce.Do(func() {
		s.blocks = []int{0}
		for at := 0; at+blockSize <= len(s.Text); at += blockSize {
			s.blocks = append(s.blocks, s.blocks[at/blockSize]+count(s.Text[at:at+blockSize]))
		}
	})
	before := func(at int) int { return s.blocks[at/blockSize] + count(s.Text[at-at%blockSize:at]) }
	return before(end) - before(start)
}
