//! Gas, brakes, walls, bumps and shots.

use crate::helpers::*;
use networmrace::engine::WormId;
use networmrace::engine::circuit::HANDLING;
use networmrace::engine::driving::{self, CollisionMap, Flight, RADIUS, Shot, Surface, Terrain, WallHit, Worm};
use networmrace::engine::geometry::{Point, Segment};
use networmrace::engine::keys::Keys;
use networmrace::engine::units::{Angle, Px};
use proptest::collection::vec;
use proptest::prelude::*;

fn terrain([width, height]: [u32; 2], surface: impl Fn(i32, i32) -> Surface) -> Terrain {
    let pixels = (0..height as i32).flat_map(|y| (0..width as i32).map(move |x| (x, y)));
    Terrain::painted([width, height], pixels.map(|(x, y)| surface(x, y)))
}

fn walled(size: [u32; 2], is_wall: impl Fn(i32, i32) -> bool) -> Terrain {
    terrain(size, |x, y| if is_wall(x, y) { Surface::Wall } else { Surface::Road })
}

/// A worm at top speed.
fn flat_out(x: u32, y: u32, heading_deg: i32) -> Worm {
    let mut worm = Worm::new(worm_at(x, y, heading_deg));
    worm.velocity = Point::unit(worm.heading).times(HANDLING.top_speed);
    worm
}

fn drive(worm: &mut Worm, keys: Keys, ticks: u32, ground: &Terrain) -> Vec<WallHit> {
    worm.hold(keys);
    (0..ticks).filter_map(|_| worm.drive(&HANDLING, ground)).collect()
}

fn px_s(worm: &Worm) -> f32 {
    worm.speed().to_f32() * 60.0
}

#[test]
fn gas_tapers_releasing_coasts_and_the_brake_stops_and_then_reverses() {
    let road = walled([4000, 100], |_, _| false);
    let mut worm = Worm::new(worm_at(200, 50, EAST));
    let mut after = |keys, ticks| {
        drive(&mut worm, keys, ticks, &road);
        px_s(&worm)
    };
    let speeds = [after(Keys::GAS, 30), after(Keys::GAS, 30), after(Keys::GAS, 240), after(Keys::NONE, 60)];
    for (speed, expected) in speeds.into_iter().zip([178.0, 272.0, 379.0, 205.0]) {
        assert_near(speed, expected, 2.0);
    }
    assert_near(after(Keys::BRAKE, 18), 0.0, 0.1);
    assert_near(after(Keys::BRAKE, 180), -80.0, 1.0);
    assert_near(after(Keys::NONE, 180), 0.0, 0.1);
}

#[test]
fn slow_ground_takes_most_of_the_speed() {
    let mut worm = flat_out(50, 50, EAST);
    drive(&mut worm, Keys::GAS, 90, &terrain([1000, 100], |_, _| Surface::Slow));
    assert_near(px_s(&worm), 152.0, 2.0);
}

#[test]
fn a_glancing_hit_slides_along_a_wall_of_any_slant_and_a_hard_one_stops() {
    for wall_deg in (0..90).step_by(7) {
        let normal = Point::unit(Angle::degrees(wall_deg)).across();
        let ground = walled([900, 900], |x, y| {
            (Point::new(x as u32, y as u32) - Point::new(300, 300)).along(normal) > Px::new(25)
        });
        let mut glancing = flat_out(300, 300, wall_deg + 15);
        let mut square = flat_out(300, 300, wall_deg + 70);
        let wall_hits = drive(&mut glancing, Keys::GAS, 60, &ground);
        assert!(!wall_hits.is_empty() && !wall_hits.iter().any(|wall_hit| wall_hit.is_big()), "{wall_deg}°");
        assert!(px_s(&glancing) > 300.0, "{wall_deg}°: {} px/s", px_s(&glancing));
        assert!(drive(&mut square, Keys::GAS, 3, &ground)[0].is_big() && px_s(&square) < 10.0, "{wall_deg}°");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The worm drives in a box with a one-pixel diagonal wall, a sharp wedge and stray dots.
    #[test]
    fn nothing_gets_through_a_wall_into_one_or_stuck_on_one(
        dots in vec((0..300, 0..300), 0..10),
        script in vec((0..16u8, 1..50u32, -600..600, -600..600), 40),
    ) {
        let ground =
            walled([300, 300], |x, y| x == y || (dots.contains(&(x, y)) && (x - 220).abs() + (y - 60).abs() > 30));
        let mut worm = Worm::new(worm_at(220, 60, EAST));
        for (keys, ticks, x, y) in script {
            worm.push(Point { x: Px::ONE * x / 60, y: Px::ONE * y / 60 });
            for _ in 0..ticks {
                drive(&mut worm, keys.into(), 1, &ground);
                prop_assert!(worm.at.x > worm.at.y && !ground.blocks(worm.at, RADIUS));
            }
            let mut turning = worm;
            let here = worm.at;
            let gets_away = (0..240).any(|_| {
                drive(&mut turning, Keys::GAS.with(Keys::LEFT), 1, &ground);
                turning.at.distance(here) > RADIUS
            });
            prop_assert!(gets_away);
        }
    }

    #[test]
    fn the_order_of_the_worms_changes_no_bump(
        places in vec((60..110u32, 12..60u32, 0..360), 2..8),
        turned in 1..8usize,
    ) {
        let ground = walled([200, 200], |_, _| false);
        let bumped = |turned: usize| {
            let mut worms: Vec<Worm> = places.iter().map(|&(x, y, heading)| flat_out(x, y, heading)).collect();
            let mut listed: Vec<_> = WormId::first(places.len()).zip(&mut worms).collect();
            listed.rotate_left(turned % places.len());
            driving::bump(&mut listed, &ground);
            worms
        };
        prop_assert_eq!(bumped(0), bumped(turned));
    }

    #[test]
    fn no_shot_is_too_fast_for_a_thin_wall_or_a_worm(speed_px in 5..150u32, x in 20..90u32, heading_deg in -20..20) {
        let fired = Shot {
            owner: A,
            at: Point::new(x, 150),
            velocity: Point::unit(Angle::degrees(heading_deg)).times(Px::new(speed_px)),
            ticks_left: 99,
        };
        let ground = walled([600, 300], |x, y| x == y + 150);
        let end = |target: Option<Point>| {
            let mut shot = fired;
            let flights =
                std::iter::repeat_with(|| shot.fly(&ground, target.map(|at| (B, Segment::dot(at))).into_iter()));
            (flights.into_iter().find(|flight| *flight != Flight::Onward), shot.at.x < shot.at.y + Px::new(150))
        };
        prop_assert_eq!(end(None), (Some(Flight::HitWall), true));
        prop_assert_eq!(end(Some(fired.at + fired.velocity.resized(Px::new(100)))).0, Some(Flight::HitWorms(vec![B])));
    }
}

#[test]
fn worms_that_meet_head_on_bounce_alike() {
    let ground = walled([400, 100], |_, _| false);
    let mut a = flat_out(150, 50, EAST);
    let mut b = flat_out(250, 50, WEST);
    for _ in 0..12 {
        for worm in [&mut a, &mut b] {
            worm.drive(&HANDLING, &ground);
        }
        driving::bump(&mut [(A, &mut a), (B, &mut b)], &ground);
    }
    assert!(
        a.velocity.x < Px::ZERO && a.velocity.x == -b.velocity.x && a.at.x + b.at.x == Px::new(400) && a.at.x < b.at.x
    );
}
