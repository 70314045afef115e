package app

import (
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// A Problem is something wrong with the input, and where it is.
type Problem struct {
	File    string   `json:"file,omitempty" doc:"A file, or the name of the request's field; absent if the problem has no place."`
	Line    int      `json:"line,omitempty" doc:"Counted from 1."`
	Column  int      `json:"column,omitempty" doc:"Counted from 1, in characters."`
	Message string   `json:"message"`
	Notes   []string `json:"notes,omitempty" doc:"Further lines of context."`
}

// Problems returns the JSON form of each error that err holds.
func Problems(err error) []Problem {
	problems := []Problem{}
	for _, e := range diag.Flatten(err) {
		problem := Problem{Message: e.Message, Notes: e.Notes}
		if e.Span.Source != nil {
			at := e.Span.Position()
			problem.File, problem.Line, problem.Column = at.File, at.Line, at.Column
		}
		problems = append(problems, problem)
	}
	return problems
}

// String returns the problem on one line.
func (p Problem) String() string {
	text := strings.Join(append([]string{p.Message}, p.Notes...), "; ")
	if p.File == "" {
		return text
	}
	return diag.Position{File: p.File, Line: p.Line, Column: p.Column}.String() + ": " + text
}
