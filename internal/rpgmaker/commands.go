package rpgmaker

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/project"
)

// The codes of event commands.
const (
	showChoices     = 102
	branch          = 111
	loop            = 112
	exitEvent       = 115
	commonEventCall = 117
	controlSwitches = 121
	controlVariable = 122
	changeItems     = 126
	actorHP         = 311
	actorMP         = 312
	actorState      = 313
	actorRecover    = 314
	actorParam      = 317
	actorSkill      = 318
	actorTP         = 326
	enemyHP         = 331
	enemyMP         = 332
	enemyState      = 333
	enemyRecover    = 334
	enemyAppear     = 335
	enemyTransform  = 336
	forceAction     = 339
	abortBattle     = 340
	enemyTP         = 342
	gameOver        = 353
	scriptCall      = 355
	pluginCommand   = 356
	mzPluginCommand = 357
	whenChoice      = 402
	whenCancel      = 403
	elseBranch      = 411
	scriptLine      = 655
)

// notFollowed are the commands that can change a battle and are not translated. Any other that is
// not named above shows or plays something, or belongs to the map.
var notFollowed = map[int]string{
	103: "Input Number", 104: "Select Item", 119: "Jump to Label", 124: "Control Timer", 129: "Change Party Member",
	315: "Change EXP", 316: "Change Level", 319: "Change Equipment", 321: "Change Class", 354: "Return to Title Screen",
}

// Limits on one list of commands.
const (
	maxNesting = 24
	maxRange   = 200 // switches or variables that one command sets
)

// A commandReader turns one list of commands into steps.
type commandReader struct {
	*translator
	of    *entry
	depth int
	read  int
}

func (t *translator) readCommands(of *entry, commands []command) []step {
	return (&commandReader{translator: t, of: of}).block(commands, nil)
}

// inside returns the commands that are indented under the first, and those after them.
func inside(commands []command) (body, rest []command) {
	end := 1
	for end < len(commands) && commands[end].Indent > commands[0].Indent {
		end++
	}
	return commands[1:end], commands[end:]
}

func exits(commands []command) bool {
	return slices.ContainsFunc(commands, func(c command) bool { return c.Code.int() == exitEvent })
}

// block reads commands, and then the lists in after, unless it comes to Exit Event Processing.
func (r *commandReader) block(commands []command, after [][]command) (steps []step) {
	if r.depth++; r.depth > maxNesting || r.read > 100*maxSteps {
		r.depth--
		return []step{{note: "branches that are nested too deeply"}}
	}
	defer func() { r.depth-- }()
	for len(commands) > 0 || len(after) > 0 {
		if len(commands) == 0 {
			commands, after = after[0], after[1:]
			continue
		}
		r.read++
		c := &commands[0]
		body, rest := inside(commands)
		var other []command
		s := step{formula: yes}
		switch commands = rest; c.Code.int() {
		case exitEvent:
			return steps
		case branch:
			if s.formula, s.note = r.condition(c); len(rest) > 0 && rest[0].Code.int() == elseBranch {
				other, commands = inside(rest)
			}
		case loop:
			s.note = "a loop, which runs once"
		case showChoices:
			s.note = "the player's answer to a choice, which is taken to be the first"
			for first := true; len(commands) > 0 && slices.Contains([]int{whenChoice, whenCancel}, commands[0].Code.int()); first = false {
				var answer []command
				if answer, commands = inside(commands); first {
					body = answer
				} else {
					other = append(slices.Clip(other), answer...)
				}
			}
		default:
			steps = append(steps, r.command(c, rest)...)
			continue
		}
		// What follows a branch that may exit becomes part of both its ways.
		if exits(body) || exits(other) {
			after = append([][]command{commands}, after...)
			s.then, s.orElse = r.block(body, after), r.block(other, after)
			return append(steps, s)
		}
		s.then, s.orElse = r.block(body, nil), r.block(other, nil)
		steps = append(steps, s)
	}
	return steps
}

// command reads one that has nothing under it. following are the commands after it.
func (r *commandReader) command(c *command, following []command) []step {
	leftOut := func(what string) []step {
		return []step{{note: what}}
	}
	switch code := c.Code.int(); code {
	case commonEventCall:
		return r.callOf(c)
	case controlSwitches, controlVariable:
		return r.assignments(c)
	case scriptCall:
		code := c.text(0)
		for i := 0; i < len(following) && following[i].Code.int() == scriptLine && len(code) < 200; i++ {
			code += " " + following[i].text(0)
		}
		r.report(project.NotTranslated, r.of, c.Code, "a script call is left out of battles: %s", excerpt(code))
		return leftOut("a script call: " + excerpt(code))
	case pluginCommand:
		name, _, _ := strings.Cut(strings.TrimSpace(c.text(0)), " ")
		return leftOut("the plugin command " + excerpt(name))
	case mzPluginCommand:
		return leftOut("the plugin command " + excerpt(c.text(0)+" "+c.text(1)))
	default:
		if name := notFollowed[code]; name != "" {
			return leftOut("the command " + name)
		}
	}
	if s := r.battleCommand(c); s.act != nil || s.note != "" {
		s.wounds = r.wounds(c)
		return []step{s}
	}
	return nil
}

func (r *commandReader) callOf(c *command) []step {
	event := mustExist(r.translator, r.events, "event", c.int(0), r.of, c.Code, "a command")
	if event == nil {
		return nil
	}
	reading := 0
	for _, routine := range r.common {
		if routine.reading {
			reading++
		}
	}
	if reading > maxNesting || r.routineOf(event).reading {
		return []step{{note: "a call of " + event.String() + ", which goes round in a circle or too deep"}}
	}
	return []step{{call: event}}
}

func (r *commandReader) assignments(c *command) (steps []step) {
	first, last := c.int(0), c.int(1)
	if last-first >= maxRange {
		last = first + maxRange - 1
		steps = append(steps, step{note: "all but the first " + named("", maxRange) + " switches or variables that one command sets"})
	}
	for id := max(1, first); id <= last; id++ {
		s := step{sets: gameSwitch(id), formula: decide(c.int(2) == 0)}
		if c.Code.int() == controlVariable {
			var v value
			s.sets = variable(id)
			v, s.note = r.operand(c)
			if operator := at([]string{1: "+", "-", "*", "/", "%"}, c.int(2)); operator != "" {
				v = arithmetic(anyNumber(s.sets), operator, v)
			}
			s.formula = call("floor", call("clamp", v.orZero(), "-1e15", "1e15"))
			if v.fixed() {
				s.formula = decimal(float64(int64(v.low)))
			}
		}
		r.write(s.sets)
		steps = append(steps, s)
	}
	return steps
}

// operand returns the value that Control Variables works with, and what is left out of it.
func (r *commandReader) operand(c *command) (value, string) {
	switch c.int(3) {
	case 0:
		return constant(c.number(4)), ""
	case 1:
		return anyNumber(variable(c.int(4))), ""
	case 2:
		low, high := c.number(4), max(c.number(4), c.number(5))
		return between(call("randint", decimal(low), decimal(high)), low, high), ""
	case 3:
		if text := r.gameData(c.int(4), c.int(5), c.int(6)); text != "" {
			return anyNumber(text), ""
		}
		return constant(0), "game data from outside the battle, which is taken as 0"
	}
	s := r.script(c.text(4), scriptUse{inline: true})
	return anyNumber(s.number()), scriptNote(s, c.text(4), "0")
}

func scriptNote(s *script, code, taken string) string {
	if s.fault == "" && len(s.skipped) == 0 && len(s.locals) == 0 {
		return ""
	}
	return "a script, which is taken as " + choose(decide(s.thrown == no), "only a value", taken) + ": " + excerpt(code)
}

func isActorNumber(who, id string) string { return who + ".actor_id == " + id }

func isEnemyAt(who string, index int) string {
	return and(not(who+".is_actor"), who+".place == "+named("", index+1))
}

func (r *commandReader) gameData(kind, id, which int) string {
	const item, actor, enemy, partyMember, other = 0, 3, 4, 6, 7
	stats := slices.Concat([]string{"life", "mp"}, params[:], []string{choose(decide(r.mz), "tp", "")})
	switch {
	case kind == item && r.items.get(id) != nil && r.items.get(id).inBattle():
		return r.carriedCount(id)
	case kind == actor && at(append([]string{"level", ""}, stats...), which) != "":
		return sumOfAnyone("member."+append([]string{"level", ""}, stats...)[which], isActorNumber("member", named("", id)))
	case kind == enemy && at(stats, which) != "":
		return sumOfAnyone("member."+stats[which], isEnemyAt("member", id))
	case kind == partyMember:
		return sumOfAnyone("member.actor_id", "member.is_actor and member.place == "+named("", id+1))
	case kind == other && id == 1:
		return countMembers(party)
	}
	return ""
}

func (r *commandReader) carriedCount(id int) string {
	return highestOfAnyone(named("member.item", id), "member.is_actor")
}

// condition returns that of a branch, and what is left out of it.
func (r *commandReader) condition(c *command) (formula, note string) {
	const onSwitch, onVariable, onActor, onEnemy, onItem, onScript = 0, 1, 4, 5, 8, 12
	someone := func(parts ...string) string {
		if and(parts...) == no {
			return no
		}
		return countAnyone(and(parts...)) + " > 0"
	}
	actor := isActorNumber("member", named("", c.int(1)))
	switch kind := c.int(0); {
	case kind == onSwitch:
		return choose(decide(c.int(2) == 0), gameSwitch(c.int(1)), not(gameSwitch(c.int(1)))), ""
	case kind == onVariable && at(comparisons, c.int(4)) != "":
		return binary(variable(c.int(1)), comparisons[c.int(4)], choose(decide(c.int(2) == 0), decimal(c.number(3)), variable(c.int(3)))), ""
	case kind == onActor && c.int(2) == 0:
		return someone(actor), ""
	case kind == onActor && c.int(2) == 1:
		return decide(r.actors.get(c.int(1)) != nil && r.actors.get(c.int(1)).Name == c.text(3)), ""
	case kind == onActor && c.int(2) == 2:
		return decide(r.actors.get(c.int(1)) != nil && r.actors.get(c.int(1)).ClassID.int() == c.int(3)), ""
	case kind == onActor && c.int(2) == 6:
		return someone(actor, r.hasState("member", c.int(3))), ""
	case kind == onEnemy && c.int(2) == 0:
		return call("count", "everyone", isEnemyAt("member", c.int(1))) + " > 0", ""
	case kind == onEnemy:
		return someone(isEnemyAt("member", c.int(1)), r.hasState("member", c.int(3))), ""
	case kind == onItem && r.gameData(0, c.int(1), 0) != "":
		return r.carriedCount(c.int(1)) + " > 0", ""
	case kind == onScript:
		s := r.script(c.text(1), scriptUse{inline: true})
		return s.condition(), scriptNote(s, c.text(1), "false")
	}
	return no, "a branch on something that battles here do not keep, such as gold, gear or the timer, which is taken as false"
}

var comparisons = []string{"==", ">=", "<=", ">", "<", "!="}
