//go:build js && wasm

// Wasm is the public API compiled for JavaScript. src/steelyard.ts is its only caller.
//
// It offers one function, from a method's name and a request in JSON to a response in JSON.
// Rulesets and fights stay on this side, under numbers; creatures and random states travel whole.
package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"syscall/js"

	"github.com/steelyard/steelyard"
)

func main() {
	e := &engine{rulesets: map[int]*steelyard.Ruleset{}, fights: map[int]*steelyard.Fight{}}
	js.Global().Set("steelyardEngine", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return string(e.answer(args[0].String(), []byte(args[1].String())))
	}))
	select {}
}

type response struct {
	Result  any      `json:"result"`
	Random  *state   `json:"random,omitempty"`
	Failure *failure `json:"failure,omitempty"`
}

type failure struct {
	Code     string              `json:"code"`
	Message  string              `json:"message"`
	Problems []steelyard.Problem `json:"problems"`
}

// A state is that of a [rand.PCG], in strings because JavaScript's numbers have too few bits.
type state struct {
	High uint64 `json:"high,string"`
	Low  uint64 `json:"low,string"`
}

func (s *state) Uint64() uint64 {
	pcg := rand.NewPCG(s.High, s.Low)
	number := pcg.Uint64()
	data, _ := pcg.MarshalBinary() // "pcg:" and the two halves; it cannot fail
	s.High, s.Low = binary.BigEndian.Uint64(data[4:]), binary.BigEndian.Uint64(data[12:])
	return number
}

func (e *engine) answer(method string, text []byte) []byte {
	var q request
	var result any
	err := decode(text, &q)
	if err == nil {
		result, err = e.call(method, &q)
	}
	if err == nil {
		if text, err = json.Marshal(response{Result: result, Random: q.Random}); err == nil {
			return text
		}
	}
	f := &failure{Code: "invalid", Message: err.Error(), Problems: []steelyard.Problem{{Message: err.Error()}}}
	if placed, ok := errors.AsType[*steelyard.Error](err); ok {
		f.Problems = placed.Problems
	}
	if errors.Is(err, steelyard.ErrUnusable) {
		f.Code = "unusable"
	} else if errors.Is(err, steelyard.ErrTooLarge) {
		f.Code = "too_large"
	}
	text, _ = json.Marshal(response{Failure: f, Random: q.Random}) // only strings and whole numbers
	return text
}

func decode(text []byte, q *request) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(q); err != nil {
		return fmt.Errorf("an argument is wrong: %w", err)
	}
	return nil
}
