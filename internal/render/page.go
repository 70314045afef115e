// Package render turns the results of package app into what people read.
//
// A [Page] is text for a terminal: sentences, tables, histograms and plots. A [Sheet] is one
// table, which a page can show and [Export] can write as CSV, Markdown or XLSX. Whatever passes
// through either stays text: it cannot move a cursor, break a table or run as a formula.
//
// Each job has a file here, with a function that lays its result out on a page.
package render

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/steelyard/steelyard/internal/diag"
)

// Width is how many columns a page's lines try to keep within.
const Width = 100

// A Tone is how text is stressed where there is colour.
type Tone int

// The tones.
const (
	Plain Tone = iota
	Strong
	Faint
	Good
	Warning
	Bad
	Accent
)

var styles = [...]lipgloss.Style{
	Strong:  lipgloss.NewStyle().Bold(true),
	Faint:   lipgloss.NewStyle().Faint(true),
	Good:    lipgloss.NewStyle().Foreground(lipgloss.Green),
	Warning: lipgloss.NewStyle().Foreground(lipgloss.Yellow),
	Bad:     lipgloss.NewStyle().Foreground(lipgloss.Red),
	Accent:  lipgloss.NewStyle().Foreground(lipgloss.Cyan),
}

// A Page collects text for a terminal. The zero Page is empty and has no colour.
type Page struct {
	Colour bool

	lines []string
}

// String returns the page's text, each line ended.
func (p *Page) String() string {
	if text := strings.TrimRight(strings.Join(p.lines, "\n"), "\n"); text != "" {
		return text + "\n"
	}
	return ""
}

// Lead writes the sentence that gives the answer.
func (p *Page) Lead(format string, args ...any) { p.Say(Strong, format, args...) }

// Line writes plain text, as [Page.Say] does.
func (p *Page) Line(format string, args ...any) { p.Say(Plain, format, args...) }

// Say writes text, wrapped at [Width]. If it starts with spaces, its further lines are indented more.
func (p *Page) Say(tone Tone, format string, args ...any) {
	text := diag.Printable(fmt.Sprintf(format, args...))
	body := strings.TrimLeft(text, " ")
	indent := text[:len(text)-len(body)]
	hanging := indent
	if indent != "" {
		hanging += "  "
	}
	for _, line := range wrap(indent, hanging, body) {
		p.add(p.paint(tone, line))
	}
}

// Noted writes text with a faint note after it. first starts its first line, and hanging any others.
func (p *Page) Noted(first, hanging, text, note string) {
	lines, note := wrap(first, hanging, diag.Printable(text)), diag.Printable(note)
	if last := len(lines) - 1; note != "" && lipgloss.Width(lines[last]+gutter+note) <= Width {
		lines[last] += gutter + p.paint(Faint, note)
	} else if note != "" {
		lines = append(lines, hanging+p.paint(Faint, note))
	}
	for _, line := range lines {
		p.add(line)
	}
}

// tie stands for a space at which a line must not be broken.
const tie = "\u00a0"

func wrap(first, hanging, text string) []string {
	lines := []string{first}
	for i, word := range strings.Split(text, " ") {
		word = strings.ReplaceAll(word, tie, " ")
		switch line := &lines[len(lines)-1]; {
		case i == 0:
			*line += word
		case lipgloss.Width(*line)+1+lipgloss.Width(word) > Width:
			lines = append(lines, hanging+word)
		default:
			*line += " " + word
		}
	}
	return lines
}

// tied returns text that is wrapped as one word.
func tied(text string) string { return strings.ReplaceAll(text, " ", tie) }

// Verbatim writes lines without wrapping them, such as those of a diff.
func (p *Page) Verbatim(tone Tone, text string) {
	for line := range strings.Lines(text) {
		p.lines = append(p.lines, p.paint(tone, diag.Printable(strings.TrimRight(line, "\r\n"))))
	}
}

// Gap leaves an empty line, unless the page is empty or ends with one.
func (p *Page) Gap() {
	if len(p.lines) > 0 && p.lines[len(p.lines)-1] != "" {
		p.add("")
	}
}

// Heading starts a section.
func (p *Page) Heading(format string, args ...any) {
	p.Gap()
	p.Say(Strong, format, args...)
}

// add appends a line that is already safe and painted.
func (p *Page) add(line string) { p.lines = append(p.lines, strings.TrimRight(line, " ")) }

func (p *Page) paint(tone Tone, text string) string {
	if !p.Colour || tone == Plain || strings.TrimSpace(text) == "" {
		return text
	}
	return styles[tone].Render(text)
}

// Patch writes a unified diff.
func (p *Page) Patch(diff string) {
	tones := map[byte]Tone{'+': Good, '-': Bad, '@': Accent}
	for line := range strings.Lines(diff) {
		p.Verbatim(tones[line[0]], line)
	}
}
