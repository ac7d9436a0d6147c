//! Firing, and what shots do. All of a tick's shots fly before any damage is done, so two worms can
//! kill each other, and the order of the worms decides nothing.

use super::{Blocks, Bullet, EventKind, Life, Plan, Round, Weapon};
use crate::engine::WormId;
use crate::engine::chance::{Chance, Purpose};
use crate::engine::driving::{Flight, Ground, Shot};
use crate::engine::geometry::{Point, Segment};
use crate::engine::keys::Keys;
use crate::engine::units::{Angle, Px, Tick};

const RESPAWN: Tick = 150;
/// For each point of damage.
const KNOCK_BACK: Px = Px(Px::per_tick(3).0);

struct Blow {
    victim: WormId,
    by: WormId,
    with: Weapon,
    damage: u8,
    /// One pixel long.
    direction: Point,
}

impl Round {
    /// A held key keeps firing.
    pub(super) fn fire(&mut self) {
        let tick = self.state.tick;
        for id in WormId::first(self.fighters().len()) {
            let fighter = &mut self.state.fighters[id.index()];
            let (worm, weapon, about) = (fighter.worm, fighter.weapon, fighter.weapon.about());
            if !fighter.is_alive() || tick < fighter.armed_at || !worm.keys().with(worm.pressed()).has(Keys::FIRE) {
                continue;
            }
            (fighter.armed_at, fighter.protected_until, fighter.ammo) =
                (tick + about.reload, 0, fighter.ammo.saturating_sub(1));
            if fighter.ammo == 0 {
                fighter.arm(Weapon::Peashooter);
            }
            // A fan is even, and a single shot strays by chance.
            let stray = Chance::new(self.seed, Purpose::Spread, id.0, fighter.ammo).between(0..=100);
            for pellet in 0..about.pellets {
                let percent = (pellet * 100).checked_div(about.pellets - 1).unwrap_or(stray) as i32;
                let aim = worm.heading + Angle(Angle::degrees(about.spread_deg as i32).0 / 50) * (percent - 50);
                let shot = Shot {
                    owner: id,
                    at: worm.at,
                    velocity: Point::default().moved(aim, about.speed),
                    ticks_left: about.flight,
                };
                self.state.bullets.push(Bullet { shot, weapon });
            }
            self.report(id, worm.at, EventKind::Fired(weapon));
        }
    }

    pub(super) fn fly_bullets(&mut self, before: &[Point]) {
        let (mut bullets, mut blows, mut dents) = (std::mem::take(&mut self.state.bullets), Vec::new(), Vec::new());
        bullets.retain_mut(|Bullet { shot, weapon }| {
            let (side, about, by, with) = (self.fighter(shot.owner).side, weapon.about(), shot.owner, *weapon);
            let enemies = || self.fighters().iter().filter(|other| other.is_alive() && other.side != side);
            let paths =
                enemies().map(|enemy| (enemy.id, Segment { from: before[enemy.id.index()], to: enemy.worm.at }));
            let flight = shot.fly(self.blocks(), paths);
            let (direction, blast) = (|| shot.velocity.resized(Px::ONE), about.blast);
            match &flight {
                Flight::Onward => return true,
                Flight::Spent => {}
                Flight::HitWall => dents
                    .extend(self.blocks().touching(shot.at, Shot::RADIUS).map(|(cell, _)| (cell, about.damage, by))),
                Flight::HitWorms(worms) => blows.extend(worms.iter().map(|&victim| Blow {
                    victim,
                    by,
                    with,
                    damage: about.damage,
                    direction: direction(),
                })),
            }
            if blast > Px::ZERO {
                let centre = shot.at - direction().times(Shot::RADIUS * 2);
                for enemy in enemies().filter(|enemy| {
                    enemy.worm.at.is_within(blast, centre) && self.blocks().is_in_sight(centre, enemy.worm.at)
                }) {
                    let (offset, most) = (enemy.worm.at - centre, i32::from(about.damage));
                    let damage = (most - most * offset.length().floor() / blast.floor() * 2 / 3) as u8;
                    blows.push(Blow { victim: enemy.id, by, with, damage, direction: offset.resized(Px::ONE) });
                }
                dents.extend(self.blocks().touching(centre, blast * 2 / 3).map(|(cell, _)| (cell, Blocks::WEAK, by)));
                self.report(by, centre, EventKind::Exploded);
            } else if flight == Flight::HitWall {
                self.report(by, shot.at, EventKind::Missed);
            }
            false
        });
        self.state.bullets = bullets;
        for (cell, damage, by) in dents {
            if self.state.blocks.damage(cell, damage) {
                self.report(by, Plan::middle(cell), EventKind::BrokeTile);
            }
        }
        blows.sort_by_key(|blow| (blow.victim, blow.by));
        if self.guess.is_none() {
            blows.chunk_by(|a, b| a.victim == b.victim).for_each(|blows| self.hurt(blows));
        }
    }

    /// The kill goes to whoever did most in the last tick, or to each of those who did.
    fn hurt(&mut self, blows: &[Blow]) {
        let (tick, id) = (self.state.tick, blows[0].victim);
        let victim = &mut self.state.fighters[id.index()];
        let at = victim.worm.at;
        if tick < victim.protected_until {
            return self.report(blows[0].by, at, EventKind::Missed);
        }
        let total = |blows: &[Blow]| blows.iter().fold(0u8, |sum, blow| sum.saturating_add(blow.damage));
        victim.worm.push(
            blows
                .iter()
                .fold(Point::default(), |sum, blow| sum + blow.direction.times(KNOCK_BACK * blow.damage.into())),
        );
        victim.health = victim.health.saturating_sub(total(blows));
        let shares = blows.chunk_by(|a, b| a.by == b.by).map(|own| (own[0].by, own[0].with, total(own)));
        let (most, is_killed) = (shares.clone().map(|(.., damage)| damage).max(), victim.health == 0);
        if is_killed {
            (victim.life, victim.deaths) = (Life::Dead { until: tick + RESPAWN }, victim.deaths + 1);
        }
        for (by, with, damage) in shares {
            if Some(damage) == most {
                self.state.fighters[id.index()].last_hurt = Some((by, tick));
            }
            self.report(id, at, EventKind::Hurt { by, damage });
            if is_killed && Some(damage) == most {
                self.state.fighters[by.index()].kills += 1;
                self.report(id, at, EventKind::Killed { by, with });
            }
        }
    }
}
