package diag

import (
	"strings"
	"unicode"
)

// LooseName is what is left of a name without case, spaces and punctuation.
func LooseName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
