/// An enum whose variants are the options of a choice. [`options!`](crate::options) writes it.
pub trait Options: Copy + Send + Sync + 'static {
    /// Every option, in the order that settles ties.
    const ALL: &'static [Self];

    /// The option's name in requests, picks and history.
    fn id(self) -> &'static str;

    /// What the model is told about the option.
    fn description(self) -> Option<&'static str>;

    /// The option with this id.
    fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|option| option.id() == id)
    }
}

/// Declares an enum that can be a choice's options.
///
/// Each variant's name is its id, and the text after `=` is what the model reads. The enum derives
/// `Clone`, `Copy`, `Debug`, `PartialEq`, `Eq` and `Hash`.
///
/// ```
/// # use playcall_core as playcall;
/// playcall::options! {
///     pub enum Tactic {
///         Ambush = "Hide and wait for the player",
///         Charge = "Rush at the player",
///     }
/// }
/// ```
#[macro_export]
macro_rules! options {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident $(= $description:expr)?),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name {
            $($(#[$variant_attribute])* $variant),+
        }

        impl $crate::request::Options for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn id(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($variant)),+
                }
            }

            fn description(self) -> ::core::option::Option<&'static str> {
                match self {
                    $(Self::$variant => <[&'static str]>::first(&[$($description)?]).copied()),+
                }
            }
        }
    };
}
