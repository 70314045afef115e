# No chance in it, so every replay is the same.
format: 1
name: stage
order: turns

creatures:
  hero:
    stats: {hp: 10, initiative: 1}
    actions: [cut]
  witch:
    stats: {hp: 8}
    actions:
      - use: flee
        when: self.hp < 6
      - raise
  imp:
    stats: {hp: 2}
    actions: [cut]

actions:
  cut:
    aim: -target.hp
    damage: 2
  raise:
    target: self
    summon: {creature: imp, limit: 1}
  flee:
    target: self
    leave: true
