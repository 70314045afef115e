package emit

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/steelyard/steelyard/internal/export/ir"
)

const width = 110

// wrap joins words into lines.
func wrap(words []string) (lines []string) {
	for _, word := range words {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// plainText has a space for whatever could end a line or hide part of one.
func plainText(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}

// In C, a backslash or its trigraph would join the next line to a comment.
var inertComment = strings.NewReplacer(`\`, "/", "??", "? ? ")

// doc prints a comment. A list item's lines hang under its first.
func (p *printer) doc(text string) {
	for i, line := range wrap(strings.Fields(inertComment.Replace(plainText(text)))) {
		if i > 0 && strings.HasPrefix(text, "- ") {
			line = "  " + line
		}
		p.line("%s %s", p.comment, line)
	}
}

// field prints a field, with its comment beside it if that fits.
func (p *printer) field(declaration, doc string) {
	if words := strings.Fields(inertComment.Replace(plainText(doc))); len(words) > 0 && len(declaration)+len(doc) < width {
		declaration, doc = strings.Join(append([]string{declaration, p.comment}, words...), " "), ""
	}
	p.doc(doc)
	p.line("%s", declaration)
}

// heading starts a module's file.
func (p *printer) heading(m *ir.Module) {
	p.module = m
	for i, paragraph := range m.Doc {
		if i > 0 && !strings.HasPrefix(paragraph, "- ") {
			p.line("%s", p.comment)
		}
		p.doc(paragraph)
	}
	p.gap()
}

// quoted returns a string literal, with escape for each character that is not plain ASCII.
func quoted(text string, escape func(r rune) string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			fmt.Fprintf(&out, `\%c`, r)
		case r > unicode.MaxASCII || r == '?':
			out.WriteString(escape(r))
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}
