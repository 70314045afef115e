package app

import (
	"math"
	"strconv"
	"testing"
)

func TestReplaysAreTheFightsThatWereCounted(t *testing.T) {
	const fights = 40
	session, err := Open(Options{Rules: "starter"})
	if err != nil {
		t.Fatal(err)
	}
	sides, solving := Sides{Fight: "party vs crypt", Level: new(10.0)}, Solving{Fights: fights, Seed: new(uint64(7))}
	bulk, err := session.Fight(t.Context(), FightRequest{Sides: sides, Solving: solving})
	if err != nil {
		t.Fatal(err)
	}
	wins, rounds := 0.0, 0.0
	for number := 1; number <= fights; number++ {
		replay, err := session.Replay(t.Context(), ReplayRequest{Sides: sides, Solving: solving, Replay: strconv.Itoa(number)})
		if err != nil {
			t.Fatal(err)
		}
		if rounds += float64(replay.Rounds); replay.Outcome == OutcomeWin {
			wins++
		}
	}
	if wins/fights != bulk.Win || math.Abs(rounds/fights-bulk.Rounds.Mean) > 1e-9 {
		t.Errorf("the replays won %v in %v rounds; the bulk run %v in %v", wins/fights, rounds/fights, bulk.Win, bulk.Rounds.Mean)
	}

	solving = Solving{Margin: 0.012}
	if bulk, err = session.Fight(t.Context(), FightRequest{Sides: sides, Solving: solving}); err != nil {
		t.Fatal(err)
	}
	if worst, err := session.Replay(t.Context(), ReplayRequest{Sides: sides, Solving: solving, Replay: "worst"}); err != nil || worst.Among != bulk.Fights {
		t.Errorf("the worst was not sought among the %d fights counted: %v", bulk.Fights, err)
	}
}
