# The chart has only some levels. Any hit kills, as in arena.
format: 1
name: ranks

params:
  rank: {value: 20, min: 10, max: 40, step: 10}
  spare: 1

tables:
  chart:
    key: level
    between: error
    csv: |
      level,accuracy
      10,0.25
      20,0.5
      30,0.75
      40,1

functions:
  accuracy_at(level, unread): chart.accuracy[level]

creatures:
  hero:
    stats:
      hp: 10
      accuracy: accuracy_at(level, spare)
    actions: [strike]
  ogre:
    like: hero
    level: rank

groups:
  elders: [ogre@(level + 10), ogre@40]

actions:
  strike:
    damage: if(chance(self.accuracy), 10, 0)
