package rpgmaker

import (
	"slices"
	"strconv"
	"strings"
)

// The text of formulas, put together with no more brackets or constants than it needs.

const (
	yes = "true"
	no  = "false"
)

// How tightly a formula holds together, loosest first.
const (
	orLevel = iota
	andLevel
	notLevel
	compareLevel
	sumLevel
	productLevel
	minusLevel
	powerLevel
	atomLevel
)

var operatorLevels = map[string]int{
	"or": orLevel, "and": andLevel, "not": notLevel, "+": sumLevel, "-": sumLevel, "*": productLevel, "/": productLevel, "^": powerLevel,
	"<": compareLevel, "<=": compareLevel, ">": compareLevel, ">=": compareLevel, "==": compareLevel, "!=": compareLevel,
}

// levelOf finds the loosest operator outside brackets. Operators are written between spaces.
func levelOf(text string) int {
	level, depth, start := atomLevel, 0, 0
	if strings.HasPrefix(text, "-") {
		level = minusLevel
	}
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
		case ' ':
			if depth == 0 {
				if found, ok := operatorLevels[text[start:i]]; ok {
					level = min(level, found)
				}
				start = i + 1
			}
		}
	}
	return level
}

// operand puts text in brackets if it is looser than level.
func operand(text string, level int) string {
	if levelOf(text) < level {
		return "(" + text + ")"
	}
	return text
}

func binary(left, operator, right string) string {
	level := operatorLevels[operator]
	if level == compareLevel || level == powerLevel {
		left = operand(left, level+1)
	}
	return operand(left, level) + " " + operator + " " + operand(right, level+1)
}

// chain joins parts by an operator, less those that are neutral or empty.
func chain(operator, neutral, absorbing string, parts []string) string {
	var kept []string
	level := operatorLevels[operator]
	for _, part := range parts {
		switch part {
		case "", neutral:
		case absorbing:
			return absorbing
		default:
			kept = append(kept, part)
		}
	}
	switch len(kept) {
	case 0:
		return neutral
	case 1:
		return kept[0]
	}
	for i := range kept {
		kept[i] = operand(kept[i], level)
	}
	return strings.Join(kept, " "+operator+" ")
}

func and(parts ...string) string     { return chain("and", yes, no, parts) }
func or(parts ...string) string      { return chain("or", no, yes, slices.Compact(slices.Clone(parts))) }
func sum(parts ...string) string     { return chain("+", "0", "", parts) }
func product(parts ...string) string { return chain("*", "1", "0", parts) }

func not(text string) string {
	switch text {
	case yes:
		return no
	case no:
		return yes
	}
	return "not " + operand(text, atomLevel)
}

func minus(text string) string {
	if text == "0" {
		return text
	}
	return "-" + operand(text, atomLevel)
}

func call(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}

func choose(condition, then, otherwise string) string {
	switch {
	case condition == yes || then == otherwise:
		return then
	case condition == no:
		return otherwise
	}
	return call("if", condition, then, otherwise)
}

func chance(p string) string {
	if value, err := strconv.ParseFloat(p, 64); err == nil && (value >= 1 || value <= 0) {
		return strconv.FormatBool(value >= 1)
	}
	return call("chance", p)
}

func decimal(x float64) string { return strconv.FormatFloat(x+0, 'f', -1, 64) }

// named returns a name that ends in an id: state4.
func named(kind string, id int) string { return kind + strconv.Itoa(max(0, id)) }

// decide returns a condition that is already known.
func decide(holds bool) string { return strconv.FormatBool(holds) }
