# The battle rules of RPG Maker MV and MZ, without plugins.
# Opening a project lays its database over this file: see docs/rpgmaker.md, and `steelyard show`.
# The hero and the slime at the end show how an entry looks. A project takes them away.
format: 1
name: rpgmaker
doc: The battle rules of RPG Maker MV and MZ, which a project's database extends.
order: declared
max_rounds: 100

params:
  mz: {value: false, min: 0, max: 1, step: 1, doc: Whether the engine is MZ's rather than MV's.}
  time_progress: {value: false, min: 0, max: 1, step: 1, doc: Whether each battler has turn ends of its own as in MZ's time-progress battles.}
  slip_death: {value: false, min: 0, max: 1, step: 1, doc: Whether poison and the like can knock out.}

kinds:
  debuff: [mhp_down, mmp_down, atk_down, def_down, mat_down, mdf_down, agi_down, luk_down]

functions:
  # Math.round, to the last binary digit: 70% of 45 is a hair under 31.5, and so is 31.
  nearest(x): round(x) - if(min(x - (round(x) - 0.5), 0), 1, 0)
  param(x, least, most): nearest(if(mz, max(x, 0), clamp(x, least, most)))
  speed_bonus(agi): randint(0, floor(5 + agi / 4) - 1)
  spread(most): randint(0, most) + randint(0, most) - most
  varied(x, variance): if(variance > 0, x + spread(floor(x * variance / 100)), x)
  dealt(x, variance, guard): round(max(0, varied(x, variance)) / guard)
  restored(x, variance): ceil(max(0, varied(x, variance)) - 0.5)

creatures:
  battler:
    abstract: true
    with: {battle: true, counters: true}
    shown: [mhp, mmp, atk, def, mat, mdf, agi, luk, hit, eva, cri, mp, tp, exp, gold]
    stats:
      hp: mhp
      max_mp: mmp
      is_actor: false
      actor_id: 0
      class_id: 0
      enemy_id: 0
      # Traits add to these…
      hit: 0
      eva: 0
      cri: 0
      cev: 0
      mev: 0
      mrf: 0
      cnt: 0
      hrg: 0
      mrg: 0
      trg: 0
      attack_speed: 0
      attack_times: 0
      attack_state: 0 # by state, the sum of its chances
      attack_rolls: 0 # and how many traits give it
      restricted: 0
      # …multiply these…
      tgr: 1
      grd: 1
      rec: 1
      pha: 1
      mcr: 1
      tcr: 1
      pdr: 1
      mdr: 1
      element_rate: 1
      state_rate: 1
      debuff_rate: 1
      # …and turn these on.
      immune: false # by state
      immortal: false
      sealed: false # by skill and by skill type
      attack_element: false
      attack_skill: false
      extra_actions: false
      guards: false
      substitutes: false
      keeps_tp: false
      stunned: false
      enraged: false # attacks any foe
      confused: false # attacks anyone
      charmed: false # attacks an ally
    rolls:
      # One who cannot move goes first, which is when its states run out. With several actions, the slowest roll counts.
      initiative: if(stunned, 1e9, agi + if(extra_actions, 0, speed_bonus(agi)))
      action_speed: if(extra_actions, speed_bonus(agi), 0)
      actions_per_turn: 1
      life: if(self.has.at_zero and hp == 1, 0, hp)
      guard: if(guards and not stunned, max(2 * grd, 0.001), 1)
    final:
      mhp: max(1, param(mhp, 1, if(is_actor, 9999, 999999)))
      mmp: param(mmp, 0, 9999)
      atk: param(atk, 1, 999)
      def: param(def, 1, 999)
      mat: param(mat, 1, 999)
      mdf: param(mdf, 1, 999)
      agi: param(agi, 1, 999)
      luk: param(luk, 1, 999)
      max_hp: mhp
      max_mp: mmp
    resources:
      mp: {start: mmp}
      tp: {start: 0, max: 100}

  actor:
    abstract: true
    like: battler
    stats:
      is_actor: true
      exr: 1
      granted: false # by skill and by skill type
      armed: false # one who is not armed attacks with element 1
      holds: false # by weapon type, as in holds[weapon_type2]
      auto_battle: false
      doubles_gold: false
      doubles_drops: false

  enemy:
    abstract: true
    like: battler
    levels: 1..1
    stats: {exp: 0, gold: 0, drop1: 0, drop2: 0, drop3: 0}

  hero:
    like: actor
    levels: 1..20
    stats:
      mhp: 400 + 50 * level
      mmp: 80 + 10 * level
      atk: 24 + 2 * level
      def: 16 + 2 * level
      mat: 16 + 2 * level
      mdf: 16 + 2 * level
      agi: 30 + 3 * level
      luk: 30 + 3 * level
      hit: 95%
      eva: 5%
      cri: 4%
      next_exp: 50 * level
    actions: [skill1]

  slime:
    like: enemy
    stats: {mhp: 300, mmp: 0, atk: 34, def: 20, mat: 20, mdf: 20, agi: 30, luk: 30, hit: 95%, eva: 5%, exp: 10, gold: 5, drop1: 1/4}
    actions:
      - {one_of: {skill1: 5}, within: 3, aim: {weight: target.tgr, late: true}} # the weights are ratings

traits:
  battle:
    doc: What befalls every battler.
    hooks:
      - name: opening TP
        on: fight_start
        when: not keeps_tp
        change:
          tp: randint(0, 24) - tp
      - on: round_end
        when: not time_progress
        use: regeneration
      - on: turn_start
        when: time_progress
        use: regeneration
      # A confused actor has Attack chosen for it. An enemy chooses as ever, and loses that only as it acts.
      - name: confusion
        on: round_start
        when: enraged or confused or charmed or self.has.compelled
        remove: compelled
        apply:
          compelled: is_actor and (enraged or confused or charmed)
      - name: confusion
        on: [turn_start, action_end]
        when: (enraged or confused or charmed) != self.has.compelled
        remove: compelled
        apply:
          compelled: enraged or confused or charmed
      - name: reflection
        on: targeted
        from: anyone
        target: [ally, enemy]
        when: >-
          mrf > 0 and trigger.has.magical and target.place == trigger.source.place and target.is_actor == trigger.source.is_actor
          and chance(mrf)
        redirect: true
        self: {apply: reflecting}
      - name: substitute
        on: targeted
        of: ally
        from: anyone
        when: >-
          substitutes and (trigger.has.physical or trigger.has.magical)
          and trigger.subject.standing and trigger.subject.life < trigger.subject.mhp / 4
          and self.place == lowest(allies, member.place, member.substitutes and not member.stunned)
        redirect: true
  counters:
    doc: A counterattack takes the place of a physical hit.
    hooks:
      - {on: targeted, from: anyone, use: counter}

actions:
  # A skill or an item is like one kind of damage and one hit type. Its effects add to these.
  skill:
    abstract: true
    initiative: self.action_speed
    same_target: true
    let:
      success: 100
      accuracy: 1
      evasion: 0
      tp_gain: 0
      lands: chance(success / 100 * accuracy) and not chance(evasion)
      luck: max(0, 1 + (self.luk - target.luk) / 1000)
    self:
      change:
        tp: if(lands, floor(tp_gain * self.tcr), 0)
  physical:
    abstract: true
    tags: [physical]
    let: {accuracy: self.hit, evasion: target.eva, defence: target.pdr}
  magical:
    abstract: true
    tags: [magical]
    let: {evasion: target.mev, defence: target.mdr}

  with_formula:
    abstract: true
    like: skill
    let:
      formula: 0
      element: 1
      defence: 1
      variance: 0
      can_crit: false
      crit: can_crit and chance(self.cri * (1 - target.cev))
      power: max(0, formula) * element * defence * if(crit, 3, 1)
      amount: if(lands, dealt(power, variance, target.guard), 0)
  hp_damage:
    abstract: true
    like: with_formula
    let: {target_loss: amount}
    damage: if(target.immortal, min(target_loss, target.hp - 1), target_loss)
    apply: {at_zero: target.immortal and target_loss >= target.hp}
    change:
      tp: floor(50 * amount / target.mhp * target.tcr)
  hp_drain:
    abstract: true
    like: hp_damage
    let:
      amount: if(lands, min(target.life, dealt(power, variance, target.guard)), 0)
      hp_drained: amount
    drain: count(everyone, member.has.reflecting) == 0
  hp_recovery:
    abstract: true
    like: with_formula
    let:
      amount: if(lands, restored(power * target.rec, variance), 0)
    heal: amount
  mp_damage:
    abstract: true
    like: with_formula
    change:
      mp: -min(target.mp, amount)
  mp_drain:
    abstract: true
    like: mp_damage
    let:
      mp_drained: min(target.mp, amount)
    self:
      change:
        mp: if(count(everyone, member.has.reflecting) == 0, mp_drained, 0)
  mp_recovery:
    abstract: true
    like: hp_recovery
    heal: null
    change: {mp: amount}

  skill1:
    name: Attack
    like: [hp_damage, physical]
    initiative: self.attack_speed + self.action_speed
    repeat: 1 + max(0, self.attack_times)
    let: {formula: self.atk * 4 - target.def * 2, variance: 20, can_crit: true, tp_gain: 10}

  # The other ways in which a skill comes to be used.
  as_counter:
    abstract: true
    target: [ally, enemy]
    when: >-
      self.cnt > 0 and trigger.has.physical and not self.stunned
      and target.place == trigger.source.place and target.is_actor == trigger.source.is_actor and chance(self.cnt)
    cancel: true
    tags: null
    requires: null
    cost: null
    repeat: null
    target_count: null
    then: null
  as_confused:
    abstract: true
    target: [ally, enemy]
    target_count: null
    aim:
      late: true
      weight: >-
        if(target.is_actor == self.is_actor,
           (self.charmed or self.confused) * target.tgr / max(sum(allies, member.tgr), 1e-6),
           (not self.charmed) * target.tgr / max(sum(enemies, member.tgr), 1e-6))
  counter: {name: Counterattack, like: [skill1, as_counter]}
  confused_attack: {name: Confused attack, like: [skill1, as_confused]}

  regeneration:
    name: Regeneration
    target: self
    when: self.hrg != 0 or self.mrg != 0 or self.trg != 0
    let:
      gained: floor(self.mhp * self.hrg)
    damage: if(gained < 0, min(-gained, self.hp - (self.immortal or not slip_death)), 0)
    heal: gained
    change:
      mp: floor(self.mmp * self.mrg)
      tp: floor(100 * self.trg)

statuses:
  # A state's counter drops at the end of each turn. It is looked at then, or after its bearer's actions.
  timed:
    abstract: true
    tick: round_end
    expire: turn_end
  compelled:
    name: out of control
    instead: [confused_attack]

  buff: {abstract: true, like: timed, max_stacks: 2}
  mhp_up: {like: buff, multiply: {mhp: 1 + stacks / 4}}
  atk_up: {like: buff, multiply: {atk: 1 + stacks / 4}}
  def_up: {like: buff, multiply: {def: 1 + stacks / 4}}
  mat_up: {like: buff, multiply: {mat: 1 + stacks / 4}}
  mdf_up: {like: buff, multiply: {mdf: 1 + stacks / 4}}
  agi_up: {like: buff, multiply: {agi: 1 + stacks / 4}}
  luk_up: {like: buff, multiply: {luk: 1 + stacks / 4}}
  mmp_up: {like: buff, multiply: {mmp: 1 + stacks / 4}}
  mhp_down: {like: buff, multiply: {mhp: 1 - stacks / 4}}
  atk_down: {like: buff, multiply: {atk: 1 - stacks / 4}}
  def_down: {like: buff, multiply: {def: 1 - stacks / 4}}
  mat_down: {like: buff, multiply: {mat: 1 - stacks / 4}}
  mdf_down: {like: buff, multiply: {mdf: 1 - stacks / 4}}
  agi_down: {like: buff, multiply: {agi: 1 - stacks / 4}}
  luk_down: {like: buff, multiply: {luk: 1 - stacks / 4}}
  mmp_down: {like: buff, multiply: {mmp: 1 - stacks / 4}}

  lost_turn:
    doc: Its chosen actions are gone, as they are for one just stunned, confused, revived or forced to act.
    when: not time_progress
    skip: true
    hooks:
      - {on: round_start, remove: lost_turn}
  was_free:
    doc: Nothing restricted it before a hit that can add several restricting states at once.
  at_zero:
    doc: It cannot be knocked out, and fights on. Its 1 hit point counts as 0.
  reflecting:
    doc: What the spell that it is sending back drains, it gains.
    hooks:
      - name: reflection
        on: hit
        of: anyone
        from: anyone
        heal: trigger.hp_drained
        change: {mp: trigger.mp_drained}
        remove: reflecting

rewards:
  exp:
    value: target.exp * self.exr
    next_level: self.next_exp
  gold: target.gold * (1 + self.doubles_gold)
  drops: >-
    chance(target.drop1 * (1 + self.doubles_drops)) + chance(target.drop2 * (1 + self.doubles_drops))
    + chance(target.drop3 * (1 + self.doubles_drops))

goals:
  first_fight:
    fight: hero@1 vs slime
    expect: {win: 30%..90%}
