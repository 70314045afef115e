package bestiary

import (
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// A scanner walks the bytes of a world file. At the end it gives empty spans.
type scanner struct {
	source *diag.Source
	text   string
	at     int

	reread int // bytes that were scanned and then gone back over
}

const byteOrderMark = "\xEF\xBB\xBF"

func newScanner(source *diag.Source) *scanner {
	return &scanner{source: source, text: source.Text, at: len(source.Text) - len(strings.TrimPrefix(source.Text, byteOrderMark))}
}

func isSpace(b byte) bool   { return b <= ' ' }
func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

func (s *scanner) done() bool { return s.at >= len(s.text) }

// end returns the place just after the last thing in the file.
func (s *scanner) end() diag.Span {
	end := len(s.text)
	for end > 0 && isSpace(s.text[end-1]) {
		end--
	}
	return s.source.Span(end, end)
}

func (s *scanner) rewind(to int) { s.reread, s.at = s.reread+max(s.at-to, 0), to }

// hopeless reports that going back after broken records has cost several passes over
// the file. Giving up then keeps reading linear.
func (s *scanner) hopeless() bool { return s.reread > 16*len(s.text)+1<<16 }

func (s *scanner) skipSpace() {
	for !s.done() && isSpace(s.text[s.at]) {
		s.at++
	}
}

// restOfLine returns what is left of the line, trimmed.
func (s *scanner) restOfLine() diag.Span {
	start := s.at
	for !s.done() && !isLineEnd(s.text[s.at]) {
		s.at++
	}
	end := s.at
	for start < end && isSpace(s.text[start]) {
		start++
	}
	for start < end && isSpace(s.text[end-1]) {
		end--
	}
	return s.source.Span(start, end)
}

// line returns the next line that is neither empty nor a comment.
func (s *scanner) line() diag.Span {
	for {
		s.skipSpace()
		if line := s.restOfLine(); !strings.HasPrefix(line.Text(), "*") {
			return line
		}
	}
}

func (s *scanner) peekLine() diag.Span {
	line := s.line()
	s.at = line.Start
	return line
}

// skipBlanks passes spaces, but not the end of the line.
func (s *scanner) skipBlanks() {
	for !s.done() && isSpace(s.text[s.at]) && !isLineEnd(s.text[s.at]) {
		s.at++
	}
}

// token returns the next word, on any line.
func (s *scanner) token() diag.Span {
	s.skipSpace()
	return s.tokenOnLine()
}

// tokenOnLine returns the line's next word, which is empty at its end. A quoted word may hold spaces.
func (s *scanner) tokenOnLine() diag.Span {
	s.skipBlanks()
	start := s.at
	for quote := byte(0); !s.done() && !isLineEnd(s.text[s.at]); s.at++ {
		switch b := s.text[s.at]; {
		case quote == 0 && isSpace(b):
			return s.source.Span(start, s.at)
		case s.at == start && (b == '\'' || b == '"'):
			quote = b
		case b == quote:
			quote = 0
		}
	}
	return s.source.Span(start, s.at)
}

// within returns a scanner of one span.
func within(span diag.Span) scanner {
	return scanner{source: span.Source, text: span.Source.Text[:span.End], at: span.Start}
}

// A tildeRule is where a server takes a string to end.
type tildeRule int

const (
	tildeEndsLine  tildeRule = iota // tbaMUD: at a ~ that ends its line
	tildeDropsLine                  // CircleMUD: at the first ~, and the rest of its line is dropped
	tildeAnywhere                   // ROM: at the first ~
)

// string returns the next string. It reports false if the file ends first.
func (s *scanner) string(rule tildeRule) (text diag.Span, closed bool) {
	s.skipSpace()
	for start := s.at; !closed; {
		offset := strings.IndexByte(s.text[s.at:], '~')
		if offset < 0 {
			s.at = len(s.text)
			return text, false
		}
		text = s.source.Span(start, s.at+offset)
		s.at += offset + 1
		s.skipBlanks()
		closed = rule != tildeEndsLine || s.done() || isLineEnd(s.text[s.at])
	}
	if rule == tildeDropsLine {
		s.restOfLine()
	}
	return text, true
}

// vnumOf reads a record's first line, such as #3060.
func vnumOf(line diag.Span) (int64, bool) {
	if !strings.HasPrefix(line.Text(), "#") {
		return 0, false
	}
	line.Start++
	words := within(line)
	vnum, ok := integer(words.token().Text())
	return vnum, ok && vnum >= 0
}

const largestInteger = 999_999_999_999_999

// integer reads a whole number of up to 15 digits, which a formula holds exactly.
func integer(text string) (int64, bool) {
	if text == "" || len(text) > 15 || text[len(text)-1] > '9' {
		return 0, false
	}
	number, err := strconv.ParseInt(text, 10, 64)
	return number, err == nil
}

// integers returns the numbers with which a line goes on.
func (s *scanner) integers() (numbers []int) {
	for {
		number, ok := integer(s.token().Text())
		if !ok {
			return numbers
		}
		numbers = append(numbers, int(number))
	}
}
