//! Starting and ending a session, and following it from page to page as the client reports events.

use super::{dialogs, title_screen};
use crate::app::dialogs::{Dialog, JoinDialog, Notice};
use crate::app::screens::{ResultsScreen, RoomForms};
use crate::app::services::Services;
use crate::app::session::{GameSession, HostingPlan, Place, SessionSetup};
use crate::app::state::{Page, Screen, SessionScreen, State};
use crate::engine::Mode;
use crate::engine::bots::Level;
use crate::engine::rules::{Preset, Rules};
use crate::net::address::Address;
use crate::net::client::{ClientEvent, ClientState, Ending};
use crate::net::protocol::{DisconnectReason, News, Results};
use crate::net::transport::{ListenAddress, ServerStartError};
use crate::render::SoundCue;
use crate::storage::{RejoinTicket, presets};
use crate::wording;
use std::net::IpAddr;

/// A Survival game against bots ends sooner than the Party preset would.
const QUICK_GAME_POINTS: u32 = 15;
const QUICK_GAME_BOTS: [Level; 3] = [Level::Easy, Level::Easy, Level::Normal];

pub fn play_bots(state: &mut State, services: &mut Services, mode: Mode) {
    let party = Rules { target_score: QUICK_GAME_POINTS, ..Preset::named("party").expect("it is shipped").rules };
    let rules = if mode == party.mode { party } else { Preset::first_of(mode).rules };
    start_hosting(state, services, HostingPlan::AgainstBots { rules, bots: &QUICK_GAME_BOTS });
}

pub fn play_locally(state: &mut State, services: &mut Services) {
    start_hosting(state, services, HostingPlan::Lobby { listen: None });
}

pub fn host(state: &mut State, services: &mut Services, bind: Option<IpAddr>, port: Option<u16>) {
    let listen = ListenAddress { ip: bind, port: port.unwrap_or(services.store.settings().port.get()) };
    start_hosting(state, services, HostingPlan::Lobby { listen: Some(listen) });
}

/// Takes back a seat that is still held at `address`, if there is one.
pub fn join(state: &mut State, services: &mut Services, address: Address) {
    let held_seat = RejoinTicket::find(services.store.folder()).filter(|seat| seat.ticket.address == address);
    start_joining(state, services, address, held_seat.map(|seat| seat.ticket));
}

pub fn leave(state: &mut State, services: &mut Services) {
    // The session ends first, since it may leave a ticket behind that the title screen offers.
    state.screen = Screen::Title(Default::default());
    state.screen = title_screen(services);
    state.dialog = None;
    state.capture = None;
}

pub fn apply_client_events(state: &mut State, services: &mut Services) {
    let Some(session) = state.session() else { return };
    let ending = session.client.ending();
    let events: Vec<ClientEvent> = session.client.events().try_iter().collect();
    for event in events {
        apply_client_event(state, services, event);
    }
    if let Some(ending) = ending {
        end_session(state, services, &ending);
    }
}

fn start_hosting(state: &mut State, services: &mut Services, plan: HostingPlan) {
    match GameSession::host(&session_setup(services), plan) {
        Ok(session) => show_session(state, services, session),
        Err(error) => {
            let mut notice = Notice::new("Could not create the game", wording::server_start_error(&error));
            if let (HostingPlan::Lobby { listen }, ServerStartError::PortInUse(_) | ServerStartError::Listen(..)) =
                (plan, error)
            {
                notice.failed_listen = listen;
            }
            state.add_notice(notice);
        }
    }
}

fn start_joining(state: &mut State, services: &mut Services, address: Address, ticket: Option<RejoinTicket>) {
    match GameSession::join(&session_setup(services), address, ticket) {
        Ok(session) => show_session(state, services, session),
        Err(error) => state.add_notice(Notice::new("Could not join", error)),
    }
}

fn session_setup(services: &Services) -> SessionSetup<'_> {
    SessionSetup { context: &services.context, store: &services.store, recorder: &services.recorder }
}

fn show_session(state: &mut State, services: &Services, session: GameSession) {
    services.controls.connect(&session.client);
    let forms = RoomForms::new(presets::load(services.store.folder()));
    state.screen = Screen::Session(Box::new(SessionScreen { session, page: Page::Connecting, forms }));
    state.dialog = None;
    // A replay that is still being read must not replace the game.
    state.replay_loader = Default::default();
}

fn apply_client_event(state: &mut State, services: &mut Services, event: ClientEvent) {
    let Some(screen) = state.session_screen() else { return };
    let session = &mut screen.session;
    session.log.apply(&event);
    match event {
        ClientEvent::StateChanged(client_state) => apply_client_state(state, services, *client_state),
        ClientEvent::GameOver => {
            if matches!(session.room().results.as_deref(), Some(Results::Game(_))) {
                services.speaker.play(SoundCue::Fanfare, 0.0);
            }
            // The round stays on the screen until the room is back in its lobby.
            if session.place() == Place::Lobby {
                screen.page = first_page_of(session);
            }
        }
        ClientEvent::ApplicantArrived => services.speaker.play(SoundCue::Chime, 0.0),
        ClientEvent::News(News::Chat(..) | News::Joined(_)) => services.speaker.play(SoundCue::Message, 0.0),
        ClientEvent::Refused(refusal) => {
            session.note_refusal(&refusal, services.store.settings_mut());
            dialogs::answer_refusal(state, services, &refusal);
        }
        ClientEvent::InRound(header, event) => log::debug!("{}", wording::round_event(&header, &event)),
        ClientEvent::Link(stats) => session.link_stats = stats,
        ClientEvent::EnteredRoom | ClientEvent::LeftRoom => session.last_refusal = None,
        ClientEvent::News(_) | ClientEvent::ReturnedToLobby | ClientEvent::Play(_) => {}
    }
}

/// Takes the client's new state, and turns to another page if that calls for one.
fn apply_client_state(state: &mut State, services: &mut Services, client_state: ClientState) {
    let Some(SessionScreen { session, page, forms }) = state.session_screen() else { return };
    let member_before = session.room().member;
    let place_before = session.place();
    let was_playing = session.room().am_in_game();
    session.set_state(client_state, &mut services.store);
    session.keep_screen_on(services.has_devices);

    services.controls.set_rules(&session.room().rules);
    if was_playing && !session.room().am_in_game() {
        services.controls.end_game();
    }

    let is_new_seat = session.room().member != member_before;
    if is_new_seat {
        *forms = RoomForms::new(presets::load(services.store.folder()));
    }
    // The results are gone once the next game begins, even if its round cannot be shown yet.
    let are_results_gone = matches!(page, Page::Results(_)) && session.room().results.is_none();
    if is_new_seat || are_results_gone || session.place() != place_before {
        *page = first_page_of(session);
    }

    // No dialog may hide the countdown or the results, unless the player is only looking for another room.
    let has_game_begun_or_ended = (place_before == Place::Round) != (session.place() == Place::Round);
    let is_playing = session.room().am_in_game();
    let is_browsing = !is_playing && state.dialog.as_ref().is_some_and(Dialog::is_about_other_rooms);
    if is_new_seat || (has_game_begun_or_ended && !is_browsing) {
        state.dialog = None;
        state.capture = None;
    }
}

/// The page that opens when the session arrives where it is now.
fn first_page_of(session: &GameSession) -> Page {
    match (session.place(), &session.room().results) {
        (Place::Connecting, _) => Page::Connecting,
        (Place::RoomList, _) => Page::RoomList,
        (Place::Round, _) => Page::Round(Box::default()),
        (Place::Lobby, Some(results)) => Page::Results(ResultsScreen::new(results.clone())),
        (Place::Lobby, None) => Page::Lobby,
    }
}

fn end_session(state: &mut State, services: &mut Services, ending: &Ending) {
    let Some(session) = state.session() else { return };
    let address = session.client.address().cloned();
    let had_arrived = session.has_seat() || !session.directory().listing.modes.is_empty();
    let is_seat_gone = *ending == Ending::Closed(DisconnectReason::SeatGone);
    if is_seat_gone {
        session.discard_old_ticket(services.store.folder());
    }
    leave(state, services);

    let text = wording::ending(ending, address.as_ref());
    match address {
        _ if had_arrived => state.add_notice(Notice::new("You are out of the game", text)),
        Some(address) if is_seat_gone => start_joining(state, services, address, None),
        Some(address) => {
            state.dialog = Some(Dialog::Join(JoinDialog::new(address.to_string(), dialogs::lan_browser(services))));
            state.add_notice(Notice::new("Could not join", text));
        }
        None => state.add_notice(Notice::new("Could not join", text)),
    }
}
