package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/textfile"
	"github.com/steelyard/steelyard/internal/workspace"
)

// A Failure is the body of every answer that is an error.
type Failure struct {
	Status   int           `json:"status"`
	Message  string        `json:"message" doc:"As the command line would print it, with source lines and carets."`
	Problems []app.Problem `json:"problems" doc:"Each thing that is wrong, with its place."`

	Conflicts []workspace.Conflict `json:"conflicts,omitempty" doc:"For a draft that is refused, where it overlaps the one that is there."`
}

func (f *Failure) Error() string { return f.Message }

// GetStatus makes a Failure a [huma.StatusError].
func (f *Failure) GetStatus() int { return f.Status }

func (f *Failure) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(f.Status)
	_ = json.NewEncoder(w).Encode(f) // the client may have gone
}

func failf(status int, format string, args ...any) *Failure {
	message := fmt.Sprintf(format, args...)
	return &Failure{Status: status, Message: message, Problems: []app.Problem{{Message: message}}}
}

// failureOf gives an error its status. All that a job can find wrong is in the request or the ruleset.
func failureOf(err error) *Failure {
	if known, ok := errors.AsType[*Failure](err); ok {
		return known
	}
	status := http.StatusUnprocessableEntity
	if errors.Is(err, textfile.ErrChanged) || errors.Is(err, workspace.ErrStale) {
		status = http.StatusConflict
	}
	f := &Failure{Status: status, Message: err.Error(), Problems: app.Problems(err)}
	if overlap, ok := errors.AsType[*workspace.OverlapError](err); ok {
		f.Conflicts = overlap.Conflicts
	}
	return f
}

// newFailure shapes the errors that huma finds itself, such as a field of the wrong type.
func newFailure(status int, message string, causes ...error) huma.StatusError {
	if len(causes) == 0 {
		return failf(status, "%s", message)
	}
	f, lines := &Failure{Status: status}, []string{}
	for _, cause := range causes {
		line := fmt.Sprint(cause)
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			line = detail.Location + ": " + detail.Message // its own text repeats the whole body
		}
		lines, f.Problems = append(lines, line), append(f.Problems, app.Problem{Message: line})
	}
	f.Message = strings.Join(lines, "\n")
	return f
}
