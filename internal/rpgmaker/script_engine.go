package rpgmaker

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// The engine's objects, as far as formulas can stand for them.

// The objects that scripts can name, besides the battlers.
const (
	variableData = "v"
	variables    = "$gameVariables"
	switches     = "$gameSwitches"
	party        = "$gameParty"
	troopUnit    = "$gameTroop"
)

// engineGlobal matches the names that JavaScript or the engine defines. Any other is an error in a game without plugins.
var engineGlobal = regexp.MustCompile(`^(\$(game|data|plugins)\w*|(Game|Scene|Sprite|Window)_\w+|\w+Manager|Graphics|Input|TouchInput|Utils|` +
	`Array|Boolean|Date|JSON|Number|Object|String|console|eval|isFinite|isNaN|parseFloat|parseInt|window|item|target|sign|value)$`)

func (s *script) variable(n *js.Var) value {
	name := string(n.Data)
	if v, ok := s.locals[name]; ok {
		return v
	}
	switch {
	case name == "a" && s.user != "":
		return object(s.user)
	case (name == "b" || name == "target") && s.user != "":
		return object(s.target)
	case name == variableData && s.user != "", slices.Contains([]string{"Math", variables, switches, party, troopUnit}, name):
		return object(name)
	case name == "undefined" || name == "NaN":
		return undefined
	case name == "Infinity":
		return constant(endless)
	case engineGlobal.MatchString(name):
		return s.unknown(n)
	}
	s.fault = "the engine has no " + name
	return s.throw(yes)
}

func (s *script) isBattler(v value) bool {
	return v.object != "" && (v.object == s.user || v.object == s.target)
}

// isActor is the condition that a battler is an actor.
func (s *script) isActor(who string) string {
	if who == s.user && s.userIsEnemy || who == s.target && s.targetIsEnemy {
		return no
	}
	return who + ".is_actor"
}

// failed reports that a value is missing because the script has already ended in an error, which needs no second note.
func (s *script) failed(v value) bool { return v == undefined && s.thrown != no }

func (s *script) property(n js.IExpr, of value, name string) value {
	switch {
	case s.failed(of):
		return s.throw(yes)
	case of.object == "Math" && (name == "PI" || name == "E"):
		return constant(map[string]float64{"PI": math.Pi, "E": math.E}[name])
	case of.object == variables && name == "_data":
		return object(variableData)
	case strings.HasSuffix(of.object, "Members") && name == "length":
		return between(countMembers(of.object), 0, endless)
	case !s.isBattler(of):
		return s.unknown(n)
	}
	who, stat := of.object, strings.TrimPrefix(name, "_")
	switch {
	case name == "mhp":
		return between(who+".mhp", 1, endless)
	case stat == "hp":
		return between(who+".life", 0, endless)
	case stat == "mp" || stat == "tp" || slices.Contains(params[:], name) || slices.Contains(spParams, name):
		return between(who+"."+stat, 0, endless)
	case slices.Contains(exParams, name):
		return anyNumber(who + "." + name)
	case stat == "level":
		return between(who+".level", 1, endless).unless(not(s.isActor(who)))
	case name == "_actorId" || name == "_classId":
		return between(who+"."+strings.TrimSuffix(stat, "Id")+"_id", 1, endless).unless(not(s.isActor(who)))
	case name == "_enemyId":
		return between(who+".enemy_id", 1, endless).unless(s.isActor(who))
	case name != stat:
		return s.unknown(n)
	}
	s.fault = "the engine's battlers have no " + name
	return undefined
}

// countMembers counts a list such as "$gameParty.aliveMembers".
func countMembers(list string) string {
	side := "member.is_actor"
	if strings.HasPrefix(list, troopUnit) {
		side = not(side)
	}
	switch {
	case strings.HasSuffix(list, "aliveMembers"):
		return call("count", "everyone", side)
	case strings.HasSuffix(list, "deadMembers"):
		return countAnyone(and(side, "member.hp <= 0"))
	}
	return countAnyone(side)
}

func (s *script) index(n *js.IndexExpr) value {
	of := s.expression(n.X)
	if s.failed(of) {
		return s.throw(yes)
	}
	id := s.expression(n.Y)
	if of.object != variableData || !id.fixed() {
		return s.unknown(n)
	}
	name := variable(int(id.low))
	if written, ok := s.locals[name]; ok {
		return written
	}
	return remembered(name)
}

// remembered is a switch, or a variable as v[n] has it: undefined until something has set it.
func remembered(name string) value {
	if strings.Contains(name, "switch") {
		return flag(name)
	}
	return anyNumber(name).unless(not(or(name+" != 0", name+wasSet, "variables_set")))
}

func (s *script) assign(to js.IExpr, v value) value {
	switch to := to.(type) {
	case *js.Var:
		s.locals[string(to.Data)] = s.bind(v, "local")
		return s.locals[string(to.Data)]
	case *js.IndexExpr:
		if of, id := s.expression(to.X), s.expression(to.Y); of.object == variableData && id.fixed() {
			return s.remember(variable(int(id.low)), v)
		}
	}
	s.unknown(to)
	return v
}

// remember sets one of the game's switches or variables.
func (s *script) remember(name string, v value) value {
	s.locals[name] = s.bind(v, "local")
	return s.locals[name]
}

func (s *script) call(n *js.CallExpr) value {
	var args []value
	arguments := func() {
		for _, arg := range n.Args.List {
			args = append(args, s.expression(arg.Value))
		}
	}
	method, ok := n.X.(*js.DotExpr)
	if !ok {
		wrappers := map[string]string{"parseInt": "trunc", "parseFloat": "max", "Number": "max"}
		if same := wrappers[sourceOf(n.X)]; same != "" && len(n.Args.List) > 0 {
			v, _ := s.mathFunction(same, []value{s.expression(n.Args.List[0].Value)})
			return v
		}
		if s.failed(s.expression(n.X)) {
			return s.throw(yes)
		}
		return s.unknown(n)
	}
	of, name := s.expression(method.X), sourceOf(method.Y)
	if s.failed(of) {
		return s.throw(yes)
	}
	arguments()
	var v value
	switch {
	case of.object == "Math":
		v, ok = s.mathFunction(name, args)
	case of.object == "" && name == "clamp" && len(args) == 2:
		s.throw(of.nan)
		v, _ = s.mathFunction("max", []value{of, args[0]})
		v, ok = s.mathFunction("min", []value{v, args[1]})
	case of.object == variables || of.object == switches:
		v, ok = s.memoryMethod(of.object, name, args)
	case of.object == party || of.object == troopUnit:
		v, ok = unitMethod(of.object, name)
	case s.isBattler(of):
		v, ok = s.battlerMethod(of.object, name, args)
	default:
		ok = false
	}
	if !ok {
		return s.unknown(n)
	}
	return v
}

func (s *script) memoryMethod(of, method string, args []value) (value, bool) {
	if len(args) == 0 || !args[0].fixed() {
		return undefined, false
	}
	name := variable(int(args[0].low))
	if of == switches {
		name = gameSwitch(int(args[0].low))
	}
	switch written, changed := s.locals[name]; {
	case method == "value" && changed:
		written.text, written.nan, written.low, written.high = written.orZero(), no, min(0, written.low), max(0, written.high)
		return written, true
	case method == "value" && of == switches:
		return flag(name), true
	case method == "value":
		return anyNumber(name), true
	case method != "setValue" || len(args) < 2:
		return undefined, false
	case of == switches:
		s.remember(name, flag(args[1].truth()))
	default:
		whole, _ := s.mathFunction("floor", args[1:2])
		s.remember(name, whole)
	}
	return undefined, true
}

func unitMethod(unit, method string) (value, bool) {
	switch method {
	case "aliveMembers", "deadMembers":
		return object(unit + "." + method), true
	case "members", "battleMembers":
		return object(unit + ".Members"), true
	case "size":
		return between(countMembers(unit), 0, endless), unit == party
	case "highestLevel":
		return between(partyLevel, 0, endless), unit == party
	case "turnCount":
		return between("fight.round", 0, endless), unit == troopUnit
	case "inBattle":
		return flag(yes), true
	}
	return undefined, false
}

var sideEffects = map[string]int{ // and how many arguments each takes
	"addState": 1, "removeState": 1, "addBuff": 2, "addDebuff": 2, "gainHp": 1, "gainMp": 1, "gainTp": 1, "gainSilentTp": 1, "setHp": 1, "setMp": 1, "setTp": 1,
}

func (s *script) battlerMethod(who, method string, args []value) (value, bool) {
	if len(args) == 0 {
		return s.battlerFact(who, method)
	}
	if count, ok := sideEffects[method]; ok && len(args) >= count && (args[0].fixed() || strings.HasSuffix(method, "p")) {
		s.changes = append(s.changes, sideEffect{who, method, and(s.guard, not(s.thrown)), args})
		return undefined, true
	}
	if !args[0].fixed() {
		return undefined, false
	}
	id := int(args[0].low)
	stat := at(params[:], id)
	up, down := who+".stacks."+stat+"_up", who+".stacks."+stat+"_down"
	switch method {
	case "isStateAffected":
		return flag(s.db.hasState(who, id)), true
	case "isStateResist":
		return flag(keyed(who+".immune", "state", id)), true
	case "stateRate":
		return between(keyed(who+".state_rate", "state", id), 0, endless), true
	case "elementRate":
		return between(keyed(who+".element_rate", "element", id), 0, endless), true
	case "param":
		return between(who+"."+stat, 0, endless), stat != ""
	case "xparam":
		return anyNumber(who + "." + at(exParams, id)), at(exParams, id) != ""
	case "sparam":
		return between(who+"."+at(spParams, id), 0, endless), at(spParams, id) != ""
	case "buff":
		return between(up+" - "+down, -2, 2), stat != ""
	case "isBuffAffected":
		return flag(up + " > 0"), stat != ""
	case "isDebuffAffected":
		return flag(down + " > 0"), stat != ""
	}
	return undefined, false
}

func (s *script) battlerFact(who, method string) (value, bool) {
	facts := map[string]string{
		"isActor": s.isActor(who), "isEnemy": not(s.isActor(who)), "isAlive": who + ".hp > 0", "isDead": who + ".hp <= 0",
		"isDying": who + ".life < " + who + ".mhp / 4", "isGuard": who + ".guards and not " + who + ".stunned",
		"canMove": not(who + ".stunned"), "isRestricted": who + ".restricted > 0",
		"isConfused": who + ".restricted > 0 and not " + who + ".stunned",
	}
	if fact, ok := facts[method]; ok {
		return flag(fact), true
	}
	switch method {
	case "hpRate":
		return between(who+".life / "+who+".mhp", 0, 1), true
	case "mpRate":
		return between(who+".mp / max(1, "+who+".mmp)", 0, 1), true
	case "tpRate":
		return between(who+".tp / 100", 0, 1), true
	case "maxTp":
		return constant(100), true
	case "index":
		return between(who+".place - 1", 0, endless), true
	case "actorId":
		s.throw(not(s.isActor(who)))
		return between(who+".actor_id", 0, endless), true
	case "enemyId":
		s.throw(s.isActor(who))
		return between(who+".enemy_id", 0, endless), true
	}
	return undefined, false
}

// hasState is the condition that a battler has a state.
func (db *database) hasState(who string, id int) string {
	switch s := db.states.get(id); {
	case id == death:
		return who + ".hp <= 0"
	case s == nil:
		return no
	default:
		return who + ".has." + s.key
	}
}

// keyed returns a stat with a key, such as element_rate[element2]. The ruleset declares each key that its text uses.
func keyed(stat, kind string, id int) string {
	return stat + "[" + kind + strconv.Itoa(max(0, id)) + "]"
}
