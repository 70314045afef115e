# Rules whose meaning is easy to get nearly right.
format: 1
name: corners
params:
  legacy: {value: 0, min: 0, max: 1, step: 1}
  might: 4
  zero: 0
modes:
  legacy: {legacy: 1, zero: 2}
kinds:
  element: [fire, ice]
  class: [brute, sage]
tables:
  growth:
    key: [class, level]
    between: linear
    beyond: extend
    csv: |
      class,level,hp,weapon,note
      brute,1,30,1d4,any text
      brute,10,95.5,7,
      brute,12,120,9,
      sage,1,20,2,
      sage,20,60,2d6kh1,
  grid:
    key: [x, y]
    between: step
    csv: |
      x,y,value
      0.3,1,1
      0.3,5,
      2,1,3
  single:
    key: n
    beyond: extend
    csv: |
      n,value,word
      3,7,fire
functions:
  rounding(x, y): floor(x * 29%) + 100 * ceil(x / y) + 1e4 * round(x * y) + 1e7 * trunc(x / 3)
  large(x): floor(57% * 1e8 * x) + (63 <= 70% * 90)
  remainder(x, y): mod(x, y) + mod(x * 0.1, 0.1)
  curve(x, y): x ^ y
  natural(x): exp(x / 7) + ln(x) + sqrt(x)
  tiny(x): exp(-x * 3)
  soft(x, y): limit(x, y) + clamp(x, y, 3) + min(x, y, 2) - max(x) + abs(-x)
  compare(x, y): (x < y) + 2 * (x <= y) + 4 * (x > y) + 8 * (x >= y) + 16 * (x == y) + 32 * (x != y) + 64 * (not x)
  order(x): d6 - 10 * d6 + 100 * if(d2 == 1, d4 - d8, d10) - (d3)d(d4 + x)
  pools(x): (x)d6kh2 + 4d6dl1 - 3d8dh1 + 2d20kl1 + 2d4! + 2d6ro<=2 + 5d10cs>=7 + 4dF + d% + 4d6ro1kh3cs!=4
  picks(x, y): pick(x -> d4, pick(1 -> y, 2 -> 0) -> -d4, 0 -> 99) + randint(y, x)
  twice(x): x + x
  usual(x): mean(x)
  averages(x): mean(3d3kh2) + mean(max(x, 3d6)) + mean(pick(1 -> 2, 0 -> 5, 3 -> chance(25%))) + mean(1d2!) + mean(d6 * mean(d4))
creatures:
  base:
    level: 1d2
    stats:
      hp: growth.hp[class, level] + 2d6
      armour: if(legacy, luck, 0)
      grit: 1d4
      luck: 10 * 1d3
      class: brute
      might: might + 1
      worth: floor(mean(hp)) + usual(grit) + mean(weapon)
      resist: {default: 1d3, fire: 1d4}
      damage_taken: {fire: 50%, ice: -1}
    rolls:
      weapon: growth.weapon[class, level] + might
    resources:
      mana: {max: 10, start: 4d6, min: -3}
    actions: [strike]
  sage:
    like: base
    with: {robed: not legacy}
    stats:
      class: sage
      ward: 2
      weapon: 3
    rolls:
      weapon: null
    resources:
      mana: null
    locked: {worth: it follows}
traits:
  robed: {add: {resist: 1, grit: luck / 10}}
  elite: {multiply: {hp: 1.5, weapon: 2}, add: {level: 2}}
  frosty: {set: {"resist[ice]": resist + 5}}
  crossed: {add: {luck: grit}}
  fixed: {set: {grit: 3, weapon: 1d2}}
  swapped: {set: {grit: grit * 2}}
  raging: {resources: {rage: {max: 5, start: 1d4}}}
statuses:
  marked: {max_stacks: might, turns: 1d3, add: {might: stacks * source.weapon, "resist[ice]": 1}, multiply: {damage_taken: 1.5}}
  shield: {absorb: source.grit + 1d4}
  hidden: {ends_on: [action], set: {weapon: 2 * self.weapon}}
  dozing: {ends_on: [damage_taken, damage_dealt], add: {max_hp: fight.allies}}
  cursed: {when: self.grit > 1, stays: true, turns: 2 * stacks, add: {max_hp: -9 * stacks, max_mana: -4}}
actions:
  strike:
    let:
      old: 1d6 / zero
      warded: 1d6 + target.ward
      idle: 1d6 / 0
      element: pick(1 -> fire, 1 -> ice)
    type: element
    damage: self.weapon + if(legacy, old, 0) + if(target.class == sage, warded, 1d6) + target.resist[element] + twice(d4)
    drain: 50%
    apply: {marked: {when: chance(70%), stacks: 1d3 - 1}}
  storm:
    target: everyone
    when: chance(80%) and target.grit > 1
    once: {roll: 2d6, spare: 1d4}
    cost: {hp: roll / 2}
    repeat: 1d3 - 1
    cooldown: roll
    damage: {fire: roll * fight.enemies / action.targets, ice: 1d2 + fight.round}
    change: {mana: 1d6 - target.mana, rage: 2}
    self: {damage: 1d2, heal: turn.actions, apply: hidden}
  guard:
    target: ally
    when: chance(75%)
    cost: {mana: 0.5 * self.might}
    heal: 1d6 + trigger.damage
    remove: {marked: chance(50%)}
    apply: {shield: true, dozing: {turns: 1d2 - 1}}
  flurry:
    repeat: 4
    damage: 1d12 + target.stacks.marked + 3 * self.has.hidden
    self: {change: {mana: 1}, remove: [hidden]}
  raise:
    target: fallen_ally
    requires: self.place > 0
    cost: {potions: 1}
    revive: chance(60%)
    heal: 1d4 + sum(enemies, member.level) + self.potions
    change: {mana: 2}
    apply: {cursed: true, shield: true}
  wither:
    damage: target.turns.cursed + target.standing + trigger.reaction
    change: {mana: -1d12}
    apply: {cursed: {stacks: 1d4 - 2}}
groups:
  band: {members: [base, sage], resources: {potions: 3}}
ladders:
  climb:
    when: not legacy
    tier: clamp(level / 5 + modifier + pick(1 -> -1, 2 -> 0), -1, 1)
    class: if(chance(20%), heavy, class)
    pools:
      light: {-1: [guard], 0: [strike, flurry], 1: [storm]}
      heavy: {-1: [storm], 0: [storm], 1: [storm, flurry, strike]}
rewards:
  wards: target.ward * 2
  loot: chance(50%) * target.weapon
  exp:
    value: (target.hp + target.mana + target.level - self.level) / fight.allies
    next_level: 100 * self.level ^ 1.5
