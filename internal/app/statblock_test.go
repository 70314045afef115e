package app

import "testing"

func TestDiceLike(t *testing.T) {
	session, err := Open(Options{Rules: "starter"})
	if err != nil {
		t.Fatal(err)
	}
	for formula, want := range map[string]string{
		"d6 + d6 + 3": "2d6+3", "randint(0, 2)": "1d3-1", "30d20": "30d20", "7 - d6": "1d6",
		"5": "", "d4 + d6": "", "4d6kh3": "", "2 * d6": "", "d6 + 0.5": "", "max(d6, d6)": "",
	} {
		result, err := session.Eval(EvalRequest{Formula: formula})
		if err != nil {
			t.Fatal(err)
		}
		if got := diceLike(result.Outcomes); got != want {
			t.Errorf("%s: got %q, want %q", formula, got, want)
		}
	}
}
