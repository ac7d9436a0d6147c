//! Pins the bytes of every message to `protocol::VERSION`, so that no two releases of one version can differ.
//!
//! `golden/protocol-N.txt` has a line for each sample below. Only its bytes are compared, so names may change.

use crate::sim::name;
use networmrace::engine::bots::Level;
use networmrace::engine::circuit::RaceTime;
use networmrace::engine::keys::{KeyChange, Keys};
use networmrace::engine::rules::{Rules, Unplayable};
use networmrace::engine::{Goal, Mode, Setup, Side, TrainingResult, WormId};
use networmrace::map::{MapId, MapInfo};
use networmrace::net::colour::Colour;
use networmrace::net::protocol::*;
use networmrace::net::time::{Pace, ServerTime};
use networmrace::text::ChatLine;
use serde::Serialize;
use serde::de::{self, DeserializeOwned, Visitor};
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::net::{IpAddr, SocketAddr};
use std::path::Path;

#[test]
fn every_message_has_the_bytes_that_were_pinned_for_this_version() {
    let mut samples = Samples::default();
    add_client_messages(&mut samples);
    add_server_messages(&mut samples);
    add_reasons(&mut samples);
    add_nested_enums(&mut samples);
    add_datagrams(&mut samples);

    let file = format!("tests/net/golden/protocol-{VERSION}.txt");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(&file);
    if !path.exists() && std::env::var_os("PIN_PROTOCOL").is_some() {
        std::fs::write(&path, samples.lines.join("\n") + "\n").unwrap();
    }
    let how_to_pin = "run `PIN_PROTOCOL=1 cargo test --test net wire` and commit the new file";
    let pinned = std::fs::read_to_string(&path)
        .unwrap_or_else(|_| panic!("Protocol {VERSION} has no {file} yet. To make it, {how_to_pin}."));
    let advice = format!(
        "The wire no longer matches {file}. Undo the change, or raise protocol::VERSION, {how_to_pin}. \
         If only a sample or a default rule has changed, delete the file and pin it again in the same way."
    );
    let bytes_of = |line: &str| line.split(' ').next_back().map(str::to_owned);
    for (line, pinned_line) in samples.lines.iter().zip(pinned.lines()) {
        assert!(bytes_of(line) == bytes_of(pinned_line), "{advice}\npinned: {pinned_line}\nnow:    {line}");
    }
    assert_eq!(samples.lines.len(), pinned.lines().count(), "{advice}");
}

#[test]
#[should_panic(expected = "Os::Other has no sample")]
fn a_variant_without_a_sample_is_noticed() {
    Samples::default().add_enum([Os::Windows, Os::MacOs, Os::Linux]);
}

/// The lines of a golden file: a label, a space, and the encoded sample in hexadecimal.
#[derive(Default)]
struct Samples {
    lines: Vec<String>,
}

trait WireType: Serialize + DeserializeOwned + PartialEq + Debug {}

impl<T: Serialize + DeserializeOwned + PartialEq + Debug> WireType for T {}

impl Samples {
    fn add<T: WireType>(&mut self, label: &str, sample: &T) {
        let bytes = codec::encode(sample);
        assert_eq!(&codec::decode::<T>(&bytes).unwrap(), sample);
        let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        self.lines.push(format!("{label} {hex}"));
    }

    /// Adds samples of an enum, and fails unless every variant is among them.
    fn add_enum<T: WireType>(&mut self, samples: impl IntoIterator<Item = T>) {
        let mut variant_names = Vec::new();
        _ = T::deserialize(VariantLister(&mut variant_names));
        let mut missing: BTreeSet<&String> = variant_names.iter().collect();
        for sample in samples {
            // An encoded enum begins with the index of its variant.
            let variant_name = &variant_names[usize::from(codec::encode(&sample)[0])];
            missing.remove(variant_name);
            self.add(variant_name, &sample);
        }
        if let Some(variant_name) = missing.first() {
            panic!("{variant_name} has no sample. Add one to tests/net/wire.rs, and raise protocol::VERSION.");
        }
    }
}

/// A deserializer that only notes an enum's variants as serde knows them, so that no enum needs a derive for this test.
struct VariantLister<'a>(&'a mut Vec<String>);

impl<'de> de::Deserializer<'de> for VariantLister<'_> {
    type Error = de::value::Error;

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        self.0.extend(variants.iter().map(|variant| format!("{name}::{variant}")));
        self.deserialize_any(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("there is no value to read"))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

// The samples' numbers differ from each other, so that two fields cannot swap places unnoticed.

const PLAYER: PlayerId = PlayerId(7);
const MEMBER: MemberId = MemberId(300);
const ROOM: RoomId = RoomId(9);
const TOKEN: RejoinToken = RejoinToken([0xab; 16]);
const MAP: MapId = MapId([0xcd; 16]);
const PERSON: Driver = Driver::Person { member: MEMBER, slot: 1, os: Os::Linux };
const PACE: Pace = Pace { tick: 120, at: ServerTime(5_000_000), percent: 150, is_change_of_speed: true };

fn line() -> ChatLine {
    "Hi".parse().unwrap()
}

fn password() -> Password {
    "secret".to_owned().try_into().unwrap()
}

fn ip() -> IpAddr {
    [192, 0, 2, 1].into()
}

fn address() -> SocketAddr {
    "[2001:db8::1]:5000".parse().unwrap()
}

fn profile() -> Profile {
    Profile { name: name("Zoë"), colour: Colour([1, 2, 3]) }
}

fn group() -> PlayerGroup {
    vec![profile()].try_into().unwrap()
}

fn map_info() -> MapInfo {
    MapInfo { id: MAP, mode: Mode::Circuit, name: name("Dunes"), about: Some(line()), packed_bytes: 70_000 }
}

fn entrant() -> Entrant {
    Entrant { player: PLAYER, driver: PERSON, profile: profile(), score_before: 11 }
}

fn ticks() -> Ticks {
    let changes =
        [(12, KeyChange { worm: WormId(1), keys: Keys::LEFT }), (50, KeyChange { worm: WormId(63), keys: Keys::GONE })];
    Ticks::pack(10..70, &changes, 0x1234)
}

fn snapshot() -> Snapshot {
    let header = RoundHeader {
        id: 4,
        number: 5,
        goal: Goal::Points(10),
        map: Some(map_info()),
        setup: Setup { rules: Rules::default(), seed: 0x0123_4567_89ab, sides: vec![Side(2)] },
        entrants: vec![entrant()],
        drop_ins: 0,
    };
    Snapshot { header, pace: PACE, history: ticks() }
}

fn listing() -> Listing {
    let room = RoomInfo {
        id: ROOM,
        name: name("Den"),
        mode: Mode::Arena,
        preset: Some(name("squads")),
        players: 5,
        bots: 3,
        limit: 16,
        running: true,
        locked: false,
        asks_first: true,
        permanent: false,
    };
    let locked_room = RoomInfo { locked: true, asks_first: false, ..room.clone() };
    let modes = vec![ModePresets { mode: Mode::Circuit, presets: vec![name("pure")] }];
    Listing { modes, rooms: vec![room, locked_room] }
}

fn game_result() -> GameResult {
    let standing =
        Standing { profile: profile(), team: Some(Side(2)), scores: vec![0, 4], place: 3, won: true, has_left: false };
    GameResult { standings: vec![standing], rounds: 6, is_forfeit: true }
}

fn add_client_messages(samples: &mut Samples) {
    samples.add("Hello", &Hello::OURS);
    let join = JoinRequest { players: group(), os: Os::Linux, always_ready: true };
    samples.add_enum([EntryRequest::Join(join.clone()), EntryRequest::Browse(Some(join)), EntryRequest::Rejoin(TOKEN)]);
    samples.add_enum([
        Request::Ready(true),
        Request::AlwaysReady(true),
        Request::Players(group()),
        Request::Team(PLAYER, Side(2)),
        Request::Chat(line()),
        Request::Pause,
        Request::Resume,
        Request::Repair,
        Request::Gamemaster(GamemasterRequest::Start),
        Request::Directory(DirectoryRequest::LeaveRoom),
    ]);
    samples.add_enum([
        GamemasterRequest::Rules(Rules::default()),
        GamemasterRequest::Maps(vec![name("Dunes")]),
        GamemasterRequest::Start,
        GamemasterRequest::EndGame,
        GamemasterRequest::Kick { player: PLAYER, reason: Some(line()), ban: true },
        GamemasterRequest::LiftBans,
        GamemasterRequest::Password(Some(password())),
        GamemasterRequest::AddBot(Level::Hard),
        GamemasterRequest::AskFirst(true),
        GamemasterRequest::Decide { applicant: MEMBER, accept: true },
    ]);
    samples.add_enum([
        DirectoryRequest::Watch(true),
        DirectoryRequest::Enter { room: ROOM, password: Some(password()) },
        DirectoryRequest::Create { name: name("Den"), preset: name("pure"), password: Some(password()) },
        DirectoryRequest::LeaveRoom,
        DirectoryRequest::LogIn { name: name("Ann"), password: password() },
        DirectoryRequest::Admin(AdminRequest::Bans),
    ]);
    samples.add_enum([
        AdminRequest::Rooms,
        AdminRequest::Players,
        AdminRequest::Bans,
        AdminRequest::Create { name: name("Den"), preset: name("pure") },
        AdminRequest::Close { room: name("Den"), reason: Some(line()) },
        AdminRequest::Kick { player: name("Ann"), room: Some(name("Den")), reason: Some(line()), ban: true },
        AdminRequest::BanAddress { address: ip(), reason: Some(line()) },
        AdminRequest::Unban(address().ip()),
        AdminRequest::Say { room: Some(name("Den")), line: line() },
    ]);
}

fn add_server_messages(samples: &mut Samples) {
    let server = ServerInfo { name: name("Worms"), greeting: Some(line()), is_dedicated: true };
    let player = PlayerInfo {
        profile: profile(),
        driver: PERSON,
        team: Some(Side(2)),
        gamemaster: true,
        ready: false,
        in_game: true,
        reconnecting: false,
        loading_percent: Some(40),
    };
    let other_player = PlayerInfo { ready: true, in_game: false, ..player.clone() };
    let applicant = Applicant { id: MEMBER, players: group(), address: Some(address()) };
    samples.add_enum([
        Update::Greeting { game_running: false, server },
        Update::Outside(Some(DisconnectReason::RoomFull)),
        Update::Listing(listing()),
        Update::LoggedIn(name("Ann")),
        Update::Admin(AdminReply::Done),
        Update::Waiting { game_running: true },
        Update::Welcome { token: TOKEN, member: MEMBER, room: (ROOM, name("Den")), now: ServerTime(1_000_000) },
        Update::Player(PLAYER, Some(player)),
        Update::Player(PLAYER, Some(other_player)),
        Update::PingsMs(vec![(PLAYER, 400)]),
        Update::Rules(Rules::default()),
        Update::Catalogue(vec![map_info()]),
        Update::Playlist(vec![map_info()]),
        Update::MapPiece { map: MAP, from: 1024, bytes: vec![1, 2, 255] },
        Update::Stage(Stage::Lobby { starts_at: None }),
        Update::Round(Box::new(snapshot())),
        Update::Pace(PACE),
        Update::DropIn { round: 4, entrant: entrant(), side: Side(2) },
        Update::GameOver(Results::Game(game_result())),
        Update::News(News::EndedEarly),
        Update::Refused(Refusal::TooFast),
        Update::Access(AccessInfo { applicants: vec![applicant], asks_first: true, is_locked: false, bans: 256 }),
        Update::Addresses(vec![(MEMBER, SocketAddr::new(ip(), 4000))]),
        Update::EditsHandled(3),
    ]);
    let summary = PlayerSummary {
        room: ROOM,
        number: PLAYER,
        name: name("Ann"),
        gamemaster: true,
        os: Some(Os::Linux),
        ping_ms: Some(400),
        address: Some(address()),
    };
    samples.add_enum([
        AdminReply::Rooms(listing()),
        AdminReply::Players(vec![summary]),
        AdminReply::Bans(vec![Ban { peer: address().ip().into(), player: Some(name("Ann")), reason: Some(line()) }]),
        AdminReply::Created(ROOM),
        AdminReply::Done,
    ]);
    samples.add_enum([
        News::Joined(profile()),
        News::Left(profile()),
        News::Kicked(profile()),
        News::Lost(profile()),
        News::Chat(profile(), line()),
        News::EndedEarly,
        News::NewGamemaster(profile()),
        News::Operator(line()),
    ]);
}

fn add_reasons(samples: &mut Samples) {
    samples.add_enum([
        DisconnectReason::OtherVersion { version: 7 },
        DisconnectReason::OtherGame,
        DisconnectReason::Refused,
        DisconnectReason::RoomFull,
        DisconnectReason::NameTaken(name("Ann")),
        DisconnectReason::Busy,
        DisconnectReason::ServerFull,
        DisconnectReason::TooManyFromAddress,
        DisconnectReason::PasswordNeeded,
        DisconnectReason::WrongPassword,
        DisconnectReason::TooManyGuesses,
        DisconnectReason::LoginNeeded,
        DisconnectReason::NameReserved(name("Ann")),
        DisconnectReason::Kicked(Some(line())),
        DisconnectReason::Banned(Some(line())),
        DisconnectReason::RoomClosed(Some(line())),
        DisconnectReason::RoomFault,
        DisconnectReason::GamemasterLeft,
        DisconnectReason::ServerStopped,
        DisconnectReason::SeatGone,
        DisconnectReason::Replaced,
        DisconnectReason::NoJoinRequest,
        DisconnectReason::Misbehaved,
        DisconnectReason::Left,
    ]);
    samples.add_enum([
        Refusal::NotGamemaster,
        Refusal::GameRunning,
        Refusal::NobodyReady,
        Refusal::OneTeam,
        Refusal::MayNotPause,
        Refusal::TooFast,
        Refusal::WrongLogin,
        Refusal::NotAdmin,
        Refusal::TooManyRooms,
        Refusal::TooManyBots,
        Refusal::RoomNameTaken(name("Den")),
        Refusal::NoSuchRoom(name("Den")),
        Refusal::NoSuchPreset(name("pure")),
        Refusal::NoSuchPlayer(name("Ann")),
        Refusal::SeveralPlayers(name("Ann")),
        Refusal::NotBanned,
        Refusal::TooManyBans,
        Refusal::KeptOut(DisconnectReason::RoomFull),
        Refusal::Unplayable(Unplayable::NoMap),
    ]);
    samples.add_enum([
        Unplayable::SpeedsCrossed { min_px_s: 200, max_px_s: 100 },
        Unplayable::FieldTooSmall { run_px: 400 },
        Unplayable::StartAreaTooSmall { worms: 64, room_for: 12 },
        Unplayable::NoMap,
    ]);
}

fn add_nested_enums(samples: &mut Samples) {
    samples.add_enum([Os::Windows, Os::MacOs, Os::Linux, Os::Other]);
    samples.add_enum([Mode::Survival, Mode::Circuit, Mode::Arena]);
    samples.add_enum([Level::Easy, Level::Normal, Level::Hard]);
    samples.add_enum([Goal::Points(10), Goal::Rounds(4), Goal::Kills(20)]);
    samples.add_enum([PERSON, Driver::Bot(Level::Normal)]);
    samples.add_enum([
        Stage::Lobby { starts_at: Some(ServerTime(1_000_000)) },
        Stage::Playing { paused_by: Some(name("Ann")) },
    ]);
    let survived = TrainingResult::Survived(600);
    samples.add_enum([Results::Game(game_result()), Results::Training { by: PERSON, solo: survived }]);
    samples.add_enum([
        survived,
        TrainingResult::Raced { total: Some(RaceTime { micros: 90_000 }), best_lap: Some(RaceTime { micros: 300 }) },
    ]);
}

fn add_datagrams(samples: &mut Samples) {
    let changes = vec![SlotChange { tick: 130, slot: 1, keys: Keys::RIGHT }];
    let from_client = ClientDatagram {
        number: 200,
        stamp_ms: Some(-5000),
        ping_ms: 400,
        steering: Some(Steering { round: 4, confirmed: 120, missing: true, skipped: 6, changes }),
        map_request: Some(MapRequest { map: MAP, received: Some(1024) }),
    };
    samples.add("ClientDatagram", &from_client);
    let from_server = ServerDatagram {
        number: 200,
        stamp_ms: [1, 2],
        transit_ms: Some(-30),
        up_loss_percent: 5,
        progress: Some(RoundProgress { round: 4, ticks: ticks(), handled: Some(6) }),
    };
    samples.add("ServerDatagram", &from_server);
}
