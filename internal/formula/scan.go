package formula

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/steelyard/steelyard/internal/diag"
)

type tokenKind int

const (
	tokenEnd tokenKind = iota
	tokenNumber
	tokenName     // with its dots: target.has.poisoned
	tokenSymbol   // operators, brackets, and, or, not
	tokenDice     // the d of 3d6, or dF or d%
	tokenModifier // kh, kl, dh, dl, ro or cs
)

type token struct {
	kind  tokenKind
	text  string
	value float64
	span  diag.Span
}

type scanner struct {
	src         *diag.Source
	token       token
	previousEnd int
	err         error
}

const modifierLetters = `((k[hl]|d[hl]|ro|cs)[0-9]*)`

var (
	// With no count before it, only a bareDice word is dice: df and d6ro are names that a ruleset may use.
	bareDice     = regexp.MustCompile(`^(?i)d[0-9]+(k[hl][0-9]*)?$`)
	countedDice  = regexp.MustCompile(`^(?i)d([0-9]+|f)` + modifierLetters + `*$`)
	modifierWord = regexp.MustCompile(`^(?i)` + modifierLetters + `+$`)
	twoLetters   = []string{"<=", ">=", "==", "!=", "->", "&&", "||", "<>", "=>", "=<", "**", ".."}
)

// IsName reports whether a formula can refer to something called name.
func IsName(name string) bool {
	s := scanner{src: diag.NewSource("", name)}
	s.next()
	return s.token.kind == tokenName && s.token.text == name && !strings.Contains(name, ".")
}

func (s *scanner) fail(span diag.Span, format string, args ...any) {
	if s.err == nil {
		s.err = span.Errorf(format, args...)
	}
	s.token = token{span: s.src.Span(len(s.src.Text), len(s.src.Text))}
}

func (s *scanner) next() {
	before := s.token
	s.previousEnd = before.span.End
	rest := strings.TrimLeftFunc(s.src.Text[s.previousEnd:], unicode.IsSpace)
	start := len(s.src.Text) - len(rest)
	emit := func(kind tokenKind, length int) {
		s.token = token{kind: kind, text: rest[:length], span: s.src.Span(start, start+length)}
	}
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		emit(tokenEnd, 0)
	case digits(rest) > 0 || first == '.' && digits(rest[1:]) > 0:
		emit(tokenNumber, numberLength(rest))
		s.readNumber()
	case first == '_' || unicode.IsLetter(first):
		emit(wordKind(rest, before, start == s.previousEnd))
		s.readWord()
	case len(rest) >= 2 && !strings.HasPrefix(rest, "!==") && slices.Contains(twoLetters, rest[:2]):
		emit(tokenSymbol, 2)
	default:
		emit(tokenSymbol, size)
	}
}

// wordKind tells names from the letters of dice, given the token before the word and whether the two touch.
func wordKind(text string, before token, touches bool) (kind tokenKind, length int) {
	length = nameLength(text)
	word, isD := text[:length], text[0]|0x20 == 'd'
	afterOperand := before.kind == tokenNumber || before.text == ")"
	inDice := touches && (afterOperand || before.kind == tokenDice || before.kind == tokenModifier || before.text == "!")
	switch {
	case isD && length == 1 && strings.HasPrefix(text[1:], "%"):
		return tokenDice, 2
	case isD && (length == 1 && strings.HasPrefix(text[1:], "(") || digits(text[1:]) > 0 && bareDice.MatchString(word)):
		return tokenDice, 1
	case isD && afterOperand && countedDice.MatchString(word):
		if text[1]|0x20 == 'f' {
			return tokenDice, 2
		}
		return tokenDice, 1
	case inDice && modifierWord.MatchString(word):
		return tokenModifier, 2
	}
	for strings.HasPrefix(text[length:], ".") && nameLength(text[length+1:]) > 0 {
		length += 1 + nameLength(text[length+1:])
	}
	return tokenName, length
}

func (s *scanner) readWord() {
	t := &s.token
	if len(t.text) > len("false") {
		return
	}
	switch lower := strings.ToLower(t.text); {
	case lower == "and" || lower == "or" || lower == "not":
		t.kind, t.text = tokenSymbol, lower
	case lower == "true":
		t.kind, t.value = tokenNumber, 1
	case lower == "false":
		t.kind = tokenNumber
	case t.kind == tokenModifier:
		t.text = lower
	}
}

func (s *scanner) readNumber() {
	text, percent := strings.CutSuffix(s.token.text, "%")
	if percent && !strings.ContainsAny(text, "eE") {
		text, percent = text+"e-2", false // 85.5% is then exactly what 0.855 is
	}
	value, err := strconv.ParseFloat(text, 64)
	if percent {
		value /= 100
	}
	s.token.value = value
	if err != nil {
		s.fail(s.token.span, "this number is too large")
	}
}

func digits(text string) int {
	n := 0
	for n < len(text) && '0' <= text[n] && text[n] <= '9' {
		n++
	}
	return n
}

func numberLength(text string) int {
	n := digits(text)
	if strings.HasPrefix(text[n:], ".") && !strings.HasPrefix(text[n:], "..") {
		n += 1 + digits(text[n+1:])
	}
	if n < len(text) && text[n]|0x20 == 'e' {
		exponent := n + 1
		if exponent < len(text) && (text[exponent] == '+' || text[exponent] == '-') {
			exponent++
		}
		if count := digits(text[exponent:]); count > 0 {
			n = exponent + count
		}
	}
	if strings.HasPrefix(text[n:], "%") {
		n++
	}
	return n
}

func nameLength(text string) int {
	end := strings.IndexFunc(text, func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
	if end < 0 {
		return len(text)
	}
	return end
}
