//! Targets for what people type. Whatever is accepted must read the same once it has been written out again.

/// Reads any text as a preset, as a server's config file, and as a settings file that is then changed and saved.
pub mod settings {
    use networmrace::engine::rules::Preset;
    use networmrace::storage::KeyMap;
    use networmrace::storage::{LocalPlayer, SettingsFile, file};
    use networmrace::storage::{RoomDefaults, ServerFile};

    pub fn run(bytes: &[u8]) {
        let text = file::with_plain_booleans(String::from_utf8_lossy(bytes).into());
        if let Ok(preset) = Preset::read("own", &text) {
            for worms in [1, 2, 64] {
                _ = preset.rules.check(worms);
            }
        }
        if let Ok(server) = toml_edit::de::from_str::<ServerFile>(&text) {
            _ = server.room_configs(RoomDefaults { preset: "classic", maps: &[] }, |name| {
                Preset::named(name).map(|preset| preset.rules).ok_or_else(String::new)
            });
        }
        let Ok(file) = SettingsFile::parse(&text) else { return };
        let old = file.data.clone();
        let read = |text: &str| SettingsFile::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}")).data;
        assert_eq!(read(&old.to_toml()).to_toml(), old.to_toml());

        let mut new = old.clone();
        let mut players = old.settings.players();
        for player in &mut players {
            player.nickname = "Renamed".parse().unwrap();
        }
        players.push(LocalPlayer { keys: KeyMap::EMPTY, ..players[0].clone() });
        new.settings.set_players(players);
        new.settings.muted = !old.settings.muted;
        new.settings.rules.laps = old.settings.rules.laps % 20 + 1;
        let saved = file.with_changes(&old, &new);
        assert_eq!(read(&saved).to_toml(), new.to_toml(), "{saved}");
    }

    pub fn seeds() -> Vec<Vec<u8>> {
        let files = [
            include_str!("../../../settings/defaults.toml"),
            include_str!("../../../settings/party.toml"),
            include_str!("../../../settings/server.toml"),
            include_str!("../../window/settings-format-1.toml"),
            "rules = { laps = 2 }\nkeys.left = 'a'\nmore_players = [{ nickname = 'Bo' }]\nmuted = True",
            "nickname = Ann\nport = 0\nport = 1\nmaps = [\n'a' 'b',\n]\nwords\n[[more_players]]\ncolour = 1",
        ];
        files.map(Vec::from).into()
    }
}

/// Reads any text as a server's address and as a chat line.
pub mod address {
    use networmrace::net::address::Address;
    use networmrace::text::ChatLine;

    pub fn run(bytes: &[u8]) {
        let typed = String::from_utf8_lossy(bytes);
        if let Ok(address) = typed.parse::<Address>() {
            assert_eq!(address.to_string().parse(), Ok(address));
        }
        if let Ok(line) = ChatLine::new(&typed) {
            let is_harmful = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            assert!(!line.as_str().contains(is_harmful));
            assert_eq!(ChatLine::new(line.as_str()), Ok(line));
        }
    }

    pub fn seeds() -> Vec<Vec<u8>> {
        let typed = [
            "udp://192.168.1.20 : 5001/",
            "[fe80::1%eth0]:7",
            "ｈｏｓｔ．ｌａｎ",
            "e\u{301}\u{200d}\u{202e} \u{1b}[2J\u{1100}\u{1161}",
        ];
        typed.map(Vec::from).into()
    }
}
