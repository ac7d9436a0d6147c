//! Firing, and what shots do. All of a tick's shots fly before any damage is done, so two worms can
//! kill each other, and the order of the worms decides nothing.

use super::{Blocks, Bullet, EventKind, Fighter, FloorPlan, Life, Round, Weapon};
use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::keys::Keys;
use crate::engine::core::random::{KeyedRng, Purpose};
use crate::engine::core::units::{Angle, Px, Tick};
use crate::engine::modes::driving::{CollisionMap, Flight, Shot};

const RESPAWN_TICKS: Tick = 150;
/// The speed that each point of damage pushes its victim with.
const KNOCK_BACK: Px = Px::per_tick(3);

/// The damage that one shot or explosion does to one worm.
struct WormDamage {
    victim: WormId,
    by: WormId,
    with: Weapon,
    amount: u8,
    /// The unit vector along which the victim is pushed.
    direction: Point,
}

/// The damage that one shot or explosion does to one tile.
struct TileDamage {
    cell: [i32; 2],
    by: WormId,
    amount: u8,
}

/// All the damage of one tick, collected before any of it is done.
#[derive(Default)]
struct PendingDamage {
    worms: Vec<WormDamage>,
    tiles: Vec<TileDamage>,
}

impl Round {
    /// Fires the weapon of each worm that has reloaded and has its fire key down.
    pub(super) fn fire_weapons(&mut self) {
        let tick = self.state.tick;
        for id in WormId::first(self.fighters().len()) {
            let fighter = &mut self.state.fighters[id.index()];
            let Fighter { worm, weapon, .. } = *fighter;
            if !fighter.is_alive() || tick < fighter.reloaded_at || !worm.keys().with(worm.pressed()).has(Keys::FIRE) {
                continue;
            }
            let info = weapon.info();
            fighter.reloaded_at = tick + info.reload;
            fighter.protected_until = 0;
            fighter.ammo = fighter.ammo.saturating_sub(1);
            if fighter.ammo == 0 {
                fighter.arm(Weapon::Peashooter);
            }
            // Several pellets are spread evenly, and a single one strays at random.
            let stray_percent = KeyedRng::new(self.seed, Purpose::Spread, id.0, fighter.ammo).between(0..=100);
            for pellet in 0..info.pellets {
                let percent = if info.pellets > 1 { pellet * 100 / (info.pellets - 1) } else { stray_percent };
                let aim = worm.heading + Angle(Angle::degrees(info.spread_deg as i32).0 / 50) * (percent as i32 - 50);
                let velocity = Point::default().moved(aim, info.speed);
                let shot = Shot { owner: id, at: worm.at, velocity, ticks_left: info.flight };
                self.state.bullets.push(Bullet { shot, weapon });
            }
            self.add_event(id, worm.at, EventKind::Fired(weapon));
        }
    }

    /// Moves every bullet, and then does the damage.
    pub(super) fn fly_bullets(&mut self, positions_before: &[Point]) {
        let mut pending = PendingDamage::default();
        let mut bullets = std::mem::take(&mut self.state.bullets);
        bullets.retain_mut(|bullet| self.fly_bullet(bullet, positions_before, &mut pending));
        self.state.bullets = bullets;

        for TileDamage { cell, by, amount } in pending.tiles {
            if self.state.blocks.damage(cell, amount) {
                self.add_event(by, FloorPlan::middle(cell), EventKind::BrokeTile);
            }
        }
        if !self.rollback.is_predicting() {
            pending.worms.sort_by_key(|damage| (damage.victim, damage.by));
            for damage in pending.worms.chunk_by(|a, b| a.victim == b.victim) {
                self.hurt(damage);
            }
        }
    }

    fn living_enemies_of(&self, worm: WormId) -> impl Iterator<Item = &Fighter> {
        let side = self.fighter(worm).side;
        self.fighters().iter().filter(move |other| other.is_alive() && other.side != side)
    }

    /// Moves one bullet. Returns true if it is still in flight.
    fn fly_bullet(&mut self, bullet: &mut Bullet, positions_before: &[Point], pending: &mut PendingDamage) -> bool {
        let by = bullet.shot.owner;
        let path_of = |enemy: &Fighter| Segment { from: positions_before[enemy.id.index()], to: enemy.worm.at };
        let paths = self.living_enemies_of(by).map(|enemy| (enemy.id, path_of(enemy)));
        let flight = bullet.shot.fly(self.blocks(), paths);
        let info = bullet.weapon.info();
        match &flight {
            Flight::Onward => return true,
            Flight::Spent => {}
            Flight::HitWall => {
                for (cell, _) in self.blocks().touching(bullet.shot.at, Shot::RADIUS) {
                    pending.tiles.push(TileDamage { cell, by, amount: info.damage });
                }
            }
            Flight::HitWorms(victims) => {
                let direction = bullet.shot.velocity.resized(Px::ONE);
                for &victim in victims {
                    pending.worms.push(WormDamage { victim, by, with: bullet.weapon, amount: info.damage, direction });
                }
            }
        }
        if info.blast_radius > Px::ZERO {
            self.explode(bullet, pending);
        } else if flight == Flight::HitWall {
            self.add_event(by, bullet.shot.at, EventKind::Missed);
        }
        false
    }

    fn explode(&mut self, Bullet { shot, weapon }: &Bullet, pending: &mut PendingDamage) {
        let by = shot.owner;
        let radius = weapon.info().blast_radius;
        let full_damage = i32::from(weapon.info().damage);
        let centre = shot.at - shot.velocity.resized(Px::ONE).times(Shot::RADIUS * 2);
        for enemy in self.living_enemies_of(by) {
            if enemy.worm.at.is_within(radius, centre) && self.blocks().is_in_sight(centre, enemy.worm.at) {
                let offset = enemy.worm.at - centre;
                let amount = (full_damage - full_damage * offset.length().floor() / radius.floor() * 2 / 3) as u8;
                let direction = offset.resized(Px::ONE);
                pending.worms.push(WormDamage { victim: enemy.id, by, with: *weapon, amount, direction });
            }
        }
        for (cell, _) in self.blocks().touching(centre, radius * 2 / 3) {
            pending.tiles.push(TileDamage { cell, by, amount: Blocks::WEAK });
        }
        self.add_event(by, centre, EventKind::Exploded);
    }

    /// Does one victim's damage, which is sorted by attacker. A kill goes to whoever did the most in
    /// this tick, or to each of those who did.
    fn hurt(&mut self, damage: &[WormDamage]) {
        let tick = self.state.tick;
        let id = damage[0].victim;
        let victim = &mut self.state.fighters[id.index()];
        let at = victim.worm.at;
        if tick < victim.protected_until {
            self.add_event(damage[0].by, at, EventKind::Missed);
            return;
        }
        let total = |damage: &[WormDamage]| damage.iter().fold(0u8, |sum, part| sum.saturating_add(part.amount));
        let pushes = damage.iter().map(|part| part.direction.times(KNOCK_BACK * part.amount.into()));
        victim.worm.push(pushes.fold(Point::default(), |sum, push| sum + push));
        victim.health = victim.health.saturating_sub(total(damage));
        let is_killed = victim.health == 0;
        if is_killed {
            victim.life = Life::Dead { until: tick + RESPAWN_TICKS };
            victim.deaths += 1;
        }

        let by_attacker = || damage.chunk_by(|a, b| a.by == b.by);
        let largest_share = by_attacker().map(total).max();
        for share in by_attacker() {
            let WormDamage { by, with, .. } = share[0];
            self.add_event(id, at, EventKind::Hurt { by, damage: total(share) });
            if Some(total(share)) == largest_share {
                self.state.fighters[id.index()].last_hurt = Some((by, tick));
                if is_killed {
                    self.state.fighters[by.index()].kills += 1;
                    self.add_event(id, at, EventKind::Killed { by, with });
                }
            }
        }
    }
}
