package server

import (
	"net/http"
	"os"
	"regexp"
	"testing"

	"github.com/steelyard/steelyard/internal/testenv"
	"github.com/steelyard/steelyard/internal/workspace"
)

// The docs' requests are for starter, except those that need a world.
func TestTheDocsRequestsAreAnswered(t *testing.T) {
	testenv.Long(t)
	starter := serve(t, workspace.Options{Rules: "starter"}, Options{})
	world := serve(t, workspace.Options{Rules: "diku", Bestiary: "../../examples/world"}, Options{})
	for _, example := range []struct{ page, pattern string }{
		{"http.md", "(?m)^\\| `(\\w+)` \\| `(\\{.*\\})` \\|"},
		{"http.md", `curl localhost:7833/api/(\w+) --json '(.*)'`},
		{"embedding.md", "(?s)`POST /api/(\\w+)`.*```json\n(.*?)\n"},
	} {
		text, err := os.ReadFile("../../docs/" + example.page)
		must(t, err)
		requests := regexp.MustCompile(example.pattern).FindAllStringSubmatch(string(text), -1)
		if len(requests) == 0 {
			t.Errorf("%s has nothing like %s", example.page, example.pattern)
		}
		for _, request := range requests {
			s, job, body := starter, request[1], request[2]
			if job == "audit" || job == "relevel" {
				s = world
			}
			if status, answer := s.send("POST /api/"+job, body); status != http.StatusOK {
				t.Errorf("%s: %s %s: got %d %.300s", example.page, job, body, status, answer)
			}
		}
	}
}
