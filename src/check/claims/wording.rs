//! The English words that change what a formula is for.

/// Words before a substitution or a case.
pub const SUPPOSING: &str = "if when whenever for with at put putting take taking set setting let suppose supposing assume assuming case \
    substitute substituting plug plugging given provided where unless using use while say evaluate evaluating";
/// Words before something that need not be so.
pub const IMAGINING: &str = "if when whenever suppose unless until event";
pub const DEFINING: &str =
    "let put set write writing define where denote setting putting abbreviate";
/// Words before a trial solution.
pub const TRYING: &str = "try trying trial guess guessing ansatz seek look particular";
pub const NAMING_ROOTS: &str = "characteristic auxiliary";
pub const CONCLUDING: &str =
    "so hence therefore thus answer finally consequently result conclusion altogether overall";
/// Words that turn from a formula to something else.
pub const TURNING: &str = "because since so then hence therefore thus gives get have and but while";
/// Words that may stand between a cue and its condition.
pub const FILLERS: &str =
    "and all every each any that in the now also first instead of only integer integers long";
/// Words that join a name to its description.
pub const DESCRIBING: &str = "be is denote denotes represent represents stand stands for means";
/// Words that join a phrase or a name to its value.
pub const EQUATING: &str = "is equals be";
pub const ROUNDING: &str = "about approximately roughly around approx nearly";
/// Words after a value that make it only part of what is said.
pub const QUALIFYING: &str =
    "times plus minus if when at on in from given for each per otherwise and by of more";
