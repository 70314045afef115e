# Any hit kills, and half of them land. The list only jabs, and wins 2/3. Sap and jab by turns always win.
# Random play wins f = 1/4 + f/8 + d/2, where d = 1/2 + f/2 is its chance against a dazed giant: 4/5.
format: 1
name: lock

params:
  daze: 2

creatures:
  rogue:
    levels: 1..2
    stats: {hp: 1}
    actions: [jab, sap]
  giant:
    levels: 1..2
    stats: {hp: 1}
    actions: [jab]

actions:
  jab:
    damage: chance(50%)
  sap:
    apply: {dazed: {turns: daze}}

statuses:
  dazed:
    skip: true
