package yamltree

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/steelyard/steelyard/internal/diag"
)

const commaHint = "inside {…} or […], YAML ends a value at a comma or a bracket: write each entry on a line of its own"

var (
	leadingMark  = regexp.MustCompile(`(?::|^\s*-) +([>*@|%` + "`" + `]|- |!)`)
	tightColon   = regexp.MustCompile(`^\s*(?:- +)?[\pL_][\pL\d_]*:[^\s]`)
	flowBrackets = regexp.MustCompile(`[{\[][^}\]]*[\pL\d_]\[`)
	noBreakSpace = regexp.MustCompile(`(?m)^ *(?:-|(?:- +)?[\pL_][\pL\d_]*:)?\x{a0}`)
	innerColon   = regexp.MustCompile(`: .*: `)
)

// checkSpaces reports a no-break space where YAML needs a space, and would take it for part of a word.
func checkSpaces(src *diag.Source) error {
	const space = "\u00a0"
	if !strings.Contains(src.Text, space) {
		return nil
	}
	if m := noBreakSpace.FindStringIndex(src.Text); m != nil {
		return src.Span(m[1]-len(space), m[1]).Errorf("this is a no-break space, as pasted from a web page: YAML needs an ordinary space here")
	}
	return nil
}

// flowKeyHint explains a key with no value inside braces.
func flowKeyHint(key string) string {
	if name, value, ok := strings.Cut(key, ":"); ok {
		return fmt.Sprintf("YAML needs a space after the colon: write %s: %s", name, value)
	}
	return fmt.Sprintf("%q has no value; %s", key, commaHint)
}

// leadingHint explains a value that starts with a mark that means something else to YAML.
func leadingHint(value string) string {
	switch value[0] {
	case '>', '|':
		return "YAML reads a leading " + value[:1] + " as the start of a block of text: write the whole comparison, as in self.hp > 5"
	case '*':
		return "YAML reads a leading * as an alias: write the whole formula, as in 2 * level"
	case '-':
		return `YAML reads a leading "- " as a list: write the minus sign without a space, as in -target.hp`
	case '!':
		return "YAML reads a leading ! as a tag and drops it: write not"
	}
	return "a YAML value cannot start with " + value[:1] + ": start with a name or a number, as in ogre@10"
}

// syntaxError places YAML's complaint, and says what the line probably meant.
func (r *reader) syntaxError(err error) error {
	problem, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return r.src.Span(0, 0).Errorf("this is not valid YAML: %v", err)
	}
	if problem.Mark.Line == 0 { // a bad character, known only by its offset
		at := min(problem.Mark.Index, len(r.src.Text))
		return r.src.Span(at, at).Errorf("this is not valid YAML: %s", problem.Message)
	}
	for _, number := range []int{problem.Mark.Line, problem.ContextMark.Line, problem.Mark.Line - 1} {
		if number < max(1, problem.Mark.Line-2) {
			continue
		}
		line := r.src.Line(number)
		text, _, _ := strings.Cut(line.Text(), " #")
		at := func(offset int) int { return line.Start + offset }
		indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
		if tab := strings.IndexByte(indent, '\t'); tab >= 0 {
			return r.src.Span(at(tab), at(tab+1)).Errorf("YAML cannot be indented with tabs: use spaces")
		}
		if m := leadingMark.FindStringSubmatchIndex(text); m != nil && strings.Trim(text[m[2]:], ">|+- ") != "" {
			return r.src.Span(at(m[2]), at(m[2]+1)).Errorf("%s", leadingHint(text[m[2]:]))
		}
		if m := tightColon.FindStringIndex(text); m != nil {
			return r.src.Span(at(len(indent)), at(m[1])).Errorf("YAML needs a space after the colon")
		}
		if m := flowBrackets.FindStringIndex(text); m != nil {
			return r.src.Span(at(m[1]-1), at(m[1])).Errorf("%s", commaHint)
		}
	}
	advice := "check the indentation and brackets here and on the lines above"
	if innerColon.MatchString(r.src.Line(problem.Mark.Line).Text()) && strings.Contains(problem.Message, "mapping values") {
		advice = `put text that contains ": " in quotes`
	}
	return r.at(problem.Mark.Line, problem.Mark.Column).Errorf("this is not valid YAML (%s): %s", problem.Message, advice)
}
