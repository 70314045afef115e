package rules

import (
	"strings"
	"unicode"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
)

// A Spec is a creature, a group or a run as it is typed: mob@20+elite:hp=300.
type Spec struct {
	Name      string
	Span      diag.Span     // of the name
	Level     *formula.Expr // nil if there is no @
	Traits    []Named       // without formulas
	Overrides []Named
}

// String returns the spec as it would be typed.
func (s Spec) String() string {
	if s.Level == nil {
		return s.Name + s.suffix()
	}
	return s.Name + "@" + s.Level.String() + s.suffix()
}

func (s Spec) suffix() string {
	var text strings.Builder
	for _, trait := range s.Traits {
		text.WriteString("+" + trait.Name)
	}
	for _, override := range s.Overrides {
		text.WriteString(":" + override.Name + "=" + override.Formula.String())
	}
	return text.String()
}

// cutOutside splits a span at the first of marks that is not inside brackets.
func cutOutside(s diag.Span, isMark func(rune) bool) (before, rest diag.Span) {
	depth := 0
	for i, r := range s.Text() {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth = max(0, depth-1)
		case depth == 0 && isMark(r):
			return s.Source.Span(s.Start, s.Start+i), s.Source.Span(s.Start+i, s.End)
		}
	}
	return s, s.Source.Span(s.End, s.End)
}

func anyOf(marks string) func(rune) bool {
	return func(r rune) bool { return strings.ContainsRune(marks, r) }
}

func trimmed(s diag.Span) diag.Span {
	text := s.Text()
	s.Start += len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	s.End = s.Start + len(strings.TrimSpace(text))
	return s
}

func parseSpan(s diag.Span) (*formula.Expr, error) { return parseValue(s.Embed(s.Text())) }

// ParseSpec reads name@level+trait:stat=value, of which only the name is needed.
func ParseSpec(text diag.Span) (Spec, error) {
	name, rest := cutOutside(text, anyOf("@+:"))
	spec := Spec{Name: trimmed(name).Text(), Span: trimmed(name)}
	if spec.Name == "" {
		return spec, text.Errorf("expected a creature, written name@level+trait:stat=value")
	}
	for rest.Text() != "" {
		mark := rest.Text()[0]
		rest.Start++
		ends := anyOf("@+:")
		if mark == ':' {
			ends = anyOf(":")
		}
		var part diag.Span
		part, rest = cutOutside(rest, ends)
		if err := spec.addPart(mark, trimmed(part)); err != nil {
			return spec, err
		}
	}
	return spec, nil
}

func (s *Spec) addPart(mark byte, part diag.Span) (err error) {
	switch {
	case mark == '@' && (s.Level != nil || part.Text() == ""):
		return part.Errorf("write one level after the @, as in %s@10", s.Name)
	case mark == '@':
		s.Level, err = parseSpan(part)
	case mark == '+' && strings.Trim(part.Text(), "0123456789") == "":
		return part.Errorf("a + adds a trait; to add to the level, write %s@(level+2)", s.Name)
	case mark == '+':
		s.Traits = append(s.Traits, Named{Name: part.Text(), Span: part})
	default:
		stat, value := cutOutside(part, anyOf("="))
		if value.Text() == "" {
			return part.Errorf("write an override as :stat=value")
		}
		value.Start++
		override := Named{Name: trimmed(stat).Text(), Span: trimmed(stat)}
		override.Formula, err = parseSpan(value)
		s.Overrides = append(s.Overrides, override)
	}
	return err
}

// A Fight is two sides as they are typed: knight mage vs goblins then ogre.
type Fight struct {
	Span   diag.Span
	Left   []Spec
	Stages [][]Spec // the right side of each fight, or a rest
	Rest   Named    // optional: the rest to take between fights, by name
}

// JoinWords makes the text of a fight from a command's arguments, quoting those with spaces in them.
func JoinWords(words []string) string {
	if len(words) == 1 {
		return words[0]
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; strings.ContainsFunc(word, unicode.IsSpace) && !strings.Contains(word, "\"") {
			quoted[i] = "\"" + word + "\""
		}
	}
	return strings.Join(quoted, " ")
}

// nextWord splits off text up to a space or comma outside brackets, or text in double quotes.
func nextWord(s diag.Span) (word, rest diag.Span, quoted bool) {
	if inner, isQuoted := strings.CutPrefix(s.Text(), "\""); isQuoted {
		if length := strings.IndexByte(inner, '"'); length >= 0 {
			return s.Source.Span(s.Start+1, s.Start+1+length), s.Source.Span(s.Start+length+2, s.End), true
		}
	}
	word, rest = cutOutside(s, func(r rune) bool { return unicode.IsSpace(r) || r == ',' })
	if strings.HasPrefix(rest.Text(), ",") {
		rest.Start++
	}
	return word, rest, false
}

// ParseSide reads creatures and groups separated by spaces. A name with spaces in it goes in double quotes, or drops them.
func ParseSide(text diag.Span) ([]Spec, error) {
	specs, rest, err := parseSide(text)
	if err == nil && rest.Text() != "" {
		err = rest.Errorf("expected only one side here")
	}
	return specs, err
}

// parseSide reads up to the next vs or then, with which rest starts.
func parseSide(text diag.Span) (specs []Spec, rest diag.Span, err error) {
	for rest = trimmed(text); rest.Text() != ""; {
		word, after, quoted := nextWord(rest)
		if lower := strings.ToLower(word.Text()); !quoted && (lower == "vs" || lower == "vs." || lower == "then") {
			break
		}
		if rest = trimmed(after); word.Text() == "" {
			continue
		}
		spec, err := ParseSpec(word)
		if err != nil {
			return nil, rest, err
		}
		if specs = append(specs, spec); len(specs) > MaxCreatures {
			return nil, rest, word.Errorf("this is past the limit of %d creatures in a fight", MaxCreatures)
		}
	}
	if len(specs) == 0 {
		return nil, rest, text.Source.Span(rest.Start, rest.Start).Errorf("expected a creature here, as in: knight@10 vs ogre@10")
	}
	return specs, rest, nil
}

// ParseFight reads A… vs B… then C….
func ParseFight(src *diag.Source) (*Fight, error) {
	fight := &Fight{Span: src.All()}
	var rest diag.Span
	var err error
	if fight.Left, rest, err = parseSide(src.All()); err != nil {
		return nil, err
	}
	if rest.Text() == "" {
		return nil, fight.Span.Errorf("a fight needs vs between its sides, as in: knight@10 vs ogre@10")
	}
	for rest.Text() != "" {
		word, after, _ := nextWord(rest)
		if strings.EqualFold(word.Text(), "then") == (len(fight.Stages) == 0) {
			return nil, word.Errorf("a fight has one vs, and then before each later fight: party vs goblins then ogre")
		}
		var side []Spec
		if side, rest, err = parseSide(after); err != nil {
			return nil, err
		}
		fight.Stages = append(fight.Stages, side)
	}
	return fight, nil
}
