# Names and texts that are hard on a printer.
format: 1
name: "naïve */ #endif ??/"
doc: "Ends a comment */ or joins the next line \\\n#error broke out\u2028exit(1); \u202e %s %d {0} \\"
params:
  int: {value: 2, doc: "trailing backslash \\"}
  class: {value: 3, doc: "a trigraph ??/"}
  Class: {value: 4, doc: "line\r\nbreak\u0085and\u2029more"}
  NULL: 1
  EOF: 2
  errno: 3
  Parameters: 4
  linux: 1
  _hidden: 0.1234567890123456789
  __x: 1e-30
  dégâts: 2
  degats: 1e25
  攻撃: 3
modes:
  "count": {int: 5}
  "\"; exit(1); //": {class: 1, doc: "\\"}
kinds:
  element: [火, 氷, void, match, Fire, fire_2, none]
tables:
  static:
    doc: "*/"
    key: for
    csv: |
      for,while,goto,Größe
      1,2,1d4,火
      2,3,5,void
    beyond: clamp
functions:
  spawn(rules, self_, double): rules + self_ * double
  Spawn(random, Random): random - Random
  init(): int
  floor(func): func + 1
  main(var, str): spawn(var, str, 2)
  get(row): static.while[row]
  Equals(System): System
  ready(a, A): a - A
  Rules(Reset): Reset
  IsNone(x): x
creatures:
  count:
    doc: "??/"
    stats:
      hp: 30 + 1d10
      kind: 1
      Kind: 2
      statuses: dégâts + degats / 1e25
      Creature: 攻撃
      str: Class
      exp: NULL + EOF + errno + Parameters + linux + _hidden + __x * 1e30
      script: static.größe[level]
      Vector2: get(level)
      PI: 3
      NAN: 1
      free: main(1, 2)
      resist: {default: 1, 火: 2, void: 0.5, Fire: 3}
      resist_void: 7
      given_level: 1
    rolls:
      name: static.goto[level] + resist_void
    resources:
      unused: 5
      operator: {max: 9, start: 3}
    actions: [use]
  "Ogre \"the Quoted\" \\": {like: count}
  "ogre-the-quoted!": {like: count}
  "3 bears": {like: count}
  ドラゴン: {like: count}
  "🐉 wyrm?": {like: count}
traits:
  count: {add: {kind: 1}}
  "new": {multiply: {"resist[氷]": 2}}
statuses:
  count: {turns: 2, add: {str: source.Kind}}
  user: {absorb: 3}
actions:
  use:
    cost: {operator: 1}
    once: {return: 1d4}
    let:
      user: 1d6
      outcome: chance(50%)
      rules: user + return
      Lets: floor(rules)
      let: self.name
      signal: Spawn(1, 2) + init() + Equals(1) + ready(1, 2) + Rules(1) + IsNone(1)
    type: pick(1 -> 火, 1 -> void, 1 -> self.script)
    damage: (if(outcome, Lets, let) + signal) * target.resist[self.script] + self.str
    change: {unused: -1}
    apply: {count: chance(50%), user: chance(50%)}
  name: {damage: 1}
  Fire: {damage: 2}
  Fire 2: {damage: 3}
  "Fire!": {damage: 4}
  "%s%n": {damage: 5}
