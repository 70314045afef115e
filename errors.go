package steelyard

import (
	"errors"

	"github.com/steelyard/steelyard/internal/diag"
)

// ErrUnusable is wrapped by the error of an action that is refused. The fight is as it was, and may go on.
var ErrUnusable = errors.New("the action cannot be used")

// An Error is one or more faults in a ruleset, a save or an argument. Its text shows each with its source line.
type Error struct {
	Problems []Problem
	cause    error
}

// A Problem is one fault. Line and Column count from 1, and are 0 if it has no place.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

func (e *Error) Error() string {
	if e.cause == nil {
		return "steelyard: error"
	}
	return e.cause.Error()
}

// Unwrap returns the underlying error.
func (e *Error) Unwrap() error { return e.cause }

// exported turns any error into an *Error. It passes nil through.
func exported(err error) error {
	if err == nil {
		return nil
	}
	e := &Error{cause: err}
	for _, one := range diag.Flatten(err) {
		at := one.Span.Position()
		e.Problems = append(e.Problems, Problem{at.File, at.Line, at.Column, one.Message})
	}
	return e
}

func errorf(format string, args ...any) error { return exported(diag.Span{}.Errorf(format, args...)) }
