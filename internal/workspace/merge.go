package workspace

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A Conflict is some lines that two people changed differently.
type Conflict struct {
	Line   int    `json:"line" doc:"Where they start in the text that has mine."`
	Mine   string `json:"mine"`
	Theirs string `json:"theirs"`
}

// A merged text has the changes of two people. Its two forms differ only in the conflicts.
type merged struct {
	mine, theirs string
	conflicts    []Conflict
}

// A hunk puts text in place of the lines of a base from start up to end.
type hunk struct {
	start, end int
	text       string
	mine       bool
}

// merge brings together two texts that were each edited from base.
func merge(base, mine, theirs string) merged {
	switch {
	case theirs == base || theirs == mine:
		return merged{mine, mine, nil}
	case mine == base:
		return merged{theirs, theirs, nil}
	}
	lines := slices.Collect(strings.Lines(base))
	hunks := append(hunksOf(lines, mine, true), hunksOf(lines, theirs, false)...)
	slices.SortStableFunc(hunks, func(a, b hunk) int { return cmp.Or(a.start-b.start, a.end-b.end) })

	var withMine, withTheirs strings.Builder
	var conflicts []Conflict
	write := func(mine, theirs string) {
		withMine.WriteString(mine)
		withTheirs.WriteString(theirs)
	}
	done := 0
	for len(hunks) > 0 {
		start, end, n := hunks[0].start, hunks[0].end, 1
		for ; n < len(hunks) && (hunks[n].start < end || hunks[n].end == start); n++ {
			end = max(end, hunks[n].end)
		}
		same := strings.Join(lines[done:start], "")
		write(same, same)
		was := strings.Join(lines[start:end], "")
		a, b := applied(lines, start, end, hunks[:n], true), applied(lines, start, end, hunks[:n], false)
		if both, ok := mergeWithin(was, a, b); ok {
			write(both, both)
		} else {
			conflicts = append(conflicts, Conflict{1 + strings.Count(withMine.String(), "\n"), a, b})
			write(a, b)
		}
		done, hunks = end, hunks[n:]
	}
	rest := strings.Join(lines[done:], "")
	write(rest, rest)
	return merged{withMine.String(), withTheirs.String(), conflicts}
}

// hunksOf lists what makes text of base. Lines that changed one for one get a hunk each,
// so that two columns of a table merge.
func hunksOf(base []string, text string, mine bool) (hunks []hunk) {
	lines := slices.Collect(strings.Lines(text))
	for _, d := range lcs.DiffLines(base, lines) {
		replacement := lines[d.ReplStart:d.ReplEnd]
		if len(replacement) != d.End-d.Start {
			hunks = append(hunks, hunk{d.Start, d.End, strings.Join(replacement, ""), mine})
			continue
		}
		for i, line := range replacement {
			hunks = append(hunks, hunk{d.Start + i, d.Start + i + 1, line, mine})
		}
	}
	return hunks
}

// applied returns some lines of a base with one person's hunks.
func applied(base []string, start, end int, hunks []hunk, mine bool) string {
	var parts []string
	for _, h := range hunks {
		if h.mine == mine {
			parts, start = append(append(parts, base[start:h.start]...), h.text), h.end
		}
	}
	return strings.Join(append(parts, base[start:end]...), "")
}

// A word is never split, or 195 as 295 and as 199 would merge into 299.
var wordPattern = regexp.MustCompile(`(?s)[\pL\pN_.%+-]+|.`)

// mergeWithin merges one stretch of lines. If both people changed it, it must be a single line, changed in places apart.
func mergeWithin(base, mine, theirs string) (both string, ok bool) {
	switch {
	case theirs == base || theirs == mine:
		return mine, true
	case mine == base:
		return theirs, true
	case !isOneLine(base) || !isOneLine(mine) || !isOneLine(theirs):
		return "", false
	}
	first, second := changeIn(base, mine), changeIn(base, theirs)
	if first.start > second.start {
		first, second = second, first
	}
	// Only a comma between two changes may be a decimal mark: 1,5 as 2,5 and as 1,7.
	if first.end >= second.start || base[first.end:second.start] == "," && strings.ContainsAny(base, `;"|`+"\t") {
		return "", false
	}
	return base[:first.start] + first.text + base[first.end:second.start] + second.text + base[second.end:], true
}

func isOneLine(text string) bool {
	return text != "" && !strings.Contains(strings.TrimSuffix(text, "\n"), "\n")
}

// changeIn returns the one run of words that makes line of base, in bytes of base.
func changeIn(base, line string) hunk {
	a, b := wordPattern.FindAllString(base, -1), wordPattern.FindAllString(line, -1)
	start, end := 0, len(base)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		start, a, b = start+len(a[0]), a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		end, a, b = end-len(a[len(a)-1]), a[:len(a)-1], b[:len(b)-1]
	}
	return hunk{start: start, end: end, text: strings.Join(b, "")}
}
