package diag

import (
	"fmt"
	"slices"
	"strings"
)

// Suggest returns ` (did you mean "x"?)` for the choice nearest to word, or "" if none is near.
func Suggest(word string, choices []string) string {
	if nearest := Nearest(word, choices); nearest != "" {
		return fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return ""
}

// Nearest returns the choice that word is most likely a slip for, or "" if none is near.
func Nearest(word string, choices []string) string {
	const longestWord = 64
	if len(word) > longestWord {
		return ""
	}
	typed := []rune(strings.ToLower(word))
	nearest, least := "", max(1, (len(typed)+1)/3)+1
	for _, choice := range choices {
		candidate := []rune(strings.ToLower(choice))
		if gap := len(candidate) - len(typed); gap > least || -gap > least || choice == word {
			continue
		}
		if d := editDistance(typed, candidate); d < max(len(typed), len(candidate)) &&
			(d < least || d == least && nearest != "" && choice < nearest) {
			nearest, least = choice, d
		}
	}
	return nearest
}

// Choices is [Suggest] followed by the valid choices, for the end of a message.
func Choices(word string, choices []string) string {
	const most = 24
	if len(choices) == 0 {
		return "; there are none"
	}
	listed := slices.Clone(choices[:min(len(choices), most)])
	if len(choices) > most {
		listed = append(listed, fmt.Sprintf("and %d more", len(choices)-most))
	}
	return Suggest(word, choices) + "; choose from " + strings.Join(listed, ", ")
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range b {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
