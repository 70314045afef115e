# Nearly free of chance, so that tests can work out each fight by hand.
# The saves in testdata/saves were made under it: add to it, and take nothing away.
format: 1
params:
  edge: 0
modes:
  sharp: {edge: 5}
kinds:
  element: [fire, ice]
creatures:
  hero:
    stats:
      hp: 100
      power: 10
      element: fire
      initiative: 2
    resources:
      mana: {start: 4, max: 10, gain: 1}
    actions:
      - use: blast
        when: false
      - use: mend
        when: hp < 5
      - slash
      - smite
      - hex
      - ward
      - daze
  slime:
    stats:
      hp: 50
      power: 3
      element: ice
    actions: [slash]
  wisp:
    like: slime
    locked:
      hp: It is part of the test.
    stats:
      hp: 20 + d100
      element: pick(1 -> fire, 1 -> ice)
      half: hp / 2
    actions: [hex, slash]
  briar:
    like: slime
    reactions: [slash]
  twin:
    like: hero
    stats:
      actions_per_turn: 2
actions:
  slash:
    damage: self.power + edge
  blast:
    target: enemies
    cost: {mana: 5}
    damage: 7
  mend:
    target: ally
    when: target.hp < target.max_hp
    heal: 5
  smite:
    cooldown: 2
    damage: 20
  hex:
    cooldown: 3
    apply: [cursed, burning]
  ward:
    target: self
    apply: warded
  daze:
    apply: dazed
  gamble:
    when: chance(50%)
    damage: 1
  divide:
    damage: 1 / (target.hp - 50)
statuses:
  cursed:
    lasting: true
    damage: if(source.element == fire, 2, 1)
  burning:
    turns: 3
    damage: 1
  warded:
    absorb: 8
  dazed:
    turns: 1
    skip: true
groups:
  puddle:
    members:
      - {creature: slime, count: 1d3, level: 1d4}
rests:
  nap:
    heal: 10
    change: {mana: 2}
traits:
  elder:
    add: {level: 2}
rewards:
  gold: 10 * target.level + d2
bestiary:
  like: slime
  stats:
    hp: record.hp
