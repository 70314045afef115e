package formula

import (
	"fmt"
	"strings"
)

const diceUsage = "write 3d6, 2d(x+1), 4dF or d%, and after it ! to explode, kh3 or kl3 to keep, dh1 or dl1 to drop, ro<=2 to reroll once, or cs>=7 to count"

// dice parses from a die's d to the last of its modifiers.
func (p *parser) dice(start int, count *Expr) *Expr {
	d := p.token
	p.next()
	var m modifiers
	unused := Number(0, d.span)
	args := []*Expr{count, nil, unused, unused, unused}
	switch t := p.token; {
	case d.text[1:] == "%":
		args[argSides] = Number(100, d.span)
	case d.text[1:] != "":
		args[argSides], m.fate = Number(3, d.span), true
	case t.kind == tokenNumber && strings.HasSuffix(t.text, "%"):
		p.fail(t.span, "a die cannot have %s sides: for a roll as a percentage, divide it by 100", t.text)
		return count
	default:
		args[argSides] = p.operand("the number of sides")
	}
	for p.token.kind == tokenModifier || p.token.text == "!" && p.touches() {
		p.modifier(&m, args)
	}
	if m == (modifiers{}) {
		return p.node(opDice, start, args[:argKeep]...)
	}
	e := p.node(opPool, start, args...)
	e.modifiers = &m
	return e
}

// touches reports whether no space comes before the token.
func (p *parser) touches() bool { return p.token.span.Start == p.previousEnd }

// touchesOperand reports whether a number or a bracket comes next, with no space.
func (p *parser) touchesOperand() bool {
	return p.touches() && (p.token.kind == tokenNumber || p.token.text == "(")
}

func (p *parser) modifier(m *modifiers, args []*Expr) {
	mark := p.token
	p.next()
	var repeated bool
	switch mark.text {
	case "!":
		repeated, m.explode = m.explode, true
	case "ro":
		repeated = m.reroll != noTest
		m.reroll, args[argReroll] = p.faceTest(mark)
	case "cs":
		repeated = m.success != noTest
		m.success, args[argSuccess] = p.faceTest(mark)
	default:
		repeated, m.keep = m.keep != "", mark.text
		args[argKeep] = Number(1, mark.span)
		if p.touchesOperand() {
			args[argKeep] = p.operand("a number of dice")
		}
	}
	switch {
	case repeated:
		p.fail(mark.span, "dice take at most one !, one ro, one cs, and one of kh, kl, dh and dl")
	case m.explode && m.keep != "":
		p.fail(mark.span, "exploding dice cannot be kept or dropped, since games differ on whether an extra die stands alone: for the better of two, write max(d8!, d6!)")
	}
}

// faceTest parses which faces ro or cs means: a comparison, or one face.
func (p *parser) faceTest(mark token) (op, *Expr) {
	test := opEqual
	switch operator := infix[p.token.text]; {
	case operator.bind == bindCompare:
		test = operator.op
		p.next()
	case p.accept("="), p.touchesOperand():
	default:
		p.fail(mark.span, "say which faces %[1]s means, as in %[1]s<=2 or %[1]s>=5", mark.text)
	}
	if p.token.kind == tokenName {
		return test, p.named()
	}
	start := p.token.span.Start
	if p.accept("-") {
		face := p.operand("a face")
		return test, p.node(opNegate, start, face)
	}
	return test, p.operand("a face")
}

// Notes points out what in e is read otherwise by other dice rollers.
func (e *Expr) Notes() (notes []string) {
	e.Walk(func(e *Expr) {
		if e.op < opLess {
			return
		}
		dice, face := e.Args[0], e.Args[1]
		if dice.op != opDice && (dice.op != opPool || dice.modifiers.success != noTest || dice.modifiers.keep != "") {
			return
		}
		count, sides := dice.Args[argCount], dice.Args[argSides]
		single := count.op == opConst && count.value < 2
		if single || face.op != opConst || sides.op == opConst && face.value > sides.value {
			return
		}
		notes = append(notes, fmt.Sprintf("%s compares the sum of the dice. To count the dice that pass, write %scs%s%s.", e, dice, comparisonSymbols[e.op], face))
	})
	return notes
}
