//! The kinds of power-up.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    You,
    Others,
    All,
}

pub struct About {
    /// Its key in the rules.
    pub key: &'static str,
    pub name: &'static str,
    pub target: Target,
    /// 0 for one that acts once.
    pub seconds: u32,
    pub effect: &'static str,
}

macro_rules! power_ups {
    ($($variant:ident: $key:literal, $name:literal, $target:ident, $seconds:literal, $effect:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum PowerUp { $($variant),* }

        impl PowerUp {
            pub const ALL: [PowerUp; [$($key),*].len()] = [$(PowerUp::$variant),*];

            pub fn about(self) -> About {
                match self {
                    $(PowerUp::$variant => About {
                        key: $key, name: $name, target: Target::$target, seconds: $seconds, effect: $effect,
                    },)*
                }
            }
        }
    };
}

power_ups! {
    Sprint: "you_faster", "Sprint", You, 4, "You go faster";
    Stroll: "you_slower", "Stroll", You, 6, "You go slower";
    Slim: "you_thinner", "Slim", You, 10, "You get thinner";
    Ghost: "you_ghost", "Ghost", You, 5, "You pass through trails";
    Blast: "you_blast", "Blast", You, 12, "You blast a hole in the next trail ahead";
    Rush: "others_faster", "Rush", Others, 4, "The others go faster";
    Glue: "others_slower", "Glue", Others, 5, "The others go slower";
    Bloat: "others_fatter", "Bloat", Others, 7, "The others get fatter";
    Mirror: "others_reversed", "Mirror", Others, 5, "The others' keys are reversed";
    Corners: "others_right_angles", "Corners", Others, 6, "The others turn in right angles";
    Wrap: "all_wrap", "Wrap", All, 10, "Everyone wraps through walls";
    Erase: "all_erase", "Erase", All, 0, "All trails vanish";
    Swap: "all_swap_colours", "Swap", All, 6, "Everyone swaps colours";
}
